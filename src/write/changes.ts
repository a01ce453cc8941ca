// Compares a plan with what is on disk, and decides what to change. It writes nothing.
import { readdirSync } from "node:fs";
import { readIfPresent, statIfPresent } from "../files/system.ts";
import { attempt, type Diagnostic, diagnostic, fail, probe } from "../model/diagnostic.ts";
import { type Entry, inOrder, type Plan, type PlannedFile } from "../model/plan.ts";
import { byText, canonical, groupBy, unique } from "../util/collections.ts";
import { joined } from "../util/content.ts";
import { sha256 } from "../util/hash.ts";
import { nameOf, parentOf } from "../util/paths.ts";
import { requireWritable } from "./atomic.ts";
import type { OutputRoot } from "./bounds.ts";
import { isSameFile, type WriteCache } from "./cache.ts";
import { emptyManifest, JOURNAL, type Manifest, printRecords } from "./manifest.ts";
import { hasHash, Output } from "./output.ts";
import { isStoredAs, manifestStamp, type Records, readRecords } from "./records.ts";
import { currentManifest, ownersIn } from "./recover.ts";
import { editShared, slotOf } from "./shared.ts";

export interface Job extends OutputRoot {
  plan: Pick<Plan, "files" | "entries">;
  /** Returns true for an owner whose existing files and entries are kept although the plan lacks them. */
  keeps?: (owner: string) => boolean;
  /** Set for an install: the output that `keeps` selects belongs to other packages, so the plan may not overwrite it. */
  isShared?: boolean;
  force?: boolean;
  /** Gives an owner's package. If set, the manifest is stored as one file for each package. */
  packageOf?: (owner: string) => string;
  /** Adds to the manifest the files and entries that another record, such as the lock file, shows that skillc wrote. */
  adopt?: (manifest: Manifest, output: Output) => void;
  /** Creates files that may hold a token with mode 0600. */
  isPrivate?: boolean;
  cache?: WriteCache;
}

export interface Changes {
  job: Job;
  root: string;
  /** A link leads the output root out of bounds, so nothing is written to it. */
  isSkipped?: boolean;
  writes: PlannedFile[];
  /** The new text of shared files. Undefined removes one that we created. */
  edits: { path: string; text: string | undefined }[];
  removals: string[];
  unchanged: number;
  /** The hash of each planned file and each shared file after the changes. */
  hashes: Map<string, string | undefined>;
  /** The manifest before the changes, including what an interrupted run wrote. */
  before: Manifest;
  after: Manifest;
  /** The text of each manifest file for `after`, by name. Empty if skillc no longer owns anything here. */
  stored: Map<string, string>;
  records: Records;
  diagnostics: Diagnostic[];
}

export function hashOf(file: PlannedFile): string {
  return "copy" in file ? file.copy.hash : sha256(joined(file.content));
}

export function isExecutable(file: PlannedFile): boolean {
  return "copy" in file && file.copy.executable;
}

function textHashOf(file: PlannedFile): string | undefined {
  return "copy" in file ? file.copy.textHash : undefined;
}

/** One hash for a set of files. Unless `isExact` is set, it ignores modes and line ends, which differ on Windows. */
export function hashOfFiles(files: PlannedFile[], isExact: boolean): string {
  return sha256(
    files
      .map((file) => `${file.path} ${isExact && isExecutable(file)} ${(!isExact && textHashOf(file)) || hashOf(file)}`)
      .sort(byText)
      .join("\n"),
  );
}

/** Keeps one file for each path, and reports collisions. Paths that differ only by case are one file on Windows and macOS. */
export function withoutCollisions(files: PlannedFile[], diagnostics: Diagnostic[]): PlannedFile[] {
  return [
    ...groupBy(files, ({ path }) => (/^[ -~]*$/.test(path) ? path : path.normalize()).toLowerCase()).values(),
  ].map(([first, ...others]) => {
    for (const other of others.filter((file) => file.path !== first.path || hashOf(file) !== hashOf(first))) {
      const message =
        first.path === other.path
          ? `${first.owner} and ${other.owner} both give ${first.path}.`
          : `${first.path} and ${other.path} differ only by letter case.`;
      diagnostics.push(diagnostic("path-collision", message, { file: other.owner }));
    }
    return first;
  });
}

