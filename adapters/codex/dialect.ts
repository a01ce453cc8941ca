import { commonAnswer, joinTexts } from "../../src/bridge/decision.ts";
import { outputName, pluginName } from "../../src/bridge/match.ts";
import type { Decision, Dialect, HookRun, Json } from "../../src/bridge/types.ts";
import { callsOf } from "./calls.ts";
import { agentOfRole, enforceLimits, roleToStart } from "./limits.ts";
import { startsSubagent } from "./tools.ts";

/** Codex takes `continue: false` around a call for a failed hook, or puts it in the place of the result. */
function withoutStop({ stop, ...decision }: Decision): Decision {
  if (stop === undefined) return decision;
  return {
    ...decision,
    context: joinTexts(decision.context, `A hook ends this turn. Make no more calls, and tell the user: ${stop}`),
    message: joinTexts(decision.message, `Codex cannot end the turn for a hook, so the model is asked to: ${stop}`),
  };
}

/** A hook's new input for a subagent, in Codex's terms. */
function spawnInput({ prompt, subagent_type }: Json, run: HookRun): Json {
  const given = run.payload.tool_input as Json;
  const role = subagent_type === undefined ? given.agent_type : outputName(subagent_type, run.config);
  return { ...given, message: prompt ?? given.message, agent_type: roleToStart(role, run) };
}

function beforeCall(decision: Decision, run: HookRun): Json {
  const { block, stop } = decision;
  const tool = String(run.payload.tool_name);
  const input = decision.input && startsSubagent(tool) ? spawnInput(decision.input, run) : decision.input;
  // A patch is one text for many files, so a change to one file's call cannot be put back into it.
  const isRewritable =
    startsSubagent(tool) || tool.startsWith("mcp__") || (tool === "Bash" && typeof input?.command === "string");
  const unapplied =
    input && !isRewritable
      ? `A hook wants this call changed to ${JSON.stringify(input)}. Make that call instead.`
      : undefined;
  const refusal = block ?? stop ?? unapplied;
  const permission = refusal
    ? { permissionDecision: "deny", permissionDecisionReason: refusal }
    : input && { permissionDecision: "allow", updatedInput: input };
  return commonAnswer(withoutStop(decision), "PreToolUse", permission);
}

export const dialect: Dialect = {
  calls: callsOf,

  translate({ payload, config }, { event, agent }) {
    const caller = agentOfRole(payload.agent_type);
    // Codex counts a subagent's task as a prompt.
    if ((event === "UserPromptSubmit" && payload.agent_id) || (agent && agent !== caller)) return undefined;
    return { ...payload, agent_type: pluginName(caller, config) };
  },

  answer(decision, run, { event }) {
    const { block, stop, output } = decision;
    const ownEvent = run.payload.hook_event_name;
    if (event === "PreToolUse") return beforeCall(decision, run);
    if (event === "PermissionRequest") {
      const message = block ?? stop;
      return commonAnswer(
        { message: decision.message },
        event,
        message ? { decision: { behavior: "deny", message } } : undefined,
      );
    }
    if (event === "PreCompact") return commonAnswer({ ...decision, stop: stop ?? block }, event);
    // After a call, the reason for a block takes the place of the result.
    const reason = output ?? block;
    const answer = commonAnswer(ownEvent === "PostToolUse" ? withoutStop(decision) : decision, ownEvent);
    return reason === undefined ? answer : { ...answer, decision: "block", reason };
  },

  own: (run, { event }) => enforceLimits(run, event),
};
