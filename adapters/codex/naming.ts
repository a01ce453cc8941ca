// What Codex calls a skill, a subagent and a server's tool.
import type { Draft } from "../../src/emit/draft.ts";
import type { Naming } from "../../src/emit/target.ts";
import type { Skill } from "../../src/model/skill.ts";

/** A role of Codex's own keeps its name, unless another package has that too. */
export function agentName(draft: Draft, agent: Skill): string {
  return agent.sourceId ? agent.id : String(draft.ownFields(agent)?.name ?? agent.id);
}

export const naming = {
  called(item, _, draft) {
    if (item.kind === "agent") return agentName(draft, item);
    return draft.request.layout === "plugin" ? `${item.package}:${item.id}` : item.id;
  },
  typed: (item, pkg, draft): string => `$${naming.called(item, pkg, draft)}`,
  serverTools: ({ id }) => `mcp__${id.replaceAll("-", "_")}__`,
  hidesCommands: true,
} satisfies Naming;
