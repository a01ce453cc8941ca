// The one writer. Build, watch, sessions, install and publish all come through here.
import { join } from "node:path";
import { statIfPresent } from "../files/system.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { MANIFEST_FILE, WORK_FOLDER } from "../model/plan.ts";
import { uniqueBy } from "../util/collections.ts";
import { sha256 } from "../util/hash.ts";
import { removeIfEmpty } from "./atomic.ts";
import { type Changes, decideChanges, isUpToDate, type Job } from "./changes.ts";
import { clearStage, commit, type Progress, stage } from "./commit.ts";
import { withLocks } from "./lock.ts";
import { JOURNAL, type Manifest } from "./manifest.ts";
import { isStoredAs, manifestStamp } from "./records.ts";

export interface WriteOptions {
  /** Report what would change, and write nothing. */
  dryRun?: boolean;
  /** If any file is refused, write nothing. By default only the refused file is skipped. */
  allOrNothing?: boolean;
  progress?: Progress;
  /** Called after staging and before the first change, with each job's next manifest. */
  beforeCommit?: (manifests: Manifest[]) => void;
}

/** What a write did or would do. Paths are relative to `root`. */
export interface WriteSummary {
  root: string;
  written: string[];
  removed: string[];
  unchanged: number;
}

/** The state of one output file after a write. The build cache checks it on the next run. */
export interface OutputFile {
  path: string;
  /** Undefined for a path that has to be absent. */
  hash?: string;
  /** The last time at which the file is known to have had this hash. */
  knownAt: number;
}

export interface WriteResult {
  outputFiles(): OutputFile[];
  outputs: WriteSummary[];
  manifests: Manifest[];
  diagnostics: Diagnostic[];
}

function outputFilesOf(
  { root, hashes, writes, edits, stored }: Changes,
  readAt: number,
  writtenAt: number,
): OutputFile[] {
  const manifestText = stored.get(MANIFEST_FILE);
  const written = new Set([...writes, ...edits].map(({ path }) => path));
  const decisions: [string, string | undefined][] = [
    ...hashes,
    [MANIFEST_FILE, manifestText && sha256(manifestText)],
    [WORK_FOLDER, undefined],
  ];
  return decisions.map(([path, hash]) => ({
    path: `${root}/${path}`,
    hash,
    knownAt: written.has(path) || path === MANIFEST_FILE ? writtenAt : readAt,
  }));
}

/** Caches a write that had no errors, for a watcher's next build. */
function updateCache({ root, plan, cache }: Job, { diagnostics, after, stored }: Changes): void {
  if (diagnostics.length > 0) cache?.delete(root);
  else
    cache?.set(root, {
      stamp: manifestStamp(root),
      stored,
      manifest: after,
      files: new Map(plan.files.map((file) => [file.path, file])),
    });
}

function summarize({ root, writes, edits, removals, unchanged, records, stored, isSkipped }: Changes): WriteSummary {
  const written = [...writes, ...edits.filter(({ text }) => text !== undefined)].map(({ path }) => path);
  const removed = [...removals, ...edits.filter(({ text }) => text === undefined).map(({ path }) => path)];
  const isOnlyRecord = written.length + removed.length === 0 && !isSkipped && !isStoredAs(records, stored);
  return { root, written: isOnlyRecord ? [MANIFEST_FILE] : written, removed, unchanged };
}

/** Without the lock, another process may remove a file between our stat and our read. A new attempt sees it gone. */
function decideWithoutLock(job: Job, retries = 5): Changes {
  try {
    return decideChanges(job);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT" || retries === 0) throw error;
    return decideWithoutLock(job, retries - 1);
  }
}

/**
 * Whether a decision made without the lock is final. It must change nothing, and no other process may have written
 * meanwhile: that process's new files, compared with the old manifest, would look like the user's.
 */
function isFinal(changes: Changes): boolean {
  const { root, records, isSkipped } = changes;
  // A writer removes its work folder after it has stored the manifest. Checked in this order, one of the two shows it.
  return (
    isSkipped ||
    (isUpToDate(changes) && !statIfPresent(join(root, WORK_FOLDER)) && manifestStamp(root) === records.stamp)
  );
}

export async function write(jobs: Job[], options: WriteOptions = {}): Promise<WriteResult> {
  const readAt = Date.now();
  let writtenAt = readAt;
  let decisions = jobs.map((job) => decideWithoutLock(job));
  const isRefused = (): boolean =>
    options.allOrNothing === true && decisions.some(({ diagnostics }) => diagnostics.length > 0);
  const rootsToLock = decisions.filter((changes) => !isFinal(changes)).map(({ root }) => root);
  const isReadOnly = ({ diagnostics }: Changes): boolean => diagnostics.some(({ code }) => code === "read-only");
  if (!options.dryRun && rootsToLock.length > 0 && !decisions.some(isReadOnly)) {
    await withLocks(rootsToLock, () => {
      // Another process may have written while we waited.
      const isCurrent = ({ root, records, diagnostics }: Changes): boolean =>
        diagnostics.length === 0 &&
        records.journal === undefined &&
        !statIfPresent(join(root, JOURNAL)) &&
        manifestStamp(root) === records.stamp;
      decisions = decisions.map((changes, index) =>
        !rootsToLock.includes(changes.root) || isCurrent(changes) ? changes : decideChanges(jobs[index] as Job),
      );
      const pending = isRefused() ? [] : decisions.filter((changes) => !changes.isSkipped && !isUpToDate(changes));
      try {
        for (const changes of pending) stage(changes, options.progress);
        writtenAt = Date.now();
        if (pending.length > 0) options.beforeCommit?.(decisions.map(({ after }) => after));
        for (const changes of pending) commit(changes);
      } finally {
        for (const root of rootsToLock) clearStage(root);
      }
    });
    for (const { root, stored, after } of decisions)
      if (rootsToLock.includes(root) && stored.size === 0 && !after.keptFolders.includes("")) removeIfEmpty(root);
  }
  for (const [index, job] of jobs.entries()) updateCache(job, decisions[index] as Changes);
  const outputs = decisions
    .map(summarize)
    .map((output) => (isRefused() || decisions.some(isReadOnly) ? { ...output, written: [], removed: [] } : output));
  return {
    outputFiles: () => decisions.flatMap((changes) => outputFilesOf(changes, readAt, writtenAt)),
    outputs,
    manifests: decisions.map(({ after }) => after),
    diagnostics: uniqueBy(
      decisions.flatMap(({ diagnostics }) => diagnostics),
      (found) => `${found.file} ${found.message}`,
    ),
  };
}

/** For --check: each file that a write would change, as an error. */
export function drift({ root, written, removed }: Omit<WriteSummary, "unchanged">): Diagnostic[] {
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