function decideRemovals({ keeps, force }: Job, planned: Set<string>, changes: Changes, output: Output): void {
  for (const [path, owned] of changes.before.files) {
    if (planned.has(path)) continue;
    changes.after.files.set(path, owned);
    if (keeps?.(owned.owner)) continue;
    attempt(changes.diagnostics, () => {
      const file = output.absolute(path);
      const stats = output.file(path);
      const isForced = (): boolean => Boolean(force || owned.isMerged) && output.mayForce(path);
      if (stats && !stats.isDirectory() && !hasHash(file, stats, [owned.hash]) && !isForced()) {
        fail("hand-edited", `${nameOf(path)} is no longer built, but it was edited by hand, so it was not removed.`, {
          file,
        });
      }
      if (!stats?.isDirectory()) changes.removals.push(path);
      changes.after.files.delete(path);
    });
  }
}

function decideFile(
  planned: PlannedFile,
  { force, keeps, isShared }: Job,
  removed: Set<string>,
  changes: Changes,
  output: Output,
): void {
  const { path, owner } = planned;
  const owned = changes.before.files.get(path);
  if (owned) changes.after.files.set(path, owned);
  if (owned && isShared && keeps?.(owned.owner)) {
    fail("name-taken", `${owner} and the installed ${owned.owner} both give this file.`, {
      file: output.absolute(path),
    });
  }
  const hash = hashOf(planned);
  changes.hashes.set(path, hash);
  // On a case-insensitive disk, a stat of this path would find the old file of a case-only rename, which is being
  // removed.
  const stats = !owned && removed.has(path.toLowerCase()) ? undefined : output.file(path);
  const isRemoved = (other: string): boolean => removed.has(other.toLowerCase());
  if (!stats) {
    const parent = output.nearestExistingParent(path);
    if (parent !== undefined && !output.folder(parent)?.isDirectory() && !isRemoved(parent)) {
      fail("not-ours", "A file is where a folder has to be.", { file: output.absolute(parent), hint: "Move it away." });
    }
  } else if (stats.isDirectory()) {
    const inside = output.filesIn(path);
    if (inside.length === 0 || !inside.every(isRemoved))
      fail("not-ours", "A folder is where a file has to be.", { file: output.absolute(path), hint: "Move it away." });
  } else {
    const file = output.absolute(path);
    const found = hasHash(file, stats, [hash, owned?.hash]);
    const hasMode = process.platform === "win32" || ((stats.mode & 0o100) !== 0) === isExecutable(planned);
    if (found === hash && (hasMode || (!owned && !force))) {
      // A user's file with the planned content is not recorded as ours, or a later run would remove it. If git has only
      // converted the line ends, the committed hash is kept.
      const recorded = owned && owned.hash === textHashOf(planned) ? owned.hash : hash;
      if (owned || force) changes.after.files.set(path, { hash: recorded, owner });
      changes.unchanged++;
      return;
    }
    if (!found && !((force || owned?.isMerged) && output.mayForce(path))) {
      if (owned) fail("hand-edited", `${nameOf(path)} was edited by hand, so it was not overwritten.`, { file });
      fail("not-ours", `${nameOf(path)} is already there, and skillc did not write it.`, { file });
    }
  }
  changes.writes.push(planned);
  changes.after.files.set(path, { hash, owner });
}

