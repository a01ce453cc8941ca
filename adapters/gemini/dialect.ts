import { resolve } from "node:path";
import { commonAnswer } from "../../src/bridge/decision.ts";
import type { Dialect, Json } from "../../src/bridge/types.ts";
import { acpAnswer } from "./acp.ts";
import { callsOf, inGeminiTerms } from "./calls.ts";
import { collect, postpone } from "./relay.ts";
import { ACP_CHECK } from "./tools.ts";

/** The source's word for each of Gemini's. */
const NOTIFICATIONS: Record<string, string> = { ToolPermission: "permission_prompt" };
const END_REASONS: Record<string, string> = { exit: "other" };

export const dialect: Dialect = {
  calls: callsOf,

  translate({ payload }, { event }) {
    const { prompt_response, notification_type, reason, tool_name, tool_input, cwd } = payload;
    // Gemini says `auto` before every request, whether it then compacts or not.
    if (event === "PreCompact" && payload.trigger !== "manual") return undefined;
    const folder = tool_name === "run_shell_command" ? (tool_input as Json).dir_path : undefined;
    return {
      ...payload,
      cwd: folder ? resolve(String(cwd), String(folder)) : cwd,
      last_assistant_message: prompt_response,
      notification_type: NOTIFICATIONS[String(notification_type)] ?? notification_type,
      reason: END_REASONS[String(reason)] ?? reason,
    };
  },

  answer(decision, run, { event }) {
    if (event === ACP_CHECK) return acpAnswer(run.config.package);
    const { context, block, input, output } = decision;
    // Gemini reads no context from these two events.
    const waits =
      context !== undefined &&
      ["SessionStart", "PreToolUse"].includes(event) &&
      block === undefined &&
      postpone(context, run);
    const answer = commonAnswer(
      waits ? { ...decision, context: undefined } : decision,
      run.payload.hook_event_name,
      input && { tool_input: inGeminiTerms(input, run) },
    );
    // After a call, the reason for a refusal takes the place of the result. The model gets no context beside a refusal.
    const reason = output ?? block;
    return reason === undefined
      ? answer
      : { ...answer, decision: "deny", reason: [reason, context ?? []].flat().join("\n") };
  },

  own: (run, { event }) => ({ context: event === ACP_CHECK ? undefined : collect(run) }),

  postpone,
};
