// Claude Code reads a script's answer itself. The bridge only gives the script the names that it would see in a plugin.
import { commonAnswer } from "../../src/bridge/decision.ts";
import { outputName, pluginName, serverToolNames, withNames } from "../../src/bridge/match.ts";
import type { Call, Dialect, HookRun, Json } from "../../src/bridge/types.ts";
import { deferredStop, deferStop } from "./failed-calls.ts";

const NAMING = ["Agent", "Skill"];

function callOf({ payload, config }: HookRun): Call {
  const tool = String(payload.tool_name);
  const input = (payload.tool_input ?? {}) as Json;
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  const [response, error] = [payload.tool_response, payload.error as string | undefined];
  if (server && name) return { names: serverToolNames(server, name, config, String), input, response, error };
  return {
    names: [tool],
    input: NAMING.includes(tool) ? withNames(input, pluginName, config) : input,
    response,
    error,
  };
}

function approves({ decision, hookSpecificOutput }: Json): boolean {
  return decision === "approve" || (hookSpecificOutput as Json | undefined)?.permissionDecision === "allow";
}

export const dialect: Dialect = {
  calls: (run) => [callOf(run)],

  translate(run) {
    const { payload, config } = run;
    const { names, input } = callOf(run);
    const call = payload.tool_name ? { tool_name: names[0], tool_input: input } : {};
    return { ...payload, ...call, agent_type: pluginName(payload.agent_type, config) };
  },

  // A guard's command blocks on any exit status but 0, so that it holds without Node. So its answer is always JSON.
  answer(decision, run, program) {
    const { payload, config } = run;
    if (program.kind === "hook" && program.seesFailures) {
      deferStop(decision, run);
      return commonAnswer({ ...decision, stop: undefined }, payload.hook_event_name);
    }
    const { original, block, input } = decision;
    // The script may hand back a name that `translate` gave it.
    if (input && NAMING.includes(String(payload.tool_name))) Object.assign(input, withNames(input, outputName, config));
    // In a plugin, a subagent's hook could approve nothing.
    const isOwnApproval = program.kind === "hook" && program.agent && original && approves(original);
    if (original && !isOwnApproval) return original;
    const answer = commonAnswer(decision, program.event, input && { updatedInput: input });
    return block === undefined ? answer : { ...answer, decision: "block", reason: block };
  },

  own: deferredStop,
};
