// The one writer. Build, watch, sessions, install and publish all come through here.
import { join } from "node:path";
import { uniqueBy } from "../model/collections.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { MANIFEST_FILE, WORK_FOLDER } from "../model/plan.ts";
import { statIfPresent } from "../read/disk.ts";
import { removeIfEmpty } from "./atomic.ts";
import { type Changes, decideChanges, isUpToDate, type Job } from "./changes.ts";
import { clearStage, commit, type Progress, stage } from "./commit.ts";
import { withLocks } from "./lock.ts";
import { readRecords } from "./manifest.ts";

export interface WriteOptions {
  /** Only say what would change. */
  dryRun?: boolean;
  /** One refusal stops every write. Otherwise the refused file alone is left as it is. */
  allOrNothing?: boolean;
  progress?: Progress;
  /** Called when all is staged, and nothing is changed yet. */
  beforeCommit?: () => void;
}

/** What a write did or would do. Paths are relative to `root`. */
export interface Written {
  root: string;
  written: string[];
  removed: string[];
  unchanged: number;
}

export interface WriteResult {
  outputs: Written[];
  diagnostics: Diagnostic[];
}

function summarize({ root, writes, edits, removals, unchanged, records, manifestText }: Changes): Written {
  const written = [...writes, ...edits.filter(({ text }) => text !== undefined)].map(({ path }) => path);
  const removed = [...removals, ...edits.filter(({ text }) => text === undefined).map(({ path }) => path)];
  const isOnlyRecord = written.length + removed.length === 0 && records.manifest !== manifestText;
  return { root, written: isOnlyRecord ? [MANIFEST_FILE] : written, removed, unchanged };
}

export async function write(jobs: Job[], options: WriteOptions = {}): Promise<WriteResult> {
  let all = jobs.map(decideChanges);
  const isRefused = (): boolean =>
    options.allOrNothing === true && all.some(({ diagnostics }) => diagnostics.length > 0);
  const isSettled = (changes: Changes): boolean =>
    isUpToDate(changes) && !statIfPresent(join(changes.root, WORK_FOLDER));
  const open = all.filter((changes) => !isSettled(changes)).map(({ root }) => root);
  if (!options.dryRun && open.length > 0) {
    await withLocks(open, () => {
      // Another process may have written while we waited.
      const isCurrent = ({ root, records, diagnostics }: Changes): boolean => {
        const now = readRecords(root);
        return (
          diagnostics.length === 0 &&
          now.journal === undefined &&
          records.journal === undefined &&
          now.stamp === records.stamp &&
          now.manifest === records.manifest
        );
      };
      all = all.map((changes, index) =>
        !open.includes(changes.root) || isCurrent(changes) ? changes : decideChanges(jobs[index] as Job),
      );
      const due = isRefused() ? [] : all.filter((changes) => !isUpToDate(changes));
      try {
        for (const changes of due) stage(changes, options.progress);
        if (due.length > 0) options.beforeCommit?.();
        for (const changes of due) commit(changes);
      } finally {
        for (const root of open) clearStage(root);
      }
    });
    for (const { root, manifestText, after } of all)
      if (open.includes(root) && manifestText === undefined && !after.keptFolders.includes("")) removeIfEmpty(root);
  }
  const outputs = all.map(summarize).map((output) => (isRefused() ? { ...output, written: [], removed: [] } : output));
  return {
    outputs,
    diagnostics: uniqueBy(
      all.flatMap(({ diagnostics }) => diagnostics),
      (found) => `${found.file} ${found.message}`,
    ),
  };
}

/** For --check: each file that a write would change, as an error. */
export function drift({ root, written, removed }: Omit<Written, "unchanged">): Diagnostic[] {
  return [
    ...written.map((path) =>
      diagnostic("out-of-date", "This file is missing, or differs from what the source gives.", {
        file: join(root, path),
      }),
    ),
    ...removed.map((path) =>
      diagnostic("out-of-date", "The source no longer gives this file.", { file: join(root, path) }),
    ),
  ];
}
