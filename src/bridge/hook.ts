// Runs one hook of the package for what a client sent.
import { createRequire } from "node:module";
import { join } from "node:path";
import type * as Conditions from "./conditions.ts";
import { combine, decide, NO_OUTPUT, textOfResult } from "./decision.ts";
import { matches, TOOL_EVENTS } from "./match.ts";
import { failedResponse } from "./responses.ts";
import { runScript, TIMED_OUT } from "./script.ts";
import type { Call, Decision, Dialect, HookProgram, HookRun, Json } from "./types.ts";

/** The field of the payload that a matcher is held against. Other events ignore their matcher. */
const SUBJECTS: Record<string, string> = {
  SessionStart: "source",
  SessionEnd: "reason",
  PreCompact: "trigger",
  PostCompact: "trigger",
  Notification: "notification_type",
  SubagentStart: "agent_type",
  SubagentStop: "agent_type",
};

function meetsCondition({ condition }: HookProgram, call: Call, { folder, project }: HookRun): boolean {
  if (!condition) return true;
  // The parsers are large, so they are in a script of their own that ships only where a hook has an `if`.
  const { meets }: typeof Conditions = createRequire(join(folder, "bridge.cjs"))("./conditions.cjs");
  return meets(condition, call, project);
}

/** The calls for which the hook runs, each with only the names that its matcher accepts. */
function coveredCalls(program: HookProgram, run: HookRun, dialect: Dialect): Call[] {
  const { event, matcher, seesFailures } = program;
  return dialect.calls(run, program).flatMap((call) => {
    const names = call.names.filter((name) => matches(matcher, name));
    const isForEvent = seesFailures || (call.error !== undefined) === (event === "PostToolUseFailure");
    if (names.length === 0 || !isForEvent || !meetsCondition(program, call, run)) return [];
    const response =
      call.error === undefined ? call.response : seesFailures ? failedResponse(names[0], call.error) : undefined;
    // A server's tool goes by its first name, whichever the matcher used.
    return { ...call, response, names: names[0]?.startsWith("mcp__") ? call.names : names };
  });
}

function toolFields({ names, input, response, error }: Call): Json {
  return { tool_name: names[0], tool_input: input, tool_response: response, error };
}

/** A hook may hand back the input or the result as it was. A client then has nothing to replace. */
function withoutRepeats(decision: Decision, { input, response }: Call): Decision {
  return {
    ...decision,
    input: JSON.stringify(decision.input) === JSON.stringify(input) ? undefined : decision.input,
    output: decision.output === (textOfResult(response).trim() || NO_OUTPUT) ? undefined : decision.output,
  };
}

export async function runHook(program: HookProgram, run: HookRun, dialect: Dialect): Promise<Decision> {
  const { event, matcher, condition } = program;
  const translated = dialect.translate(run, program);
  if (!translated) return {};
  const payload: Json = { permission_mode: "default", ...translated, hook_event_name: event };
  const timeoutMs = Math.min(program.timeout * 1000, 2 ** 31 - 1);
  if (!TOOL_EVENTS.includes(event)) {
    const subject = payload[SUBJECTS[event] ?? ""];
    const names = [String(subject), String(subject).replace(`${run.config.prefix ?? run.config.package}:`, "")];
    const isMatch = subject === undefined || names.some((name) => matches(matcher, name));
    // An `if` is about a tool call, so it holds on no other event.
    return isMatch && !condition ? decide(program, await runScript(program, payload, run, timeoutMs)) : {};
  }

  const calls = coveredCalls(program, run, dialect);
  const isGuard = event === "PreToolUse" && !program.isAsync;
  const hidden = isGuard ? calls.find((call) => call.hidden)?.hidden : undefined;
  if (hidden) return { block: hidden };
  const deadline = Date.now() + timeoutMs;
  let decision: Decision = {};
  for (const call of calls) {
    const input = { ...payload, ...toolFields(call) };
    const result = await runScript(program, input, run, Math.max(1, deadline - Date.now()));
    const next = decide(program, result, call.names[0]);
    decision = combine(decision, withoutRepeats(next, call));
    // The files of one patch share the hook's time. Those that were never looked at must not pass.
    if (isGuard && calls.length > 1 && result.failure === TIMED_OUT)
      decision.block ??= "A hook could not check all of these files in time. Change fewer at once.";
    if (decision.block !== undefined) break;
  }
  return decision;
}
