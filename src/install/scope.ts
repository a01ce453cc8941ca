import { dirname, join } from "node:path";
import type { Adapter } from "../model/adapter.ts";
import type { User } from "../model/client.ts";
import { stateFolder, type UserOptions, userOf } from "../model/user.ts";
import { withLocks } from "../write/lock.ts";
import { LOCK_FILE } from "./lockfile.ts";

export interface ScopeOptions extends UserOptions {
  /** The user's client folders, not the project's. */
  global?: boolean;
  dryRun?: boolean;
  /** Replace or remove files that skillc did not write, or that were edited by hand. */
  force?: boolean;
}

/** A project, or the user. */
export interface Scope {
  user: User;
  isGlobal: boolean;
  /** The folder that holds the clients' usual folders. */
  base: string;
  lockFile: string;
  rootOf(adapter: Adapter): string;
}

export function scopeOf(options: ScopeOptions): Scope {
  const user = userOf(options);
  if (options.global)
    return {
      user,
      isGlobal: true,
      base: user.home,
      lockFile: join(stateFolder(user), LOCK_FILE),
      rootOf: ({ folders }) => folders.user(user),
    };
  return {
    user,
    isGlobal: false,
    base: user.cwd,
    lockFile: join(user.cwd, LOCK_FILE),
    rootOf: ({ folders }) => join(user.cwd, folders.project),
  };
}

/** One process at a time reads and changes a scope. */
export function inScope<T>(scope: Scope, { dryRun }: ScopeOptions, work: () => Promise<T>): Promise<T> {
  return withLocks(dryRun ? [] : [dirname(scope.lockFile)], work);
}

/** In a manifest, what a package installed is owned under its name. */
export function ownerIn(name: string, owner: string): string {
  return `${name}:${owner}`;
}

export function splitOwner(owner: string): [name: string, owner: string] {
  const colon = owner.indexOf(":");
  return [owner.slice(0, Math.max(0, colon)), owner.slice(colon + 1)];
}
