import { dirname, resolve } from "node:path";
import fs from "fs-extra";
import { realPathOf, statIfPresent } from "../read/disk.ts";

/** Replaces a file's content in one step. Its mode survives, and so does a link to it. */
export function replaceText(path: string, text: string | Uint8Array, modeIfNew?: number): void {
  const stats = statIfPresent(path);
  const isDangling = !stats && fs.lstatSync(path, { throwIfNoEntry: false });
  const real = realPathOf(isDangling ? resolve(dirname(path), fs.readlinkSync(path)) : path);
  const mode = stats?.mode ?? modeIfNew;
  const beside = `${real}.skillc-new`;
  try {
    fs.outputFileSync(beside, text, { mode });
    if (mode !== undefined) fs.chmodSync(beside, mode);
    fs.renameSync(beside, real);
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
