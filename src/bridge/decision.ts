// From what a hook's script said to what Claude Code would do about it.
import { isRecord } from "../util/collections.ts";
import { type Answer, parseAnswer } from "./answer.ts";
import { ASYNC_LINE, type ScriptResult } from "./script.ts";
import type { Decision, HookProgram, Json } from "./types.ts";

/** Plain output of these hooks goes to the model. */
const PRINTS_CONTEXT = ["SessionStart", "UserPromptSubmit"];
const CANNOT_BLOCK = ["SessionStart", "SessionEnd", "Notification", "SubagentStart", "PostCompact"];
const AFTER_CALL = ["PostToolUse", "PostToolUseFailure"];
const AT_STOP = ["Stop", "SubagentStop"];

/** A client takes no empty reason. */
export const NO_OUTPUT = "(no output)";

export function joinTexts(...texts: (string | undefined | false)[]): string | undefined {
  return [...new Set(texts.filter(Boolean))].join("\n") || undefined;
}

/** What the model reads of a tool's result. */
export function textOfResult(result: unknown): string {
  if (Array.isArray(result)) return result.map(textOfResult).join("\n");
  if (!isRecord(result)) return String(result);
  if (typeof result.stdout === "string") return [result.stdout, result.stderr].filter(Boolean).join("\n");
  const inner = result.file ?? result.text ?? result.content ?? result.result;
  return inner === undefined ? JSON.stringify(result) : textOfResult(inner);
}

/** The call's new result. Claude Code keeps the old one unless the new one has the tool's own shape. */
function replacedOutput({ updatedToolOutput, updatedMCPToolOutput }: Json, tool: string): Decision {
  const isServerTool = tool.startsWith("mcp__");
  const result = updatedToolOutput ?? (isServerTool ? updatedMCPToolOutput : undefined);
  if (result === undefined) return {};
  const required = tool === "Bash" ? ["stdout", "stderr", "interrupted"] : [];
  return isServerTool || (isRecord(result) && required.every((name) => name in result))
    ? { output: textOfResult(result).trim() || NO_OUTPUT }
    : { message: `A hook's updatedToolOutput lacks the shape of a ${tool} result, so it was not applied.` };
}

/** An approval is never passed on: the bridge does not waive a client's own question. */
function fromAnswer({ json, specific, uncarried }: Answer, event: string, tool: string): Decision {
  const request = (specific.decision ?? {}) as Json;
  const permission = specific.permissionDecision ?? request.behavior;
  const reason = String(specific.permissionDecisionReason ?? request.message ?? json.reason ?? "");
  const lost = [...uncarried, ...Object.keys(request).filter((name) => name !== "behavior" && name !== "message")];
  const ends = json.continue === false && !CANNOT_BLOCK.includes(event);
  const decision: Decision = {
    original: json,
    stop: ends ? String(json.stopReason ?? "A hook ended the turn.") : undefined,
    context: specific.additionalContext as string | undefined,
    input: specific.updatedInput as Json | undefined,
    message: joinTexts(
      json.systemMessage as string | undefined,
      lost.length > 0 && `A ${event} hook answered with ${lost.join(" and ")}, which has no effect in this client.`,
    ),
  };
  if (permission === "deny" || json.decision === "block") decision.block = reason || "A hook blocked this.";
  // A client that cannot ask would let the call through, so the question becomes a refusal.
  else if (permission === "ask")
    decision.block = `A hook wants the user to confirm this, so it was not run. Tell the user. ${reason}`.trim();
  else if (permission === "defer") decision.stop = "A hook deferred this call, so it was not run.";
  return combine(decision, replacedOutput(specific, tool));
}

/** Gives a block the meaning that it has on this event. */
function forEvent(decision: Decision, { event, isAsync }: HookProgram): Decision {
  const { block, context, message, stop } = decision;
  if (isAsync) return { context: joinTexts(block, context, message) };
  if (CANNOT_BLOCK.includes(event)) return { context, message: joinTexts(block, message) };
  // The call has run, so the model gets the reason beside its result.
  if (AFTER_CALL.includes(event)) return { ...decision, block: undefined, context: joinTexts(block, context) };
  // Text for the model at a stop gives it another turn.
  if (AT_STOP.includes(event)) return { message, stop, block: stop ? undefined : joinTexts(block, context) };
  return decision;
}

export function decide(program: HookProgram, result: ScriptResult, tool = ""): Decision {
  const { event, isAsync, blocksOnFailure } = program;
  if (!isAsync && ASYNC_LINE.test(result.stdout))
    return { message: "A hook went to the background with `async`. What it says later is lost in this client." };
  const [stdout, stderr] = [result.stdout.replace(ASYNC_LINE, "").trim(), result.stderr.trim()];
  const isJson = stdout.startsWith("{") && stdout.endsWith("}") && !result.failure;
  const answer = isJson ? parseAnswer(stdout, event) : undefined;
  const isPlainContext = !isJson && result.status === 0 && PRINTS_CONTEXT.includes(event);
  const decision: Decision =
    typeof answer === "object" ? fromAnswer(answer, event, tool) : { context: (isPlainContext && stdout) || undefined };
  const failure =
    result.failure ??
    (result.status === 0 ? undefined : `It ended with status ${result.status}.`) ??
    (typeof answer === "string" ? answer : undefined);

  if (result.status === 2) {
    decision.block ??= stderr || "A hook blocked this.";
    decision.original = undefined;
  } else if (failure && blocksOnFailure && !isAsync && !AT_STOP.includes(event)) {
    decision.block ??= `A hook failed, and is set to block when it does. ${failure} ${stderr}`.trim();
    decision.original = undefined;
  } else if (failure && typeof answer !== "object") decision.message = `A hook failed. ${failure} ${stderr}`.trim();
  if (result.setsVariables) {
    const lost = "A hook set variables in CLAUDE_ENV_FILE. This client does not give them to its commands.";
    decision.message = joinTexts(decision.message, lost);
  }
  return forEvent(decision, program);
}

export function combine(first: Decision, second: Decision): Decision {
  return {
    block: first.block ?? second.block,
    stop: first.stop ?? second.stop,
    input: first.input ?? second.input,
    output: first.output ?? second.output,
    original: first.original ?? second.original,
    context: joinTexts(first.context, second.context),
    message: joinTexts(first.message, second.message),
  };
}

/** The parts of an answer that the clients spell alike. `more` goes into `hookSpecificOutput`. */
export function commonAnswer({ stop, message, context }: Decision, hookEventName: unknown, more?: Json): Json {
  const specific = context !== undefined || more ? { hookEventName, additionalContext: context, ...more } : undefined;
  return {
    ...(stop !== undefined && { continue: false, stopReason: stop }),
    systemMessage: message,
    hookSpecificOutput: specific,
  };
}
