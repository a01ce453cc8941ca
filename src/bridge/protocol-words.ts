// The parts of the hook protocol that some client lacks. A script that names one gets a diagnostic there.

/** Fields of a hook's payload. */
const PAYLOAD_FIELDS = [
  "transcript_path",
  "agent_transcript_path",
  "agent_id",
  "agent_type",
  "attachments",
  "background_tasks",
  "compact_summary",
  "context_tokens",
  "context_window",
  "custom_instructions",
  "duration_ms",
  "effort",
  "estimated_cache_write_usd",
  "is_interrupt",
  "mcp_server",
  "model",
  "permission_mode",
  "permission_suggestions",
  "prompt_cache_likely_expired",
  "prompt_id",
  "seconds_since_last_response",
  "session_crons",
  "session_title",
  "title",
  "tool_use_id",
] as const;

/** Fields and values of a hook's answer, and its variables. */
const ANSWER_WORDS = [
  "allow",
  "approve",
  "ask",
  "defer",
  "continue",
  "updatedInput",
  "updatedToolOutput",
  "CLAUDE_ENV_FILE",
  "asyncTimeout",
  "classifierContext",
  "initialUserMessage",
  "interrupt",
  "reloadSkills",
  "sessionTitle",
  "suppressOriginalPrompt",
  "terminalSequence",
  "updatedPermissions",
  "watchPaths",
] as const;

export type PayloadField = (typeof PAYLOAD_FIELDS)[number];
export type ProtocolWord = PayloadField | (typeof ANSWER_WORDS)[number];

export function isPayloadField(word: string): word is PayloadField {
  return (PAYLOAD_FIELDS as readonly string[]).includes(word);
}

function patternOf(word: string): RegExp {
  if (word === "continue") return /\bcontinue\\?["']?\]?\s*[:=]\s*\$?false/i;
  // An everyday word counts only as a quoted value or as a property.
  return new RegExp(/^[a-z]+$/.test(word) ? `["']${word}\\\\?["']|\\.${word}\\b` : `\\b${word}\\b`);
}

export function protocolWordsIn(script: string): ProtocolWord[] {
  return [...PAYLOAD_FIELDS, ...ANSWER_WORDS].filter((word) => patternOf(word).test(script));
}

/** The words with a hyphen in a text. Any of them may be the name of a server or of its tool. */
export function hyphenatedNamesIn(text: string): string[] {
  const words = (text.match(/[\w-]+/g) ?? []).flatMap((word) => word.split("__"));
  return [...new Set(words.filter((word) => word.length <= 64 && /^[a-z]\w*(-\w+)+$/i.test(word)))];
}

/** The servers whose tools a text names in a plugin's way, as `plugin_<plugin>_<server>`. */
export function pluginServersIn(text: string): string[] {
  return [...new Set(text.match(/(?<=mcp__)plugin_[a-z\d-]+(_[a-z\d-]+)+/gi))];
}
