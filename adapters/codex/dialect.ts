import { commonAnswer, joinTexts } from "../../src/bridge/decision.ts";
import { agentName } from "../../src/bridge/match.ts";
import type { Decision, Dialect, Json } from "../../src/bridge/types.ts";
import { callsOf } from "./calls.ts";
import { agentOfRole, enforceLimits } from "./limits.ts";

/** Codex takes `continue: false` around a call for a failed hook, or puts it in the place of the result. */
function withoutStop({ stop, ...decision }: Decision): Decision {
  if (stop === undefined) return decision;
  return {
    ...decision,
    context: joinTexts(decision.context, `A hook ends this turn. Make no more calls, and tell the user: ${stop}`),
    message: joinTexts(decision.message, `Codex cannot end the turn for a hook, so the model is asked to: ${stop}`),
  };
}

function beforeCall(decision: Decision, tool: string, isOwn: boolean): Json {
  const { input, block, stop } = decision;
  // A patch is one text for many files, so a change to one file's call cannot be put back into it.
  const isRewritable = isOwn || tool.startsWith("mcp__") || (tool === "Bash" && typeof input?.command === "string");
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
    const agentId = agentOfRole(payload.agent_type);
    // Codex counts a subagent's task as a prompt.
    if ((event === "UserPromptSubmit" && payload.agent_id) || (agent && agent !== agentId)) return undefined;
    return { ...payload, agent_type: agentName(agentId, config) };
  },

  answer(decision, { payload }, { event, kind }) {
    const { block, stop, output } = decision;
    const ownEvent = payload.hook_event_name;
    if (event === "PreToolUse") return beforeCall(decision, String(payload.tool_name), kind === "own");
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
