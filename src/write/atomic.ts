import { dirname, resolve } from "node:path";
import fs from "fs-extra";
import { realPathOf, statIfPresent } from "../read/disk.ts";

export const DRAFT = ".skillc-new";

const RENAME_PATIENCE_MS = 5000;

/** Windows refuses a rename while another program, such as a client or a virus scanner, has either file open. */
export function rename(from: string, to: string): void {
  for (
    const deadline = Date.now() + RENAME_PATIENCE_MS;
    ;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50)
  ) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      const isHeld =
        process.platform === "win32" && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? "");
      if (!isHeld || Date.now() > deadline) throw error;
    }
  }
}

function targetOf(path: string): string {
  const isDangling =
    !statIfPresent(path) &&
    statIfPresent(dirname(path))?.isDirectory() &&
    fs.lstatSync(path, { throwIfNoEntry: false });
  return realPathOf(isDangling ? resolve(dirname(path), fs.readlinkSync(path)) : path);
}

/** Removes what a killed `replaceText` left. */
export function discardDraft(path: string): void {
  fs.rmSync(targetOf(path) + DRAFT, { force: true });
}

/** Replaces a file's content in one step. Its mode and its owner survive, and so does a link to it. */
export function replaceText(path: string, text: string | Uint8Array, modeIfNew?: number): void {
  const real = targetOf(path);
  const stats = statIfPresent(real);
  if (stats && (stats.nlink > 1 || !stats.isFile() || stats.uid !== (process.getuid?.() ?? stats.uid))) {
    // A rename would part it from its other names, or give it to us.
    fs.writeFileSync(real, text);
    return;
  }
  const mode = stats?.mode ?? modeIfNew;
  const beside = real + DRAFT;
  try {
    fs.outputFileSync(beside, text, { mode });
    if (mode !== undefined) fs.chmodSync(beside, mode);
    rename(beside, real);
  } catch (error) {
    fs.rmSync(beside, { force: true });
    throw error;
  }
}

/** Says whether the folder is gone. */
export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}
