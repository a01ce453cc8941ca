// Prints diagnostics, and ends a command.
import { resolve } from "node:path";
import type { Severity } from "../model/catalogue.ts";
import type { Diagnostic, Outcome } from "../model/diagnostic.ts";
import { groupBy, unique } from "../util/collections.ts";
import { count, harmless } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { paint, paintError, print, printError, shown } from "./terminal.ts";

export type Result = Outcome & { root?: string };

export interface Style {
  /** Show every diagnostic, notes too. */
  all?: boolean;
  /** The diagnostics are the command's result, so they go to stdout. */
  asResult?: boolean;
}

/** In how many places one message is shown. Errors in a source get a high limit, as each needs its own fix. */
function displayLimit({ severity, code }: Diagnostic, asResult = false): number {
  return severity !== "error" && code !== "needs-consent"
    ? asResult
      ? 10
      : 2
    : code === "out-of-date" || code === "not-ours" || code === "hand-edited"
      ? 10
      : 200;
}

function describe(same: [Diagnostic, ...Diagnostic[]], root: string, colors: typeof paint): string {
  const [{ file, line, severity, code, message, excerpt }] = same;
  const tint = { error: colors.red, warning: colors.yellow, info: colors.cyan }[severity];
  const targets = unique(same.flatMap(({ target }) => target ?? [])).join(", ");
  const place = file === undefined ? "" : `${shown(resolve(root, file))}${line ? `:${line}` : ""}  `;
  const source = excerpt === undefined ? "" : `\n${colors.dim(`  ${line} | ${harmless(excerpt)}`)}`;
  return `${colors.bold(place)}${tint(severity)}  ${code}${targets && colors.dim(`  ${targets}`)}\n  ${harmless(message)}${source}`;
}

export function printDiagnostics({ diagnostics, root = "." }: Result, { all, asResult }: Style = {}): void {
  const [colors, write] = asResult ? [paint, print] : [paintError, printError];
  const order: Severity[] = ["info", "warning", "error"];
  // The hooks that skillc trusted on the user's behalf are shown even without --verbose.
  const relevant = diagnostics.filter(({ severity, code }) => all || severity !== "info" || code === "hooks-trusted");
  for (const severity of order) {
    for (const [code, group] of groupBy(
      relevant.filter((found) => found.severity === severity),
      (found) => found.code,
    )) {
      // Only the repeats of one message fold, so that no loss hides behind another of its code.
      const byMessage = [...groupBy(group, ({ message }) => message).values()];
      for (const [position, repeats] of byMessage.entries()) {
        const places = [...groupBy(repeats, ({ file, line }) => `${file}:${line}`).values()];
        // A diagnostic about a hook is always shown, whatever the limit.
        const visible = places.filter(([{ hook }], index) => all || hook || index < displayLimit(group[0], asResult));
        for (const [index, same] of visible.entries()) {
          write(describe(same, root, colors));
          const { hint } = same[0];
          const next = visible[index + 1] ?? byMessage[position + 1];
          if (hint && hint !== next?.[0].hint) write(colors.dim(`  ${harmless(hint)}`));
        }
        const folded = places.length - visible.length;
        if (folded > 0)
          write(colors.dim(`  … and ${folded} more of ${code}, with the same message (--verbose shows them)`));
      }
    }
  }
}

/** "2 errors, 1 warning", or nothing. */
export function tally(diagnostics: Diagnostic[], isVerbose: boolean): string {
  const of = (severity: Severity, noun: string): string | [] => {
    const amount = unique(
      diagnostics
        .filter((found) => found.severity === severity)
        .map(({ file, line, message }) => `${file}:${line}:${message}`),
    ).length;
    return amount > 0 ? count(amount, noun) : [];
  };
  const notes = of("info", "note");
  return [
    of("error", "error"),
    of("warning", "warning"),
    notes.length > 0 && !isVerbose ? `${notes} (--verbose shows notes)` : notes,
  ]
    .flat()
    .join(", ");
}

/** Prints a result as JSON, or as its diagnostics and `summary`. Returns the exit status. */
export function finish(result: Result, flags: Flags, summary?: () => string): number {
  if (flags.has("json")) print(JSON.stringify(result, null, 2));
  else {
    printDiagnostics(result, { all: flags.has("verbose") });
    const text = summary?.();
    if (text) print(text);
  }
  return statusOf(result);
}

export function statusOf({ ok, diagnostics }: Outcome): number {
  return ok ? 0 : diagnostics.some(({ code }) => code === "invalid-option" || code === "unknown-target") ? 2 : 1;
}
