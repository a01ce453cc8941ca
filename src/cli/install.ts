// install, update and uninstall.
import { type InstallResult, install, uninstall, update } from "../features/install/index.ts";
import type { ScopeOptions } from "../features/install/types.ts";
import { count } from "../util/wording.ts";
import { listChanges } from "./changes.ts";
import { consent } from "./confirm.ts";
import type { Flags } from "./flags.ts";
import { finish, tally } from "./report.ts";
import { paint } from "./terminal.ts";

function scope(flags: Flags): ScopeOptions {
  return { global: flags.has("global"), dryRun: flags.has("dry-run"), force: flags.has("force") };
}

function report(result: InstallResult, flags: Flags): number {
  const { ok, packages, written, removed, advice, diagnostics } = result;
  const isDry = flags.has("dry-run");
  const changed = `${count(written.length, "file")} ${isDry ? "to write" : "written"}, ${removed.length} ${isDry ? "to remove" : "removed"}.`;
  const lines = [
    ...(isDry ? listChanges(written, removed, flags.has("verbose")) : []),
    ...packages.map(
      ({ name, source, skills, targets }) =>
        `${paint.bold(name)}: ${source ? `${count(skills, "skill")} for ${targets.join(", ")}` : isDry ? "would be uninstalled" : "uninstalled"}`,
    ),
    written.length + removed.length === 0 ? "Up to date." : changed,
    ...advice.map((line) => `${paint.cyan("Suggested:")} ${line}`),
    tally(diagnostics, flags.has("verbose")),
  ];
  return finish(result, flags, () => (ok ? lines.join("\n").trimEnd() : ""));
}

export async function runInstall(flags: Flags): Promise<number> {
  const chosen = { source: flags.words[0], ...flags.targets(), ...flags.selection(), frozen: flags.has("frozen") };
  return report(await install({ ...chosen, ...scope(flags), ...consent(flags) }), flags);
}

export async function runUpdate(flags: Flags): Promise<number> {
  return report(await update({ packages: flags.words, ...scope(flags), ...consent(flags) }), flags);
}

export async function runUninstall(flags: Flags): Promise<number> {
  return report(await uninstall({ packages: flags.words, ...scope(flags) }), flags);
}
