import { join, resolve } from "node:path";
import type { ClientFolders } from "../../src/model/adapter.ts";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.GEMINI_CLI_HOME || home, ".gemini");
}

export const folders: ClientFolders = {
  project: ".gemini",
  user: userFolder,
  beside: ["../GEMINI.md"],
  searched: (folder) => [join(folder, "skills"), join(folder, "commands"), join(folder, "../.agents/skills")],
};
