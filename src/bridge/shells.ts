// The shell that Claude Code gives a hook's command to: /bin/sh, or on Windows Git Bash and else PowerShell.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { Command } from "./types.ts";

export const IS_WINDOWS = process.platform === "win32";

function besidePath(...paths: string[]): string[] {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => paths.map((path) => join(folder, path)));
}

/** The `bash.exe` on PATH is often that of WSL, so Git's own is found from `git.exe`. */
function findGitBash(): string | undefined {
  const { CLAUDE_CODE_GIT_BASH_PATH, ProgramFiles } = process.env;
  const fromGit = besidePath("git.exe")
    .filter(existsSync)
    .flatMap((git) => [join(git, "../../bin/bash.exe"), join(git, "../../../bin/bash.exe")]);
  return [CLAUDE_CODE_GIT_BASH_PATH ?? [], fromGit, ProgramFiles ? join(ProgramFiles, "Git/bin/bash.exe") : []]
    .flat()
    .find(existsSync);
}

function inPowerShell(command: string): string[] {
  const program = IS_WINDOWS ? (besidePath("pwsh.exe").find(existsSync) ?? "powershell.exe") : "pwsh";
  const script = command.replace(
    /\$\{(CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|PLUGIN_OPTION_\w+|PROJECT_DIR))\}/g,
    "${env:$1}",
  );
  // PowerShell would turn a program's exit status 2 into 1.
  const keepStatus = "if (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE }; exit 1 }";
  return [program, "-NoProfile", "-NonInteractive", "-Command", `${script}\n${keepStatus}`];
}

/** The program and the arguments that run a command line. Each shell takes the folders from the environment. */
export function shellWords({ command, shell }: Command): string[] {
  if (shell === "powershell" || (shell === "system" && IS_WINDOWS)) return inPowerShell(command);
  if (shell === "system") return ["bash", "-c", command];
  if (!IS_WINDOWS) return ["/bin/sh", "-c", command];
  const bash = findGitBash();
  if (!bash && shell === "bash") throw new Error("It needs Git Bash, which is not installed.");
  return bash ? [bash, "-c", command] : inPowerShell(command);
}
