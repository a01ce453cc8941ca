// The entry point of the script that prints one part of a long text. Claude Code starts the hooks of an event together,
// and gives the model their texts in the order in which they end. So each part waits until the one before it has ended.
// The arguments are the number of parts, this part's number and its file.
import { readFileSync } from "node:fs";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { leaveMarker, takeMarker } from "./markers.ts";

/** A part that is out of order is better than none. */
const LONGEST_WAIT_MS = 10_000;
const POLL_MS = 10;
/** The time for the client to take in the answer of a hook that has ended. */
const SETTLE_MS = 50;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function awaitEnd(key: unknown[]): Promise<void> {
  let pid: string | undefined;
  for (const deadline = Date.now() + LONGEST_WAIT_MS; Date.now() < deadline; await sleep(POLL_MS)) {
    pid ??= takeMarker(key);
    if (pid !== undefined && !isRunning(Number(pid))) break;
  }
  await sleep(SETTLE_MS);
}

async function printPart(total: number, part: number, file: string): Promise<void> {
  const { session_id, source } = JSON.parse(await text(process.stdin));
  const keyOf = (number: number): unknown[] => [session_id, source, __dirname, number];
  // The client waits for the shell that has started this script.
  if (part < total) leaveMarker(keyOf(part), String(process.ppid));
  if (part > 1) await awaitEnd(keyOf(part - 1));
  process.stdout.write(readFileSync(file));
}

const [total, part, file = ""] = process.argv.slice(2);
// A POSIX shell leaves the `#` that follows the last argument.
void printPart(Number(total), Number(part), file.replace(/#$/, ""));
