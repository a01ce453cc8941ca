// Applies changes. Everything is first written to the side, so a full disk changes nothing, and then renamed into place.
import { join } from "node:path";
import fs from "fs-extra";
import { unique } from "../model/collections.ts";
import { borrowBytes } from "../model/content.ts";
import { fail } from "../model/diagnostic.ts";
import { child, lineage, parentOf } from "../model/paths.ts";
import { MANIFEST_FILE, type PlannedFile, WORK_FOLDER } from "../model/plan.ts";
import { hashFile, realPathOf, statIfPresent } from "../read/disk.ts";
import { DRAFT, discardDraft, removeIfEmpty, rename, replaceText } from "./atomic.ts";
import type { Changes } from "./changes.ts";
import { JOURNAL, parseManifest, printManifest } from "./manifest.ts";

export type Progress = (done: number, total: number) => void;

const STAGE = `${WORK_FOLDER}/stage`;

function stageFile(file: PlannedFile, to: string): void {
  if ("content" in file) {
    fs.writeFileSync(to, borrowBytes(file.content));
    return;
  }
  const { bytes, from, executable, hash } = file.copy;
  // The mode is set anew, so that a read-only source does not give an output that cannot be replaced.
  const descriptor = fs.openSync(to, "w", executable ? 0o777 : 0o666);
  try {
    if (bytes) fs.writeFileSync(descriptor, bytes);
    else if (hashFile(from, (chunk) => fs.writeFileSync(descriptor, chunk)) !== hash) {
      fail("file-system", "The file changed while it was being copied.", { file: from, hint: "Run again." });
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

export function stage({ root, writes }: Changes, progress?: Progress): void {
  const folder = join(root, STAGE);
  fs.emptyDirSync(folder);
  const made = new Set([""]);
  const make = (path: string): void => {
    if (made.has(path)) return;
    make(parentOf(path));
    fs.mkdirSync(`${folder}/${path}`);
    made.add(path);
  };
  for (const [index, file] of writes.entries()) {
    make(parentOf(file.path));
    stageFile(file, `${folder}/${file.path}`);
    progress?.(index + 1, writes.length);
  }
}

/** Moves what is staged into place. A folder that is new moves whole. */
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
  // A link to a shared file is the user's, even if we made the file.
  for (const path of emptied) fs.rmSync(realPathOf(join(root, path)), { force: true });
  for (const parent of unique(paths.map(parentOf)).filter((folder) => !folder.startsWith(".."))) {
    lineage(parent).every(
      (folder) => folder !== "" && !after.keptFolders.includes(folder) && removeIfEmpty(join(root, folder)),
    );
  }
}

export function commit(changes: Changes): void {
  const { root, edits, records, manifestText } = changes;
  const [manifest, journal] = [join(root, MANIFEST_FILE), join(root, JOURNAL)];
  const record = (path: string, text: string): void => {
    const draft = join(root, WORK_FOLDER, "draft.json");
    fs.writeFileSync(draft, text);
    rename(draft, path);
  };
  // What an interrupted run wrote is recorded before its journal is replaced.
  if (records.journal !== undefined) {
    for (const path of [...changes.before.shared.keys(), ...parseManifest(records.journal, journal).shared.keys()])
      discardDraft(join(root, path));
    record(manifest, printManifest(changes.before));
  }
  record(journal, manifestText ?? printManifest(changes.after));
  remove(changes);
  moveIn(root, "");
  for (const { path, text } of edits) if (text !== undefined) replaceText(join(root, path), text);
  if (manifestText !== undefined) rename(journal, manifest);
  else for (const path of [manifest, journal]) fs.rmSync(path, { force: true });
}

export function clearStage(root: string): void {
  for (const path of [STAGE, `${WORK_FOLDER}/draft.json`]) fs.removeSync(join(root, path));
}
