// Holds a hook's text in a file beside the transcript, until a later hook can hand it to the model.
// A background hook ends too late to answer. And without a terminal, Gemini puts a SessionStart hook's text before the
// prompt, so that a /command is no longer one.
import { appendFileSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { HookRun } from "../../src/bridge/types.ts";

function fileOf({ payload: { transcript_path, session_id }, config }: HookRun): string | undefined {
  return transcript_path
    ? join(dirname(String(transcript_path)), "..", `skillc-${config.package}-${session_id}.txt`)
    : undefined;
}

/** Returns false if the session has no transcript, and so no place for the text. */
export function postpone(text: string, run: HookRun): boolean {
  const file = fileOf(run);
  if (!file) return false;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${text}\n`);
  return true;
}

/** Takes all the text that waits. */
export function collect(run: HookRun): string | undefined {
  const file = fileOf(run);
  if (!file || !existsSync(file)) return undefined;
  // What a background hook adds from now on goes into a new file.
  const taken = `${file}.${process.pid}`;
  renameSync(file, taken);
  const text = readFileSync(taken, "utf8").trimEnd();
  rmSync(taken);
  return text;
}
