import fs from "fs-extra";
import { type EvalResult, evaluate } from "../features/eval/index.ts";
import { cellOf, htmlReport, junitReport, reasonsOf } from "../features/eval/reports.ts";
import { attempt, outcome } from "../model/diagnostic.ts";
import { unique } from "../util/collections.ts";
import { count, harmless, oneLine } from "../util/wording.ts";
import { consent } from "./confirm.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";
import { interruptible } from "./signals.ts";
import { ProgressLine, paint, printError, table } from "./terminal.ts";

const TINTS = {
  passed: paint.green,
  failed: paint.red,
  error: paint.red,
  unobservable: paint.yellow,
  absent: paint.dim,
};

function announce(total: number): string {
  return `${count(total, "run")} with your own login: at least ${count(total, "model call")}, and one more for each turn with tools.`;
}

function summarize({ targets, cases, planned, passed, failed, unobservable }: EvalResult): string {
  if (cases.length === 0) return planned > 0 ? announce(planned) : "";
  const rows = cases.map(({ name, runs }) => [
    harmless(oneLine(name)),
    ...targets.map((target) => cellOf(runs[target])).map(({ status, text }) => TINTS[status](text)),
  ]);
  const reasons = cases.flatMap(({ name, runs }) =>
    Object.entries(runs).flatMap(([target, trials]) =>
      unique(trials.flatMap(reasonsOf)).map((reason) => harmless(oneLine(`${name}, ${target}: ${reason}`))),
    ),
  );
  const head = ["CASE", ...targets.map((target) => target.toUpperCase())].map(paint.dim);
  return [
    table([head, ...rows]),
    ...reasons.map(paint.dim),
    `${passed} passed, ${failed} failed, ${unobservable} not observable`,
  ].join("\n");
}

export function run(flags: Flags): Promise<number> {
  const numbers = {
    runs: flags.number("runs", 1),
    threshold: flags.number("threshold", 0, 1),
    ...flags.limits(),
  };
  return interruptible(async (signal) => {
    const line = new ProgressLine();
    const onProgress = (done: number, total: number): void =>
      done === 0 ? printError(announce(total)) : line.update(() => `${done} of ${count(total, "run")} done`);
    const result = await evaluate({
      source: flags.words[0],
      ...flags.targets(),
      ...numbers,
      ...consent(flags),
      cases: flags.all("case"),
      dryRun: flags.has("dry-run"),
      signal,
      onProgress,
    });
    line.clear();
    for (const [flag, report] of [
      ["html", htmlReport],
      ["junit", junitReport],
    ] as const) {
      const path = flags.text(flag);
      if (path && result.cases.length > 0) attempt(result.diagnostics, () => fs.outputFileSync(path, report(result)));
    }
    return finish({ ...result, ...outcome(result.diagnostics) }, flags, () => summarize(result));
  });
}
