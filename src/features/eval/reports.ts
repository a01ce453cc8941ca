// An eval's results as JUnit and as one HTML page. The templates escape every value.
import page from "../../../templates/eval-report.html.hbs";
import junit from "../../../templates/eval-report.xml.hbs";
import type { EvalResult } from "./index.ts";
import type { Trial } from "./types.ts";

/** The reasons why a run did not pass. */
export function reasonsOf({ error, checks }: Trial): string[] {
  return error !== undefined
    ? [error]
    : checks
        .filter(({ passed }) => passed !== true)
        .map(({ label, detail }) => (detail ? `${label}: ${detail}` : label));
}

/** The cell for one case and one target in the table of results. */
export function cellOf(trials: Trial[] | undefined): { status: Trial["status"] | "absent"; text: string } {
  if (!trials) return { status: "absent", text: "not for it" };
  const status =
    (["error", "failed", "unobservable"] as const).find((candidate) =>
      trials.some((trial) => trial.status === candidate),
    ) ?? "passed";
  const passed = trials.filter((trial) => trial.status === "passed").length;
  return { status, text: status === "unobservable" ? "not observable" : `${status} ${passed}/${trials.length}` };
}

export function junitReport({ targets, cases }: EvalResult): string {
  const suites = targets.map((target) => {
    const tests = cases.flatMap(({ name, file, runs }) =>
      (runs[target] ?? []).map((trial, index, all) => ({
        ...trial,
        file,
        name: all.length > 1 ? `${name} (run ${index + 1})` : name,
        element: { passed: undefined, failed: "failure", error: "error", unobservable: "skipped" }[trial.status],
        message: reasonsOf(trial).join("; "),
      })),
    );
    const total = (element: string): number => tests.filter((test) => test.element === element).length;
    return { target, tests, failures: total("failure"), errors: total("error"), skipped: total("skipped") };
  });
  // XML cannot hold control characters or lone surrogates, even escaped.
  return junit({ suites }).replace(/[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu, "\uFFFD");
}

export function htmlReport(result: EvalResult): string {
  const cases = result.cases.map((evalCase) => ({
    ...evalCase,
    cells: result.targets.map((target) => ({
      target,
      ...cellOf(evalCase.runs[target]),
      trials: evalCase.runs[target]?.map((trial) => ({
        ...trial,
        checks: trial.checks.map((check) => ({
          ...check,
          ...(check.passed
            ? { status: "passed", mark: "✓" }
            : check.passed === null
              ? { status: "unobservable", mark: "?" }
              : { status: "failed", mark: "✗" }),
        })),
        tools: trial.toolCalls.map(({ name }) => name).join(", "),
      })),
    })),
  }));
  return page({ ...result, cases });
}
