// The JSON that a hook script may print, and which of its fields the bridge passes on.
import { isRecord } from "../util/collections.ts";
import type { Json } from "./types.ts";

type Check = (value: unknown) => boolean;

const isText: Check = (value) => typeof value === "string";
const isFlag: Check = (value) => typeof value === "boolean";
const isAnything: Check = () => true;

function isOneOf(...values: string[]): Check {
  return (value) => values.includes(value as string);
}

const TOP_FIELDS: Record<string, Check> = {
  continue: isFlag,
  stopReason: isText,
  decision: isOneOf("approve", "block"),
  reason: isText,
  systemMessage: isText,
  // It hides the script's output from the transcript view, where the bridge never puts it.
  suppressOutput: isFlag,
  hookSpecificOutput: isRecord,
};

const CONTEXT = { additionalContext: isText };

/** The fields of `hookSpecificOutput` that are carried, by event. */
const SPECIFIC_FIELDS: Record<string, Record<string, Check>> = {
  PreToolUse: {
    ...CONTEXT,
    permissionDecision: isOneOf("allow", "deny", "ask", "defer"),
    permissionDecisionReason: isText,
    updatedInput: isRecord,
  },
  PostToolUse: { ...CONTEXT, updatedToolOutput: isAnything, updatedMCPToolOutput: isAnything },
  PostToolUseFailure: CONTEXT,
  PermissionRequest: { decision: (value) => isRecord(value) && isOneOf("allow", "deny")(value.behavior) },
  UserPromptSubmit: CONTEXT,
  SessionStart: CONTEXT,
  SubagentStart: CONTEXT,
  Stop: CONTEXT,
  SubagentStop: CONTEXT,
};

export interface Answer {
  json: Json;
  /** The carried fields of its `hookSpecificOutput`. */
  specific: Json;
  /** The names of all its other fields, which have no effect. */
  uncarried: string[];
}

/** Claude Code ignores the whole of an answer that has one malformed field. This gives the problem as text. */
export function parseAnswer(text: string, event: string): Answer | string {
  let json: Json;
  try {
    json = JSON.parse(text);
  } catch {
    return "Its output is not valid JSON.";
  }
  const { hookEventName, ...given } = isRecord(json.hookSpecificOutput) ? json.hookSpecificOutput : ({} as Json);
  if (json.hookSpecificOutput && hookEventName !== event)
    return `Its hookSpecificOutput needs "hookEventName": "${event}".`;
  const uncarried: string[] = [];
  for (const [fields, checks] of [
    [json, TOP_FIELDS],
    [given, SPECIFIC_FIELDS[event] ?? {}],
  ] as const) {
    for (const [name, value] of Object.entries(fields)) {
      if (!Object.hasOwn(checks, name)) uncarried.push(name);
      else if (!checks[name]?.(value)) return `Its answer has an invalid ${name}.`;
    }
  }
  const specific = Object.fromEntries(Object.entries(given).filter(([name]) => SPECIFIC_FIELDS[event]?.[name]));
  return { json, specific, uncarried };
}