function decideShared(path: string, planned: Entry[], job: Job, changes: Changes, output: Output): void {
  const before = changes.before.shared.get(path);
  if (before) changes.after.shared.set(path, before);
  const file = output.absolute(path);
  const wanted = [
    ...(before?.entries.filter(({ owner }) => job.keeps?.(owner) && !planned.some((entry) => entry.owner === owner)) ??
      []),
    ...planned,
  ];
  for (const [first, ...others] of groupBy(wanted, slotOf).values()) {
    const conflicting = others.find((other) => canonical(other.value) !== canonical(first.value));
    if (conflicting && conflicting.kind !== "text")
      fail("path-collision", `${first.owner} and ${conflicting.owner} both set ${conflicting.at.join(".")}.`, { file });
  }
  // This run changes no entry in the file, so it does not check other packages' entries for hand edits.
  if (planned.length === 0 && wanted.length === before?.entries.length) return;
  output.guard(path);
  const current = readIfPresent(file);
  const { text, record } = editShared(current, before, inOrder(wanted), file, {
    force: job.force,
    keeps: job.isShared ? job.keeps : undefined,
  });
  changes.hashes.set(path, text === undefined ? undefined : sha256(text));
  if (text !== current) requireWritable(file);
  if (text === current) changes.unchanged++;
  else changes.edits.push({ path, text });
  if (record.entries.length > 0) changes.after.shared.set(path, record);
  else changes.after.shared.delete(path);
}

export function decideChanges(job: Job): Changes {
  const { root, plan } = job;
  const output = new Output(job);
  const cached = job.cache?.get(root);
  const last =
    cached && cached.stamp === manifestStamp(root) && !statIfPresent(`${root}/${JOURNAL}`) ? cached : undefined;
  const records = last ? { stamp: last.stamp, stored: last.stored } : readRecords(root);
  const before = last?.manifest ?? currentManifest(job, records, output);
  const after = emptyManifest();
  const changes: Changes = {
    job,
    root,
    writes: [],
    edits: [],
    removals: [],
    unchanged: 0,
    hashes: new Map(),
    before,
    after,
    stored: new Map(),
    records,
    diagnostics: [],
  };

  const refusals: Diagnostic[] = [];
  attempt(refusals, () => output.guard(""));
  if (refusals.length > 0) {
    const hasWork =
      plan.files.length + plan.entries.length > 0 || ownersIn(before).some((owner) => !job.keeps?.(owner));
    return { ...changes, isSkipped: true, diagnostics: hasWork ? refusals : [] };
  }
  job.adopt?.(before, output);
  const files = withoutCollisions(plan.files, changes.diagnostics);
  decideRemovals(job, new Set(files.map(({ path }) => path)), changes, output);
  const removed = new Set(changes.removals.map((path) => path.toLowerCase()));
  for (const file of files) {
    const owned = before.files.get(file.path);
    if (owned && last && isSameFile(file, last.files.get(file.path))) {
      after.files.set(file.path, owned);
      changes.unchanged++;
    } else attempt(changes.diagnostics, () => decideFile(file, job, removed, changes, output));
  }
  const entries = groupBy(plan.entries, ({ path }) => path);
  for (const path of unique([...entries.keys(), ...before.shared.keys()])) {
    attempt(changes.diagnostics, () => decideShared(path, entries.get(path) ?? [], job, changes, output));
  }

  // A path whose folder is refused has been reported above.
  const parents = unique(
    [...changes.writes, ...changes.edits].flatMap(({ path }) => probe(() => output.nearestExistingParent(path)) ?? []),
  );
  const isEmpty = (folder: string): boolean =>
    output.folder(folder)?.isDirectory() === true && readdirSync(output.absolute(folder)).length === 0;
  after.keptFolders = unique([...before.keptFolders, ...(records.journal ? [] : parents.filter(isEmpty))]).sort();
  changes.stored = printRecords(after, job.packageOf);
  // Check the permissions before any write: a partial install could leave a subagent without the hook that restricts
  // it.
  const touched = [
    ...changes.writes.map(({ path }) => output.nearestExistingParent(path) ?? ""),
    ...changes.removals.map(parentOf),
  ];
  for (const folder of isUpToDate(changes) ? [] : unique(["", ...touched]))
    attempt(changes.diagnostics, () => requireWritable(output.absolute(folder)));
  return changes;
}

export function isUpToDate({ writes, edits, removals, records, stored }: Changes): boolean {
  return (
    writes.length + edits.length + removals.length === 0 && isStoredAs(records, stored) && records.journal === undefined
  );
}
