// Prepares a package's command as its own client would start it.
import { existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { BridgeConfig, Command } from "./types.ts";

export const VARIABLE = /\$\{(\w+)(?::-([^}]*))?\}/g;

export interface Prepared {
  file: string;
  args: string[];
  options: { env: NodeJS.ProcessEnv; shell: string | boolean };
}

export function prepare(
  program: Command,
  config: BridgeConfig,
  folder: string,
  project: string,
  isServer = false,
): Prepared {
  const data = join(homedir(), ".local", "share", "skillc", config.package);
  const own: Record<string, string> = {
    CLAUDE_PLUGIN_ROOT: join(folder, "package"),
    CLAUDE_PLUGIN_DATA: data,
    CLAUDE_PROJECT_DIR: project,
  };
  if (JSON.stringify(program).includes("CLAUDE_PLUGIN_DATA")) mkdirSync(data, { recursive: true });
  const fill = (text: string): string =>
    text.replace(
      VARIABLE,
      (whole, name: string, fallback?: string) =>
        own[name] ?? (isServer ? process.env[name] || (fallback ?? process.env[name] ?? whole) : whole),
    );
  const env = {
    ...process.env,
    ...own,
    ...Object.fromEntries(Object.entries(program.env ?? {}).map(([name, value]) => [name, fill(value)])),
  };
  const isWindows = process.platform === "win32";
  if (program.args) {
    // Windows starts a launcher such as npx only through its shell.
    const [file, args] = [fill(program.command), program.args.map(fill)];
    const viaShell = isWindows && isServer && /^(npx|npm|pnpm|yarn|bunx)$/.test(file);
    return viaShell
      ? { file: "cmd", args: ["/c", file, ...args], options: { env, shell: false } }
      : { file, args, options: { env, shell: false } };
  }
  // A POSIX shell fills the folders in from the environment, so that no character in a path can become code.
  return {
    file: isWindows ? fill(program.command) : program.command,
    args: [],
    options: { env, shell: existsSync("/bin/bash") ? "/bin/bash" : true },
  };
}
