// The folders in a hook's or a server's command, and in a tool's scope. A shell has to parse a command as a whole, so
// it stays a string, with skillc's own placeholders in it.
import type { HookHandler, Server } from "../model/programs.ts";
import { mapValues } from "../util/collections.ts";
import { pathAfter } from "./segments.ts";

export const PACKAGE_DIR = "{{package_dir}}";
export const SKILL_DIR = "{{skill_dir}}";
export const PROJECT_DIR = "{{project_dir}}";
/** A folder for the package's data, which outlasts its updates. */
export const DATA_DIR = "{{data_dir}}";

export type MapText = (text: string) => string;

/** The paths that a command line names in the package's folder. The folder itself is "". */
export function packagePathsIn(command: string): string[] {
  return command.split(PACKAGE_DIR).slice(1).map(pathAfter);
}

export function mapHandler(handler: HookHandler, map: MapText): HookHandler {
  const { command, args } = handler;
  return command === undefined ? handler : { ...handler, command: map(command), args: args?.map(map) };
}

export function mapServer(server: Server, map: MapText): Server {
  const { command, args, env } = server.config;
  const local = { command: command && map(command), args: args?.map(map), env: env && mapValues(env, map) };
  return { ...server, cwd: server.cwd && map(server.cwd), config: { ...server.config, ...local } };
}
