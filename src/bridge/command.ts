// Starts a package's command as its own client would.
import type { ChildProcess, SpawnOptions } from "node:child_process";
import { mkdir } from "node:fs/promises";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import spawn from "cross-spawn";
import { DATA_FOLDER } from "./data-folder.ts";
import { userVariables } from "./needs.ts";
import { shellWords } from "./shells.ts";
import type { Command, HookRun } from "./types.ts";
import { FOLDER_VARIABLES, VARIABLE } from "./variables.ts";

export async function startCommand(
  program: Command & { isServer?: boolean },
  { config, folder, project }: Omit<HookRun, "payload">,
  options: SpawnOptions,
): Promise<ChildProcess> {
  const data = join(homedir(), DATA_FOLDER, config.package);
  // A home that cannot be written to must not stop a guard that stores nothing.
  await mkdir(data, { recursive: true }).catch(() => {});
  // Git Bash and Windows programs both take forward slashes.
  const withSlashes = (path: string): string => path.replaceAll(sep, "/");
  const own: Record<string, string> = {
    ...userVariables(program.needs),
    [FOLDER_VARIABLES.package]: withSlashes(join(folder, config.packageDir ?? "package")),
    [FOLDER_VARIABLES.data]: withSlashes(data),
    [FOLDER_VARIABLES.project]: withSlashes(project),
  };
  const fill = (text: string): string =>
    text.replace(
      VARIABLE,
      (whole, name: string, fallback?: string) =>
        own[name] ?? (program.isServer ? process.env[name] || (fallback ?? process.env[name] ?? whole) : whole),
    );
  const declared = Object.entries(program.env ?? {}).map(([name, value]) => [name, fill(value)]);
  // Python would leave __pycache__ folders in the output, which no uninstall knows of.
  const env = { PYTHONDONTWRITEBYTECODE: "1", ...process.env, ...own, ...Object.fromEntries(declared), ...options.env };
  const [file = "", ...args] = program.args ? [program.command, ...program.args].map(fill) : shellWords(program);
  const cwd = program.cwd && fill(program.cwd);
  if (cwd?.startsWith(withSlashes(data))) await mkdir(cwd, { recursive: true });
  return spawn(file, args, { ...options, env, cwd, windowsHide: true });
}
