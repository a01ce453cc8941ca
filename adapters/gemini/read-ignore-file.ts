// Gemini CLI refuses to read a file that the project's `.geminiignore` names.

import type { Hook, PermissionRule } from "../../src/model/programs.ts";
import { guardOfRules } from "../../src/read/permission-rules.ts";
import type { Reading } from "../../src/read/reader.ts";
import { child } from "../../src/util/paths.ts";

const IGNORE_FILE = ".geminiignore";

/** A `Read` rule is the nearest form. It is stricter, as it also holds for the shell. */
export function guardOfIgnoreFile({ tree }: Reading, project: string): Hook[] {
  const file = tree.find(child(project, IGNORE_FILE));
  if (!file || file.isFolder) return [];
  const lines = tree
    .text(file)
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !line.startsWith("#"));
  const rules = lines.flatMap((line, index): PermissionRule[] => {
    if (line.startsWith("!")) return [];
    const except = lines.slice(index).flatMap((later) => (later.startsWith("!") ? later.slice(1) : []));
    // In a rule, `a/**` is the folder `a` at any depth.
    const rule = `Read(${line.replace(/\/$/, "/**")})`;
    const reason = `The pattern ${line} of ${IGNORE_FILE} refuses this call.`;
    return [{ rule, decision: "deny", reason, except: except.length > 0 ? except : undefined }];
  });
  return guardOfRules(rules, file.path);
}
