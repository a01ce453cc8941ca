// Codex has no tool lists, so hooks hold each restricted subagent to its own. agents.ts says how the roles are laid out.
import { readJson } from "../../src/bridge/files.ts";
import { permits } from "../../src/bridge/match.ts";
import type { Call, Decision, HookRun, Json, ToolLimit } from "../../src/bridge/types.ts";
import { callsOf } from "./calls.ts";
import { onlyReads, READER_NAMES } from "./reading.ts";
import { startsSubagent, WRITING } from "./tools.ts";

/** limits/<id>.json in the bridge's folder. */
export interface LimitedAgent extends ToolLimit {
  instructions: string;
}

/** Ends the name of the role that a restricted subagent really runs as. No id has an underscore. */
export const LIMITED_ROLE = "_limited";

/** These change nothing outside the conversation. */
const ALWAYS_PERMITTED = /^(TodoWrite|tool_search|clock.*|collaboration(send_message|list_agents|wait_agent))$/;
/** These set another agent to work, which has none of this one's limits. */
const DELEGATING = /^(Agent|collaborationfollowup_task)$/;

export function agentOfRole(role: unknown): string | undefined {
  if (typeof role !== "string") return undefined;
  return role.endsWith(LIMITED_ROLE) ? role.slice(0, -LIMITED_ROLE.length) : role;
}

function limitOf(role: unknown, { folder }: HookRun): LimitedAgent | undefined {
  const id = agentOfRole(role) ?? "";
  return /^[\w-]+$/.test(id) ? readJson(folder, `limits/${id}.json`) : undefined;
}

export function roleToStart(role: unknown, run: HookRun): unknown {
  return limitOf(role, run) ? agentOfRole(role) + LIMITED_ROLE : role;
}

function refusalOf(limit: ToolLimit, run: HookRun): string | undefined {
  const mayRead = ["Read", "Grep", "Glob", "LS"].some((name) => permits(limit, [name])) && !limit.deny.includes("Read");
  const isPermitted = ({ names, input, hidden }: Call): boolean => {
    if (hidden) return names.every((name) => name === "MultiEdit" || permits(limit, [name]));
    if (DELEGATING.test(String(names[0])) && !permits(limit, WRITING)) return false;
    if (permits(limit, names) || ALWAYS_PERMITTED.test(String(names[0]))) return true;
    return mayRead && (names[0] === "Read" || (names[0] === "Bash" && onlyReads(String(input.command))));
  };
  const refused = callsOf(run).find((call) => !isPermitted(call));
  if (!refused || refused.hidden) return refused?.hidden;
  const advice =
    refused.names[0] === "Bash" && mayRead ? ` Its shell only reads, with: ${READER_NAMES.join(", ")}.` : "";
  return `The subagent ${agentOfRole(run.payload.agent_type)} may not use ${refused.names[0]}.${advice}`;
}

export function enforceLimits(run: HookRun, event: string): Decision {
  const { agent_type, tool_name, tool_input } = run.payload;
  const limit = limitOf(agent_type, run);
  if (event === "SubagentStart") return { context: limit?.instructions };
  const block = limit && refusalOf(limit, run);
  const input = tool_input as Json;
  if (block !== undefined || !startsSubagent(tool_name) || !limitOf(input.agent_type, run)) return { block };
  return { input: { ...input, agent_type: roleToStart(input.agent_type, run) } };
}
