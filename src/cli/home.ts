import { SHELLS } from "../features/session/homes.ts";
import { createSession, type Session } from "../features/session/index.ts";
import { pruneSessions, removeSession } from "../features/session/prune.ts";
import { assignment, commandLine, type Shell, systemShell } from "../util/shell.ts";
import { count } from "../util/wording.ts";
import { consent } from "./confirm.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";

/** Lines for a shell to evaluate. A client that needs arguments gets a function of its name that adds them. */
function script({ env, args, command, path }: Session, shell: Shell): string {
  const exports = Object.entries({ SKILLC_HOME: path, ...env }).map(
    ([name, value]) => `${shell === "posix" ? "export " : ""}${assignment(name, value, shell)}`,
  );
  // `$(…)` runs skillc from a subshell, so only the shell itself can say that it uses the home.
  exports.push(
    shell === "posix"
      ? `echo $$ >> "$SKILLC_HOME/${SHELLS}"`
      : `Add-Content -LiteralPath "$env:SKILLC_HOME/${SHELLS}" $PID`,
  );
  if (args.length === 0) return exports.join("\n");
  const words = commandLine({}, args, shell);
  const wrapper =
    shell === "posix"
      ? `${command}() { command ${command} ${words} "$@"; }`
      : `function ${command} { & (Get-Command ${command} -CommandType Application)[0] ${words} @args }`;
  return [...exports, wrapper].join("\n");
}

export async function run(flags: Flags): Promise<number> {
  const path = flags.text("remove");
  if (path !== undefined || flags.has("prune")) {
    const result = await (path === undefined ? pruneSessions() : removeSession(path));
    return finish(
      result,
      flags,
      () =>
        `Removed ${count(result.removed.length, "home")}${result.kept.length > 0 ? `; ${result.kept.length} still in use` : ""}.`,
    );
  }
  const shell = flags.choice("shell", ["posix", "powershell"]) ?? systemShell();
  const session = await createSession({
    source: flags.words.length > 0 ? flags.words : undefined,
    ...flags.oneTarget(),
    ...flags.selection(),
    ...consent(flags),
    detached: true,
  });
  return finish(session, flags, () => script(session, shell));
}
