import { dirname, resolve } from "node:path";
import fs from "fs-extra";
import { realPathOf, statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";

export const DRAFT = ".skillc-new";
const BACKUP = ".skillc-old";

const RENAME_TIMEOUT_MS = 5000;

function sleepSync(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

/** Windows refuses a rename while another program, such as a client or a virus scanner, has either file open. */
export function rename(from: string, to: string): void {
  const deadline = Date.now() + RENAME_TIMEOUT_MS;
  while (true) {
    try {
      fs.renameSync(from, to);
      return;
    } catch (error) {
      const isHeld =
        process.platform === "win32" && /^(EPERM|EACCES|EBUSY)$/.test((error as NodeJS.ErrnoException).code ?? "");
      if (!isHeld || Date.now() > deadline) throw error;
      sleepSync(50);
    }
  }
}

/** The file that a write to this path would change. */
export function targetOf(path: string): string {
  const isDangling =
    !statIfPresent(path) &&
    statIfPresent(dirname(path))?.isDirectory() &&
    fs.lstatSync(path, { throwIfNoEntry: false });
  return realPathOf(isDangling ? resolve(dirname(path), fs.readlinkSync(path)) : path);
}

/** Removes the temporary file that a killed `replaceText` left behind. */
export function discardDraft(path: string): void {
  fs.rmSync(targetOf(path) + DRAFT, { force: true });
}

/** Creates a file. An existing entry of that name is removed first, because a write would follow it if it were a link. */
export function writeFresh(path: string, text: string | Uint8Array, mode?: number): void {
  fs.rmSync(path, { force: true });
  fs.outputFileSync(path, text, { mode, flag: "wx" });
}

function isWritable(path: string): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    // Root may write to anything, but a file with no write permission at all is meant to stay.
    return (fs.statSync(path).mode & 0o222) !== 0;
  } catch {
    return false;
  }
}

/** Fails unless the file or folder, or the nearest one above it that exists, can be changed. */
export function requireWritable(path: string): void {
  const real = targetOf(path);
  if (!statIfPresent(real)) requireWritable(dirname(real));
  // The second stat rules out a folder that another process has just removed.
  else if (!isWritable(real) && statIfPresent(real))
    fail("read-only", "This is read-only, and skillc has to change it.", { file: path });
}

/** Overwrites a file in place so that it parses after each step. Gaps are padded with newlines, which all our formats allow. */
function overwrite(descriptor: number, bytes: Buffer): void {
  const write = (data: Buffer, position: number): void => {
    for (let done = 0; done < data.length; )
      done += fs.writeSync(descriptor, data, done, data.length - done, position + done);
  };
  const { size } = fs.fstatSync(descriptor);
  write(Buffer.alloc(Math.max(0, bytes.length - size), "\n"), size);
  write(Buffer.concat([bytes, Buffer.alloc(Math.max(0, size - bytes.length), "\n")]), 0);
  fs.ftruncateSync(descriptor, bytes.length);
}

function replaceInPlace(path: string, text: string | Uint8Array): void {
  const old = fs.readFileSync(path);
  const descriptor = fs.openSync(path, "r+");
  let isIntact = true;
  try {
    // A copy-on-write file system can run out of space during an overwrite. If the rollback fails too, the backup is
    // kept.
    if (isWritable(dirname(path))) writeFresh(path + BACKUP, old, 0o600);
    try {
      overwrite(descriptor, Buffer.from(text));
    } catch (error) {
      isIntact = false;
      fs.ftruncateSync(descriptor, old.length);
      if (!fs.readFileSync(path).equals(old)) overwrite(descriptor, old);
      isIntact = true;
      throw error;
    }
  } finally {
    fs.closeSync(descriptor);
    if (isIntact) fs.rmSync(path + BACKUP, { force: true });
  }
}

/** Replaces a file's content atomically where possible. Its mode, its owner and the links to it are preserved. */
export function replaceText(path: string, text: string | Uint8Array, modeIfNew?: number): void {
  const real = targetOf(path);
  const stats = statIfPresent(real);
  if (stats && !stats.isFile()) fail("not-ours", "This is not a plain file.", { file: path, hint: "Move it away." });
  // A rename would break the file's hard links or change its owner, and it needs a writable folder.
  if (stats && (stats.nlink > 1 || stats.uid !== (process.getuid?.() ?? stats.uid) || !isWritable(dirname(real)))) {
    replaceInPlace(real, text);
    return;
  }
  const mode = stats?.mode ?? modeIfNew;
  const beside = real + DRAFT;
  try {
    writeFresh(beside, text, mode);
    if (mode !== undefined) fs.chmodSync(beside, mode);
    rename(beside, real);
  } catch (error) {
    fs.rmSync(beside, { force: true });
    throw error;
  }
}

/** Removes a folder if it is empty. Returns true if the folder no longer exists. */
export function removeIfEmpty(folder: string): boolean {
  try {
    fs.rmdirSync(folder);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}
