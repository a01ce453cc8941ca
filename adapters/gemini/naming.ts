// What Gemini CLI calls a skill, a subagent and a server's tool.
import type { Draft } from "../../src/emit/draft.ts";
import type { Naming } from "../../src/emit/target.ts";
import type { Skill } from "../../src/model/skill.ts";
import { isBuiltIn } from "./commands.ts";
import { extensionName } from "./paths.ts";
import { serverName } from "./tools.ts";

export function isForModel(skill: Skill): boolean {
  return skill.kind === "skill" && !skill.disableModelInvocation;
}

/** A subagent of Gemini's own keeps its name, unless another package has that too. */
export function agentName(draft: Draft, agent: Skill): string {
  return agent.sourceId ? agent.id : String(draft.ownFields(agent)?.name ?? agent.id);
}

export const naming = {
  called: (item, _, draft) => (item.kind === "agent" ? agentName(draft, item) : item.id),
  typed(item, _, { request }) {
    const { id, slash = id } = item;
    const isExtensionSkill = request.layout === "plugin" && request.settings.mode !== "inline" && isForModel(item);
    // A command gives way to one that Gemini brings.
    if (item.kind === "command" && isBuiltIn(slash) && request.layout !== "plugin")
      return `/${request.layout === "project" ? "workspace" : "user"}.${slash}`;
    return isExtensionSkill && slash === id ? `/${extensionName(request)}:${id}` : `/${slash}`;
  },
  serverTools: ({ id }) => `mcp_${serverName(id)}_`,
  hidesCommands: true,
} satisfies Naming;
