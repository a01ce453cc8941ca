import { build } from "../features/build/index.ts";
import type { BuildOptions, BuildResult, SkippedCounts, TargetSummary } from "../features/build/types.ts";
import { fail } from "../model/diagnostic.ts";
import { commandLine, systemShell } from "../util/shell.ts";
import { count } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { finish, tally } from "./report.ts";
import { onSignals } from "./signals.ts";
import { ProgressLine, paint, printError, shown } from "./terminal.ts";

const MANY_FOLDERS = 600;

/** On a large source, V8 would let 100 MB of garbage pile up, and be little faster for it. */
function keepHeapSmall(): void {
  process.getBuiltinModule("node:v8").setFlagsFromString("--semi-space-growth-factor=1 --optimize-for-size");
}

function describeTarget(summary: TargetSummary, isCheck: boolean): string[] {
  const { target, skills, commands, agents, filtered, degraded, leftOut, written, removed, notes, usage, path } =
    summary;
  const some = (amount: number, text: string): string[] => (amount > 0 ? [text] : []);
  const built = [
    count(skills, "skill"),
    ...some(commands, count(commands, "command")),
    ...some(agents, count(agents, "subagent")),
  ];
  const lost = [
    ...some(filtered, `${filtered} filtered`),
    ...some(degraded, `${degraded} degraded`),
    ...some(leftOut, `${leftOut} left out`),
  ];
  const changed = [
    ...some(written, `${count(written, "file")} ${isCheck ? "to write" : "written"}`),
    ...some(removed, `${removed} ${isCheck ? "to remove" : "removed"}`),
  ];
  const use = usage && !isCheck ? [paint.cyan(commandLine(usage.env, usage.command, systemShell()))] : [];
  const headline = [built.join(", "), lost.join(", "), changed.join(", ") || "up to date"].filter(Boolean).join("; ");
  return [
    `${paint.bold(target.padEnd(8))}${shown(path)}: ${headline}`,
    ...[...notes.map(paint.dim), ...use].map((line) => `        ${line}`),
  ];
}

const SKIPPED_NOUNS: Record<keyof SkippedCounts, string> = {
  skills: "skill",
  commands: "command",
  agents: "subagent",
  hooks: "hooks file",
  servers: "servers file",
};

function describeSkipped(skipped: SkippedCounts | undefined): string[] {
  const parts = Object.entries(SKIPPED_NOUNS).flatMap(([kind, noun]) => {
    const amount = skipped?.[kind as keyof SkippedCounts];
    return amount ? count(amount, noun) : [];
  });
  return parts.length > 0 ? [`${paint.yellow("skipped")} ${parts.join(", ")} (\`skillc list --files\` says why)`] : [];
}

function summarize({ targets, skipped, diagnostics }: BuildResult, flags: Flags): string {
  if (targets.length === 0) return "";
  return [
    ...targets.flatMap((target) => describeTarget(target, flags.has("check"))),
    ...describeSkipped(skipped),
    tally(diagnostics, flags.has("verbose")),
  ]
    .join("\n")
    .trimEnd();
}

export async function run(flags: Flags): Promise<number> {
  const line = new ProgressLine();
  const options: BuildOptions = {
    source: flags.words[0],
    out: flags.text("out"),
    ...flags.targets(),
    check: flags.has("check"),
    strict: flags.has("strict"),
    force: flags.has("force"),
    onProgress({ target, done, total = 0 }) {
      if (!target && done === MANY_FOLDERS) keepHeapSmall();
      line.update(() =>
        target ? `Writing ${target}: ${done} of ${count(total, "file")}` : `Reading: ${count(done, "folder")}`,
      );
    },
  };
  const report = (result: BuildResult): number => {
    line.clear();
    return finish(result, flags, () => summarize(result, flags));
  };
  if (!flags.has("watch")) return report(await build(options));
  if (options.check) fail("invalid-option", "--watch and --check do not go together.");
  const { watch } = await import("../features/build/watch.ts");
  const stopped = new Promise(onSignals);
  const watcher = await watch({ ...options, onProgress: undefined, onBuild: report });
  printError("Watching. Ctrl-C ends it.");
  await stopped;
  await watcher.close();
  return 0;
}
