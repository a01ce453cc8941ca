// Codex skips a hook until its hash is recorded as trusted.
import { sha256 } from "../../src/model/hash.ts";
import type { HookHandler } from "../../src/model/package.ts";
import { canonical } from "../../src/write/editor.ts";

export function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

export function hookHash(
  event: string,
  matcher: string | undefined,
  { command, timeout = event === "SessionEnd" ? 1 : 600 }: HookHandler,
): string {
  return `sha256:${sha256(canonical({ event_name: snakeCase(event), hooks: [{ async: false, command, timeout, type: "command" }], matcher }))}`;
}
