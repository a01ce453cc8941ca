import { uniqueBy } from "../util/collections.ts";
import { CATALOGUE, type Code, type Severity } from "./catalogue.ts";

export interface Position {
  /** Relative to the source's root, or absolute for a file outside it. */
  file?: string;
  line?: number;
  skill?: string;
  target?: string;
  /** The event of the hook that it is about. */
  hook?: string;
  /** The words of the file that it is about. `check` finds their line. */
  word?: string;
}

export interface Diagnostic extends Position {
  code: Code;
  severity: Severity;
  message: string;
  hint?: string;
  /** The text of the line. Only `check` looks it up. */
  excerpt?: string;
}

/** What every library call returns, beside its own fields. */
export interface Outcome {
  ok: boolean;
  diagnostics: Diagnostic[];
}

export function diagnostic(code: Code, message: string, details: Partial<Diagnostic> = {}): Diagnostic {
  const [severity, , hint] = CATALOGUE[code];
  return { code, severity, message, hint, ...details };
}

export function isError(found: Diagnostic): boolean {
  return found.severity === "error";
}

export function outcome(diagnostics: Diagnostic[], strict = false): Outcome {
  const ok = !diagnostics.some((found) => isError(found) || (strict && found.severity === "warning"));
  return { ok, diagnostics };
}

/** Ends the work on one item, or on a whole call. The nearest boundary turns it back into data. */
export class SkillcError extends Error {
  readonly diagnostics: Diagnostic[];

  constructor(diagnostics: Diagnostic[]) {
    super(
      diagnostics
        .filter(isError)
        .map((found) => found.message)
        .join("\n"),
    );
    this.name = "SkillcError";
    this.diagnostics = diagnostics;
  }
}

export function fail(code: Code, message: string, details?: Partial<Diagnostic>): never {
  throw new SkillcError([diagnostic(code, message, details)]);
}

/** The diagnostics behind a refusal of ours or of the system. Anything else is a bug, and is thrown on. */
export function explain(error: unknown): Diagnostic[] {
  if (error instanceof SkillcError) return error.diagnostics;
  if (error instanceof Error && "syscall" in error) {
    return [diagnostic("file-system", error.message, { file: (error as NodeJS.ErrnoException).path })];
  }
  throw error;
}

/** Runs the work on one item. If it is refused, the reasons are collected and the rest can go on. */
export function attempt<T>(diagnostics: Diagnostic[], work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    diagnostics.push(...explain(error));
    return undefined;
  }
}

/**
 * Runs work whose refusal is an answer and no fault, as in "is this file a skill?". Where the user has to hear of a
 * refusal, use `attempt`.
 */
export function probe<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    explain(error);
    return undefined;
  }
}

/** Runs work that the rest can do without. Its errors become warnings that end with `consequence`. */
export function attemptOptional<T>(diagnostics: Diagnostic[], consequence: string, work: () => T): T | undefined {
  const errors: Diagnostic[] = [];
  const result = attempt(errors, work);
  for (const error of errors)
    diagnostics.push({ ...error, severity: "warning", message: `${error.message} ${consequence}` });
  return result;
}

/** The boundary of a library call: a refusal becomes a result with the given empty fields. */
export async function settle<T extends Outcome>(empty: Omit<T, keyof Outcome>, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    return { ok: false, diagnostics: explain(error), ...empty } as T;
  }
}

export function withoutRepeats(diagnostics: Diagnostic[]): Diagnostic[] {
  return uniqueBy(diagnostics, (found) => JSON.stringify(found));
}
