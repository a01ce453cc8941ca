import type { Listing } from "../../src/model/adapter.ts";

export const listing: Listing = {
  entry: ({ name, description }) => `- ${name}: ${description.slice(0, 1536)}\n`,
  budget: {
    size: 30_000,
    unit: "character",
    taken: 6400,
    // A wide character counts double.
    measure: (entry) => entry.length + (entry.match(/[\u2E80-\uD7A3\uFF00-\uFF60]/g)?.length ?? 0),
    note: "on a model with a 1M context (8,000 on one with 200k)",
  },
};
