// Reads what a hook script answered.
import type { Json, Verdict } from "./types.ts";

const PRINTS_CONTEXT = ["SessionStart", "UserPromptSubmit"];
const CANNOT_BLOCK = ["SessionStart", "SessionEnd", "Notification", "SubagentStart", "PostCompact"];

function parse(stdout: string): Json | undefined {
  try {
    return stdout.trimStart().startsWith("{") ? JSON.parse(stdout) : undefined;
  } catch {
    return undefined;
  }
}

export function verdictOf(event: string, status: number | null, stdout: string, stderr: string): Verdict {
  const json = parse(stdout);
  const specific = (json?.hookSpecificOutput ?? {}) as Json;
  const request = (specific.decision ?? {}) as Json;
  const reason = String(specific.permissionDecisionReason ?? request.message ?? json?.reason ?? "");
  const isDenied =
    status === 2 || specific.permissionDecision === "deny" || request.behavior === "deny" || json?.decision === "block";
  if (isDenied && !CANNOT_BLOCK.includes(event))
    return { block: (status === 2 && stderr.trim()) || reason || "A hook blocked this." };
  // A client that cannot ask would let the call through, so the question becomes a refusal.
  if (specific.permissionDecision === "ask")
    return { block: `A hook wants the user to confirm this, so it was not run. Tell the user. ${reason}`.trim() };
  if (status !== 0 && !json)
    return { message: `A hook failed${status === null ? "" : ` with status ${status}`}. ${stderr.trim()}`.trim() };
  if (!json) return { context: PRINTS_CONTEXT.includes(event) ? stdout.trim() || undefined : undefined };
  return {
    stop: json.continue === false ? String(json.stopReason ?? "A hook ended the session.") : undefined,
    context: specific.additionalContext as string | undefined,
    input: specific.updatedInput as Json | undefined,
    message: json.systemMessage as string | undefined,
  };
}

export function combine(first: Verdict, second: Verdict): Verdict {
  const both = (a?: string, b?: string): string | undefined => (a && b && a !== b ? `${a}\n${b}` : (a ?? b));
  return {
    block: first.block ?? second.block,
    stop: first.stop ?? second.stop,
    input: first.input ?? second.input,
    context: both(first.context, second.context),
    message: both(first.message, second.message),
  };
}

/** The parts of an answer that the clients spell alike. */
export function commonOutput({ stop, message, context }: Verdict, hookEventName: unknown, more?: Json): Json {
  const specific = context !== undefined || more ? { hookEventName, additionalContext: context, ...more } : undefined;
  return {
    ...(stop !== undefined && { continue: false, stopReason: stop }),
    systemMessage: message,
    hookSpecificOutput: specific,
  };
}
