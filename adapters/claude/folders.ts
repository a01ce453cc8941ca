import { join, resolve } from "node:path";
import type { ClientFolders } from "../../src/model/adapter.ts";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.CLAUDE_CONFIG_DIR || join(home, ".claude"));
}

/** The file that holds the user's MCP servers, from `userFolder`. */
export function stateFile({ env }: User): string {
  return env.CLAUDE_CONFIG_DIR ? ".claude.json" : "../.claude.json";
}

export const folders: ClientFolders = {
  project: ".claude",
  user: userFolder,
  beside: ["../.mcp.json", "../.claude.json"],
  searched: (folder) => [join(folder, "skills"), join(folder, "commands")],
};
