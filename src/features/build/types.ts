import { resolve } from "node:path";
import type { TargetOptions, Usage } from "../../model/adapter.ts";
import type { Outcome } from "../../model/diagnostic.ts";
import type { ComponentKind } from "../../model/package.ts";
import type { SourceOptions } from "../shared/find.ts";

export interface BuildOptions extends SourceOptions, TargetOptions {
  /** Each target is written to a folder of its name in here. Defaults to `dist`. */
  out?: string;
  /** Write nothing, and report each difference as an error. */
  check?: boolean;
  /** A warning makes `ok` false too. */
  strict?: boolean;
  /** Replace files that skillc did not write, or that were edited by hand. */
  force?: boolean;
  /** Counts folders while it reads, and then the files of each target. */
  onProgress?: (progress: { done: number; total?: number; target?: string }) => void;
}

export interface TargetSummary {
  target: string;
  path: string;
  skills: number;
  commands: number;
  agents: number;
  /** Disabled, or meant for other providers. */
  filtered: number;
  /** Built, with something emulated or lost. */
  degraded: number;
  /** Not built, as a restriction cannot be enforced. */
  leftOut: number;
  /** Counts of files. */
  written: number;
  removed: number;
  unchanged: number;
  notes: string[];
  usage?: Usage;
}

/** Counts of the files that look like a component, and that no target gets as one. */
export type SkippedCounts = Record<ComponentKind, number>;

export interface BuildResult extends Outcome {
  /** The folder that the diagnostics' paths start from. */
  root?: string;
  targets: TargetSummary[];
  skipped?: SkippedCounts;
}

export function outputFolder(options: BuildOptions): string {
  return resolve(options.cwd ?? ".", options.out ?? "dist");
}
