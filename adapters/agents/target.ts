// The open Agent Skills layout, strictly to the specification at agentskills.io.
import type { LayoutTable, Target } from "../../src/emit/target.ts";
import { addSkill } from "./skills.ts";
import { SUPPORT } from "./support.ts";

/** People copy these skills one at a time. */
const PLAIN: LayoutTable = {
  abilities: { agents: false, userOnly: false },
  prefersOwnCopies: true,
  searchesOwnCopies: true,
};

export const target: Target = {
  id: "agents",
  support: SUPPORT,
  naming: { called: ({ id }) => id, typed: ({ id }) => `/${id}` },
  layouts: {
    build: PLAIN,
    session: PLAIN,
    project: PLAIN,
    user: PLAIN,
    // In a published tree, `skills/` and `agents/` at the root are another client's.
    plugin: { ...PLAIN, folderOf: () => "agent-skills" },
  },
  listing: { entry: ({ name, description }) => `${name}: ${description}` },
  printers: (draft) => ({
    skill: (skill, { folder }) => addSkill(draft, skill, folder),
    package: ({ pkg }) => void draft.plan.packages.push(pkg.name),
  }),
  installCommands: () => [],
  usage: () => undefined,
};
