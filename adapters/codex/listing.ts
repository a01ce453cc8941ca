import type { Listing } from "../../src/model/adapter.ts";

export const listing: Listing = {
  entry: ({ name, description }) => `- ${name}: ${description.slice(0, 1024)} (file: r0/${name}/SKILL.md)\n`,
  // The budget is 2% of the context. Codex rounds each entry up to whole tokens of four bytes.
  budget: {
    size: 21_760,
    unit: "byte",
    taken: 400,
    measure: (entry) => 4 * Math.ceil(Buffer.byteLength(entry) / 4),
    note: "on a model with a 272k context",
  },
};
