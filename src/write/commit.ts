// Applies changes. All files are written to a staging folder and then renamed into place, so a full disk changes
// nothing.
import { join } from "node:path";
import fs from "fs-extra";
import { hashFile, realPathOf, statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";
import { MANIFEST_FILE, type PlannedFile, WORK_FOLDER } from "../model/plan.ts";
import { unique } from "../util/collections.ts";
import { joined } from "../util/content.ts";
import { child, lineage, parentOf } from "../util/paths.ts";
import { DRAFT, discardDraft, removeIfEmpty, rename, replaceText, writeFresh } from "./atomic.ts";
import type { Changes } from "./changes.ts";
import { JOURNAL, printManifest, printRecords } from "./manifest.ts";

export type Progress = (done: number, total: number) => void;

const PRIVATE = 0o600;
const STAGE = `${WORK_FOLDER}/stage`;

function stageFile(file: PlannedFile, to: string, isPrivate = false): void {
  if ("content" in file) {
    fs.writeFileSync(to, joined(file.content), isPrivate && file.isSensitive ? { mode: PRIVATE } : undefined);
    return;
  }
  const { bytes, from, size, executable, hash } = file.copy;
  // The mode is set anew, so that a read-only source does not give an output that cannot be replaced.
  const descriptor = fs.openSync(to, "w", executable ? 0o777 : 0o666);
  try {
    if (bytes) fs.writeFileSync(descriptor, bytes);
    else if (hashFile(from, (chunk) => fs.writeFileSync(descriptor, chunk), size) !== hash) {
      fail("file-system", "The file changed while it was being copied.", { file: from, hint: "Run again." });
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

export function stage({ root, writes, job }: Changes, progress?: Progress): void {
  const folder = join(root, STAGE);
  // `emptyDirSync` would follow a link of this name, so the folder is removed and created again.
  fs.removeSync(folder);
  fs.mkdirSync(folder);
  const made = new Set([""]);
  const make = (path: string): void => {
    if (made.has(path)) return;
    make(parentOf(path));
    fs.mkdirSync(`${folder}/${path}`);
    made.add(path);
  };
  for (const [index, file] of writes.entries()) {
    make(parentOf(file.path));
    stageFile(file, `${folder}/${file.path}`, job.isPrivate);
    progress?.(index + 1, writes.length);
  }
}

/** Moves the staged files into place. A new folder is moved with one rename. */
function moveIn(root: string, path: string): void {
  for (const entry of fs.readdirSync(join(root, STAGE, path), { withFileTypes: true })) {
    const next = child(path, entry.name);
    const [from, to] = [join(root, STAGE, next), join(root, next)];
    if (entry.isDirectory() && statIfPresent(to)) moveIn(root, next);
    else {
      try {
        rename(from, to);
      } catch (error) {
        // A linked folder may be on another disk.
        if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
        fs.moveSync(from, to + DRAFT, { overwrite: true });
        rename(to + DRAFT, to);
      }
    }
  }
}

function remove({ root, removals, edits, after }: Changes): void {
  const emptied = edits.filter(({ text }) => text === undefined).map(({ path }) => path);
  const paths = [...removals, ...emptied];
  for (const path of removals)
    if (statIfPresent(join(root, parentOf(path)))?.isDirectory()) fs.rmSync(join(root, path), { force: true });
  // If the shared file is reached through a link, the link is the user's. Only the file that we created is removed.
  for (const path of emptied) fs.rmSync(realPathOf(join(root, path)), { force: true });
  for (const parent of unique(paths.map(parentOf)).filter((folder) => !folder.startsWith(".."))) {
    lineage(parent).every(
      (folder) => folder !== "" && !after.keptFolders.includes(folder) && removeIfEmpty(join(root, folder)),
    );
  }
}

export function commit(changes: Changes): void {
  const { job, root, edits, records, stored } = changes;
  const mode = job.isPrivate ? PRIVATE : undefined;
  const journal = join(root, JOURNAL);
  const record = (path: string, text: string): void => {
    const draft = join(root, WORK_FOLDER, "draft.json");
    writeFresh(draft, text, mode);
    rename(draft, path);
  };
  const store = (texts: Map<string, string>, previous: Map<string, string>): void => {
    for (const [name, text] of texts) if (previous.get(name) !== text) record(join(root, name), text);
    for (const name of previous.keys()) if (!texts.has(name)) fs.rmSync(join(root, name), { force: true });
  };
  // What an interrupted run wrote is recorded before its journal is replaced.
  const isRecovery = records.journal !== undefined;
  const previous = isRecovery ? printRecords(changes.before, job.packageOf) : records.stored;
  if (isRecovery) {
    for (const path of changes.hashes.keys())
      if (changes.before.shared.has(path) || changes.after.shared.has(path)) discardDraft(join(root, path));
    store(previous, records.stored);
  }
  const isOneFile = stored.size === 1 && previous.size <= 1;
  record(journal, (isOneFile && stored.get(MANIFEST_FILE)) || printManifest(changes.after));
  remove(changes);
  moveIn(root, "");
  for (const { path, text } of edits) if (text !== undefined) replaceText(join(root, path), text, mode);
  if (isOneFile) rename(journal, join(root, MANIFEST_FILE));
  else {
    store(stored, previous);
    fs.rmSync(journal, { force: true });
  }
}

export function clearStage(root: string): void {
  for (const path of [STAGE, `${WORK_FOLDER}/draft.json`]) fs.removeSync(join(root, path));
}
