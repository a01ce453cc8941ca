// What Codex leaves out of a hook's payload, and writes to its transcript.
import { closeSync, existsSync, fstatSync, openSync, readSync } from "node:fs";
import type { Json } from "../../src/bridge/types.ts";

/** The call in question is at the end, and a transcript can be far larger than this. */
const TAIL_BYTES = 2 * 1024 * 1024;

/** The last record that holds a text and passes a test. */
function findRecord({ transcript_path }: Json, text: string, isWanted: (record: Json) => boolean): Json | undefined {
  if (typeof transcript_path !== "string" || !existsSync(transcript_path)) return undefined;
  const file = openSync(transcript_path, "r");
  const { size } = fstatSync(file);
  const tail = Buffer.alloc(Math.min(size, TAIL_BYTES));
  readSync(file, tail, 0, tail.length, size - tail.length);
  closeSync(file);
  // The first line may be cut, and the last may not be written yet.
  const lines = tail
    .toString()
    .split("\n")
    .slice(size > TAIL_BYTES ? 1 : 0, -1);
  return lines
    .filter((line) => line.includes(text))
    .map((line): Json => JSON.parse(line).payload ?? {})
    .findLast(isWanted);
}

/** Whether the model asked for a terminal for this command. Undefined if the transcript does not say. */
export function asksForTerminal(payload: Json): boolean | undefined {
  const id = String(payload.tool_use_id);
  const call = findRecord(payload, id, ({ call_id, type }) => call_id === id && type === "function_call");
  if (call) return JSON.parse(String(call.arguments)).tty === true;
  // Newer models call their tools from JavaScript, and the call's id is then not in the transcript.
  const script = findRecord(payload, '"custom_tool_call"', ({ name }) => name === "exec");
  // A script can hide the option in many ways, so one that does not show it proves nothing.
  return /(?<![\w/-])tty["'\]]*\s*(?:[,}]|[:=](?!\s*false))/.test(String(script?.input)) || undefined;
}

/** The exit status of the command that has just run. */
export function exitStatusOf(payload: Json): unknown {
  const id = String(payload.tool_use_id);
  const done = findRecord(payload, id, ({ type, item }) => type === "item_completed" && (item as Json).id === id);
  return (done?.item as Json | undefined)?.exit_code;
}
