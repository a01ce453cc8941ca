// A marker is a small file through which one hook tells another of the same session something.
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A key holds the session's id, so that no other user of the temp folder can guess the name. */
function pathOf(key: unknown[]): string {
  return join(tmpdir(), `skillc-${createHash("sha256").update(JSON.stringify(key)).digest("hex").slice(0, 32)}`);
}

export function leaveMarker(key: unknown[], text: string): void {
  const draft = `${pathOf(key)}.${process.pid}`;
  writeFileSync(draft, text, { flag: "wx", mode: 0o600 });
  renameSync(draft, pathOf(key));
}

/** Removes the marker, and gives its text. */
export function takeMarker(key: unknown[]): string | undefined {
  const path = pathOf(key);
  if (!existsSync(path)) return undefined;
  const text = readFileSync(path, "utf8");
  rmSync(path, { force: true });
  return text;
}
