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
  /** Only say what would change. */
  dryRun?: boolean;
  /** One refusal stops every write. Otherwise the refused file alone is left as it is. */
  allOrNothing?: boolean;
  progress?: Progress;
  /** Called when all is staged, and nothing is changed yet. It gets each job's next manifest. */
  beforeCommit?: (manifests: Manifest[]) => void;
}

/** What a write did or would do. Paths are relative to `root`. */
export interface Written {
  root: string;
  written: string[];
  removed: string[];
  unchanged: number;
}

/** A file of the output, as the writer left it. */
export interface Left {
  path: string;
  /** Undefined for a path that has to be absent. */
  hash?: string;
  /** The last time at which it is known to have had that content. */
  knownAt: number;
}

export interface WriteResult {
  left(): Left[];
  outputs: Written[];
  manifests: Manifest[];
  diagnostics: Diagnostic[];
}

function leftBy({ root, hashes, writes, edits, stored }: Changes, readAt: number, writtenAt: number): Left[] {
  const manifestText = stored.get(MANIFEST_FILE);
  const written = new Set([...writes, ...edits].map(({ path }) => path));
  const all: [string, string | undefined][] = [
    ...hashes,
    [MANIFEST_FILE, manifestText && sha256(manifestText)],
    [WORK_FOLDER, undefined],
  ];
  return all.map(([path, hash]) => ({
    path: `${root}/${path}`,
    hash,
    knownAt: written.has(path) || path === MANIFEST_FILE ? writtenAt : readAt,
  }));
}

/** After a clean write, a watcher knows what is there. */
function remember({ root, plan, memory }: Job, { diagnostics, after, stored }: Changes): void {
  if (diagnostics.length > 0) memory?.delete(root);
  else
    memory?.set(root, {
      stamp: manifestStamp(root),
      stored,
      manifest: after,
      files: new Map(plan.files.map((file) => [file.path, file])),
    });
}

function summarize({ root, writes, edits, removals, unchanged, records, stored, isSkipped }: Changes): Written {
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
  let all = jobs.map((job) => decideWithoutLock(job));
  const isRefused = (): boolean =>
    options.allOrNothing === true && all.some(({ diagnostics }) => diagnostics.length > 0);
  const open = all.filter((changes) => !isFinal(changes)).map(({ root }) => root);
  const isReadOnly = ({ diagnostics }: Changes): boolean => diagnostics.some(({ code }) => code === "read-only");
  if (!options.dryRun && open.length > 0 && !all.some(isReadOnly)) {
    await withLocks(open, () => {
      // Another process may have written while we waited.
      const isCurrent = ({ root, records, diagnostics }: Changes): boolean =>
        diagnostics.length === 0 &&
        records.journal === undefined &&
        !statIfPresent(join(root, JOURNAL)) &&
        manifestStamp(root) === records.stamp;
      all = all.map((changes, index) =>
        !open.includes(changes.root) || isCurrent(changes) ? changes : decideChanges(jobs[index] as Job),
      );
      const due = isRefused() ? [] : all.filter((changes) => !changes.isSkipped && !isUpToDate(changes));
      try {
        for (const changes of due) stage(changes, options.progress);
        writtenAt = Date.now();
        if (due.length > 0) options.beforeCommit?.(all.map(({ after }) => after));
        for (const changes of due) commit(changes);
      } finally {
        for (const root of open) clearStage(root);
      }
    });
    for (const { root, stored, after } of all)
      if (open.includes(root) && stored.size === 0 && !after.keptFolders.includes("")) removeIfEmpty(root);
  }
  for (const [index, job] of jobs.entries()) remember(job, all[index] as Changes);
  const outputs = all
    .map(summarize)
    .map((output) => (isRefused() || all.some(isReadOnly) ? { ...output, written: [], removed: [] } : output));
  return {
    left: () => all.flatMap((changes) => leftBy(changes, readAt, writtenAt)),
    outputs,
    manifests: all.map(({ after }) => after),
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
