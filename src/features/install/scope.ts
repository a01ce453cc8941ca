import { dirname, join } from "node:path";
import type { Adapter } from "../../adapter.ts";
import { statIfPresent } from "../../files/system.ts";
import type { User } from "../../model/client.ts";
import { stateFolder, userOf } from "../../util/user.ts";
import { type Bounds, type OutputRoot, requireInBounds } from "../../write/bounds.ts";
import { withLocks } from "../../write/lock.ts";
import { LOCK_FILE } from "./lockfile.ts";
import type { ScopeOptions } from "./types.ts";

export { ownerIn, packageOf } from "../../model/ownership.ts";

/** Where an install goes: a project, or the user's global client folders. */
export interface Scope {
  /** In a project, its `cwd` is the project's folder. */
  user: User;
  /** Where the command was typed. */
  cwd: string;
  bounds?: Bounds;
  isGlobal: boolean;
  /** The folder that holds the clients' usual folders. */
  base: string;
  lockFile: string;
  rootOf(adapter: Adapter): string;
  outputRootOf(adapter: Adapter): OutputRoot;
}

/** The nearest folder with a lock file, within the repository. A lock file in the home folder, or another user's, is not this project's. */
function findProject({ cwd, home }: User): string {
  for (let folder = cwd; folder === cwd || folder !== home; folder = dirname(folder)) {
    const lock = statIfPresent(join(folder, LOCK_FILE));
    if (lock && (folder === cwd || lock.uid === statIfPresent(cwd)?.uid)) return folder;
    if (statIfPresent(join(folder, ".git")) || dirname(folder) === folder) break;
  }
  return cwd;
}

export function scopeOf(options: ScopeOptions): Scope {
  const caller = userOf(options);
  const isGlobal = options.global ?? false;
  const base = isGlobal ? caller.home : findProject(caller);
  const user = isGlobal ? caller : { ...caller, cwd: base };
  const bounds = isGlobal ? undefined : { folder: base, cwd: base, env: user.env };
  const rootOf = ({ folders }: Adapter): string => (isGlobal ? folders.user(user) : join(base, folders.project));
  return {
    user,
    cwd: caller.cwd,
    isGlobal,
    base,
    bounds,
    lockFile: join(isGlobal ? stateFolder(user) : base, LOCK_FILE),
    rootOf,
    outputRootOf: (adapter) => ({ root: rootOf(adapter), bounds, beside: adapter.folders.beside }),
  };
}

/** Runs `work` under the scope's lock, so that only one process at a time reads and changes it. */
export function inScope<T>(scope: Scope, { dryRun }: ScopeOptions, work: () => Promise<T>): Promise<T> {
  requireInBounds(scope.lockFile, scope.bounds);
  return withLocks(dryRun ? [] : [dirname(scope.lockFile)], work);
}
