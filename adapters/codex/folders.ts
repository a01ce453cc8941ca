import { join, resolve } from "node:path";
import type { ClientFolders } from "../../src/model/adapter.ts";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.CODEX_HOME || join(home, ".codex"));
}

export const folders: ClientFolders = {
  project: ".codex",
  user: userFolder,
  searched: (folder, base) => [join(folder, "skills"), join(base, ".agents/skills")],
};
