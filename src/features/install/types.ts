import type { Outcome } from "../../model/diagnostic.ts";
import type { UserOptions } from "../../util/user.ts";

export interface ScopeOptions extends UserOptions {
  /** The user's client folders, not the project's. */
  global?: boolean;
  dryRun?: boolean;
  /** Replace or remove files that skillc did not write, or that were edited by hand. */
  force?: boolean;
}

export interface InstallResult extends Outcome {
  /** The packages that were worked on. */
  packages: { name: string; source?: string; targets: string[]; skills: number }[];
  /** What changed, or would change. In a project, paths start at its folder. */
  written: string[];
  removed: string[];
  /** Settings that the user may want. They would affect more than this package, so skillc does not apply them. */
  advice: string[];
}
