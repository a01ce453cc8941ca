// Creates session homes, fills them from the user's files, and removes them.
import { dirname, join } from "node:path";
import fs from "fs-extra";
import { hashFile, namesIn, readIfPresent, realPathOf, statIfPresent } from "../../files/system.ts";
import type { SessionSetup, User } from "../../model/client.ts";
import { requireKnownFormat } from "../../model/format-version.ts";
import { parseStoredJson } from "../../read/stored-json.ts";
import { stateFolder } from "../../util/user.ts";
import { replaceText } from "../../write/atomic.ts";
import { withLocks } from "../../write/lock.ts";
import { machineId } from "../../write/processes.ts";

export const RECORD = ".skillc-session.json";
/** A shell that takes a home into use adds its process id to this file. */
export const SHELLS = ".skillc-shells";
const FORMAT = 1;

interface HomeRecord {
  format: number;
  /** The processes that use the home. */
  pids: number[];
  /** The home outlives the process that created it, so the automatic sweep leaves it alone. */
  isDetached: boolean;
  /** The files to copy back if the session changed them, with their hash at the start. */
  kept: { from: string; to: string; hash?: string }[];
}

/**
 * The folder of all session homes. It is not the system's temp folder, because a client's sandbox can write there, and
 * a home holds the client's config and hook trust.
 */
export function homesFolder(user: User): string {
  return join(stateFolder(user), "homes");
}

export function makeHome(user: User, target: string): string {
  fs.ensureDirSync(homesFolder(user), 0o700);
  return fs.mkdtempSync(join(realPathOf(homesFolder(user)), `${target}.${machineId()}.${process.pid}.`));
}

function link(from: string, to: string, kind: SessionSetup["kept"][number]["kind"]): void {
  fs.ensureDirSync(kind === "folder" ? from : dirname(from), 0o700);
  try {
    fs.symlinkSync(realPathOf(from), to, kind === "folder" ? "junction" : "file");
  } catch (error) {
    // On Windows, most users may not create a link to a file. The file is copied instead, and copied back when the
    // session ends.
    if ((error as NodeJS.ErrnoException).code !== "EPERM") throw error;
    if (statIfPresent(from)) fs.copySync(from, to, { dereference: true });
  }
}

/**
 * Copies contents, not links or read-only modes: a link would let the session change the user's file, and skillc has to
 * add entries to the copy.
 */
function copy(from: string, to: string, depth = 8): void {
  const stats = statIfPresent(from);
  if (stats?.isFile()) fs.outputFileSync(to, fs.readFileSync(from), { mode: stats.mode | 0o600 });
  else if (depth > 0) for (const name of namesIn(from)) copy(join(from, name), join(to, name), depth - 1);
}

export function fillHome(home: string, { seeds, copies, links, kept }: SessionSetup, isDetached: boolean): void {
  for (const { from, to } of copies) copy(from, join(home, to));
  for (const [path, text] of Object.entries(seeds)) fs.outputFileSync(join(home, path), text, { mode: 0o600 });
  for (const { from, to } of links) {
    const stats = statIfPresent(from);
    if (!stats) continue;
    fs.ensureDirSync(dirname(join(home, to)));
    link(from, join(home, to), stats.isDirectory() ? "folder" : "file");
  }
  for (const { from, to, kind } of kept) if (kind !== "file" || statIfPresent(from)) link(from, join(home, to), kind);
  const files = kept
    .filter(({ kind }) => kind !== "folder")
    .map(({ from, to, kind }) => ({
      from,
      to,
      hash: kind === "file" && statIfPresent(from) ? hashFile(from) : undefined,
    }));
  const record: HomeRecord = {
    format: FORMAT,
    pids: [isDetached ? process.ppid : process.pid],
    isDetached,
    kept: files,
  };
  replaceText(join(home, RECORD), JSON.stringify(record));
}

export function readRecord(home: string): HomeRecord | undefined {
  const file = join(home, RECORD);
  const text = readIfPresent(file);
  const hint = "Once no client uses this session home, delete its folder.";
  const record = text === undefined ? undefined : (parseStoredJson(text, file, hint) as HomeRecord);
  requireKnownFormat(record, FORMAT, "The record of this session home", file);
  return record;
}

/** Records another process that uses the home, so that the home is not swept if its creator is killed. */
export function addProcess(home: string, pid: number): void {
  const record = readRecord(home);
  if (record) replaceText(join(home, RECORD), JSON.stringify({ ...record, pids: [...record.pids, pid] }));
}

/** Copies back the files that the session changed, such as a refreshed login, and then removes the home. */
export async function clearHome(home: string): Promise<void> {
  for (const { from, to, hash } of readRecord(home)?.kept ?? []) {
    const file = join(home, to);
    const stats = fs.lstatSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile() || hashFile(file) === hash) continue;
    await withLocks([dirname(home)], () => {
      // The user may have logged out meanwhile, or have a newer login from another session.
      const current = statIfPresent(from);
      if (current ? hashFile(from) !== hash && current.mtimeMs >= stats.mtimeMs : hash !== undefined) return;
      replaceText(from, fs.readFileSync(file), 0o600);
      fs.utimesSync(from, stats.atime, stats.mtime);
    });
  }
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
