// What Codex calls a skill, a subagent and a server's tool.
import type { Draft } from "../../src/emit/draft.ts";
import type { Naming } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import type { Skill } from "../../src/model/skill.ts";

/** A role of Codex's own keeps its name, unless another package has that too. */
export function agentName(draft: Draft, agent: Skill): string {
  return agent.sourceId ? agent.id : String(draft.ownFields(agent)?.name ?? agent.id);
}

/** `$name` minds the letter case. So a skill of Codex's own keeps its name as it was written, unless another has that too. */
export function skillName(draft: Draft, { id, sourceId, written: { name = id } }: Skill, pkg: Package): string {
  const isOwn = pkg.native.some(({ format, isPort }) => format === draft.target && !isPort);
  const isKept = isOwn && name !== id && sourceId === undefined && /^[\w-]{1,64}$/.test(name);
  return isKept && !pkg.skills.some((other) => other.id !== id && other.name === name) ? name : id;
}

export const naming = {
  called(item, pkg, draft) {
    if (item.kind === "agent") return agentName(draft, item);
    const name = skillName(draft, item, pkg);
    return draft.request.layout === "plugin" ? `${item.package}:${name}` : name;
  },
  typed: (item, pkg, draft): string => `$${naming.called(item, pkg, draft)}`,
  serverTools: ({ id }) => `mcp__${id.replaceAll("-", "_")}__`,
  hidesCommands: true,
} satisfies Naming;
