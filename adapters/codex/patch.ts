// Codex changes files with one patch, which names no file_path and may touch many.
import { resolve } from "node:path";
import type { Call } from "../../src/bridge/types.ts";
import { WRITING } from "./tools.ts";

/** One call for each path that the patch adds, changes, deletes or moves to. */
export function callsOfPatch(patch: string, cwd: string): Call[] {
  const parts = patch.split(/^[ \t]*\*\*\* (Add|Update|Delete) File:(.*)$/m);
  const calls: Call[] = [];
  for (let index = 1; index < parts.length; index += 3) {
    const [action, path = "", hunk = ""] = parts.slice(index, index + 3);
    const side = (signs: string): string =>
      hunk
        .split(/\r?\n/)
        .flatMap((line) => (line && signs.includes(line[0] as string) ? line.slice(1) : []))
        .join("\n");
    const movedTo = /^[ \t]*\*\*\* Move to:(.*)$/m.exec(hunk)?.[1];
    // A guard may watch only one of the writing tools, so each call has the fields of both.
    const change = {
      content: action === "Add" ? `${side("+")}\n` : side("+ "),
      old_string: side("- "),
      new_string: side("+ "),
    };
    for (const name of movedTo ? [path, movedTo] : [path]) {
      calls.push({
        names: action === "Add" ? ["Write", ...WRITING] : WRITING,
        input: { file_path: resolve(cwd, name.trim()), ...change },
      });
    }
  }
  return calls;
}
