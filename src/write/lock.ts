import { dirname, join } from "node:path";
import fs from "fs-extra";
import { statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";
import { WORK_FOLDER } from "../model/plan.ts";
import { isWithinOnDisk } from "../util/paths.ts";
import { removeIfEmpty } from "./atomic.ts";
import { isAlive, machineId } from "./processes.ts";

const TIMEOUT_MS = 120_000;
/** A process on another machine cannot be checked for liveness, so its lock expires after this time. */
const REMOTE_LOCK_TTL_MS = 60_000;

function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 10 + Math.random() * 50));
}

/** Creates this process's lock file, then looks for others. If a live one exists, ours is removed, and the caller retries. */
function tryLock(folder: string, mine: string, machine: string): boolean {
  try {
    fs.outputFileSync(join(folder, mine), "");
  } catch (error) {
    // The previous holder removed the work folder while we were creating our file in it.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
  const others = fs.readdirSync(folder).filter((name) => {
    const [kind, host, pid] = name.split(".");
    if (kind !== "lock" || !pid || name === mine) return false;
    const isHeld =
      host === machine
        ? isAlive(Number(pid))
        : Date.now() - (statIfPresent(join(folder, name))?.mtimeMs ?? 0) < REMOTE_LOCK_TTL_MS;
    if (!isHeld) fs.rmSync(join(folder, name), { force: true });
    return isHeld;
  });
  if (others.length > 0) fs.rmSync(join(folder, mine));
  return others.length === 0;
}

/** Runs `work` while holding the lock of each folder. A folder that was created only for the lock is removed afterwards. */
export async function withLocks<T>(roots: string[], work: () => T | Promise<T>): Promise<T> {
  const [root, ...rest] = roots.toSorted();
  if (root === undefined) return work();
  const folder = join(root, WORK_FOLDER);
  const machine = machineId();
  const mine = `lock.${machine}.${process.pid}.${Math.random().toString(36).slice(2)}`;
  const created = fs.mkdirSync(root, { recursive: true });
  // A repository could bring a link of this name, which must not be followed.
  if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) fs.rmSync(folder, { force: true });
  for (const deadline = Date.now() + TIMEOUT_MS; !tryLock(folder, mine, machine); await pause()) {
    if (Date.now() > deadline)
      fail("busy", "Another skillc process has held this folder for two minutes.", { file: folder });
  }
  try {
    return await withLocks(rest, work);
  } finally {
    fs.rmSync(join(folder, mine), { force: true });
    removeIfEmpty(folder);
    for (let made = root; created && isWithinOnDisk(created, made) && removeIfEmpty(made); ) made = dirname(made);
  }
}
