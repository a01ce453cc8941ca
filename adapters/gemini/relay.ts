// Without a terminal, Gemini puts a session hook's text before the prompt, and a /command is then no longer one.
// So the text waits in a file beside the transcript, and goes out with the first prompt.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { BridgeConfig, Json } from "../../src/bridge/types.ts";

function fileOf({ transcript_path, session_id }: Json, config: BridgeConfig): string | undefined {
  return transcript_path
    ? join(dirname(String(transcript_path)), "..", `skillc-${config.package}-${session_id}.txt`)
    : undefined;
}

/** Says whether the text was put by. */
export function putBy(text: string, payload: Json, config: BridgeConfig): boolean {
  const file = fileOf(payload, config);
  if (!file) return false;
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${text}\n`);
  return true;
}

export function collect(payload: Json, config: BridgeConfig): string | undefined {
  const file = fileOf(payload, config);
  if (!file || !existsSync(file)) return undefined;
  const text = readFileSync(file, "utf8").trimEnd();
  rmSync(file);
  return text;
}
