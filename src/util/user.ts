import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { Env, User } from "../model/client.ts";

export interface UserOptions {
  /** The environment that names the user's home, client folders and PATH. Defaults to this process's. */
  env?: Env;
  /** The project's folder. Defaults to the current one. */
  cwd?: string;
}

/** A session puts this before the name of each variable that it replaces, to keep the user's own value. */
export const OWN_VALUE = "SKILLC_OWN_";

/** In a shell that uses a session, a client's variable names that session's home, which is not the user's. */
function outsideSession(env: Env): Env {
  const replaced = Object.keys(env).filter(
    (name) =>
      name !== "SKILLC_HOME" && /[\\/]skillc[\\/]homes[\\/][^\\/:;]+$/.test(env[name] ?? "") && name.endsWith("_HOME"),
  );
  return replaced.length === 0
    ? env
    : { ...env, ...Object.fromEntries(replaced.map((name) => [name, env[OWN_VALUE + name]])) };
}

export function userOf({ env = process.env, cwd = "." }: UserOptions): User {
  return {
    env: outsideSession(env),
    cwd: resolve(cwd),
    home: (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir(),
  };
}

function ownFolder({ env, home }: User, variable: string, usual: string): string {
  return resolve(env[variable] || (process.platform === "win32" && env.LOCALAPPDATA) || join(home, usual), "skillc");
}

/** For what must not be lost: session homes, and the record of global installs. */
export function stateFolder(user: User): string {
  return ownFolder(user, "XDG_STATE_HOME", ".local/state");
}

/** For what can be deleted at any time. */
export function cacheFolder(user: User): string {
  return join(ownFolder(user, "XDG_CACHE_HOME", ".cache"), process.platform === "win32" ? "cache" : "");
}
