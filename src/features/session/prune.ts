// Removes the session homes that ended processes left behind.
import { spawnSync } from "node:child_process";
import { basename, dirname, join, resolve } from "node:path";
import fs from "fs-extra";
import { namesIn, readIfPresent, realPathOf, statIfPresent } from "../../files/system.ts";
import type { User } from "../../model/client.ts";
import { attempt, type Diagnostic, explain, fail, type Outcome, outcome, settle } from "../../model/diagnostic.ts";
import { type UserOptions, userOf } from "../../util/user.ts";
import { isAlive, machineId } from "../../write/processes.ts";
import { clearHome, homesFolder, RECORD, readRecord, SHELLS } from "./homes.ts";

/** A home that was handed to a shell counts as in use for this long after a client last wrote to it. */
const IDLE_MS = 12 * 60 * 60 * 1000;

function showsActivity(home: string, commandLines: string): boolean {
  const made = statIfPresent(join(home, RECORD))?.mtimeMs ?? 0;
  const paths = namesIn(home).flatMap((name) => [
    join(home, name),
    ...(name.startsWith(".") ? namesIn(join(home, name)).map((inner) => join(home, name, inner)) : []),
  ]);
  const latest = Math.max(...paths.map((path) => fs.lstatSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0));
  return commandLines.includes(home) || (latest > made + 2000 && Date.now() - latest < IDLE_MS);
}

/** Removes the homes whose processes have ended. Detached homes are removed only if `withDetached` is set. */
export async function sweep(user: User, withDetached: boolean): Promise<PruneResult> {
  const folder = realPathOf(homesFolder(user));
  const commandLines = withDetached
    ? (spawnSync("ps", ["-A", "-ww", "-o", "args="], { encoding: "utf8" }).stdout ?? "")
    : "";
  const diagnostics: Diagnostic[] = [];
  const result = { removed: [] as string[], kept: [] as string[] };
  for (const name of namesIn(folder)) {
    const [, machine, creatorPid] = name.split(".");
    // Another machine id may be this Mac on another network, or another machine that shares the home folder. So only an
    // explicit prune removes such a home.
    const isElsewhere = machine !== machineId();
    if (!/^\d+$/.test(creatorPid ?? "") || (isElsewhere && !withDetached)) continue;
    const home = join(folder, name);
    const isUnused = attempt(diagnostics, () => {
      if (isAlive(Number(creatorPid))) return false;
      const record = readRecord(home);
      const shells = (readIfPresent(join(home, SHELLS))?.match(/\d+/g) ?? []).map(Number);
      return (
        ![...(record?.pids ?? []), ...shells].some(isAlive) &&
        (!(record?.isDetached || isElsewhere) || (withDetached && !showsActivity(home, commandLines)))
      );
    });
    if (isUnused) await clearHome(home).catch((error) => diagnostics.push(...explain(error)));
    result[statIfPresent(home) ? "kept" : "removed"].push(home);
  }
  return { ...outcome(diagnostics), ...result };
}

export interface PruneResult extends Outcome {
  removed: string[];
  kept: string[];
}

/** Clears the session homes that nothing uses any more. */
export function pruneSessions(options: UserOptions = {}): Promise<PruneResult> {
  return settle<PruneResult>({ removed: [], kept: [] }, () => sweep(userOf(options), true));
}

/** Clears one session home, in use or not. */
export function removeSession(path: string, options: UserOptions = {}): Promise<PruneResult> {
  return settle<PruneResult>({ removed: [], kept: [] }, async () => {
    const user = userOf(options);
    const home = realPathOf(resolve(user.cwd, path));
    const folder = realPathOf(homesFolder(user));
    if (dirname(home) !== folder || !namesIn(folder).includes(basename(home)))
      fail("not-ours", `${path} is not a session home.`, { hint: `They lie in ${folder}.` });
    await clearHome(home);
    return { ...outcome([]), removed: [home], kept: [] };
  });
}
