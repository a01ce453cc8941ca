import { dirname, join, resolve } from "node:path";
import { statIfPresent } from "../../src/files/system.ts";
import type { ClientFolders } from "../../src/model/adapter.ts";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.CODEX_HOME || join(home, ".codex"));
}

/** The folders whose `.codex` counts: this one, and those above it up to the repository's root. */
export function projectFolders(cwd: string): string[] {
  return dirname(cwd) === cwd || statIfPresent(join(cwd, ".git")) ? [cwd] : [cwd, ...projectFolders(dirname(cwd))];
}

export const folders: ClientFolders = {
  project: ".codex",
  user: userFolder,
  beside: ["../AGENTS.md"],
  searched: (folder, base) => [join(folder, "skills"), join(base, ".agents/skills")],
};
