// Questions to git about a working tree. The tree may be a stranger's, so nothing in it gets to run a program.
import type { Env } from "../model/client.ts";

const SAFE = ["-c", "core.fsmonitor=false", "-c", "safe.bareRepository=explicit", "--literal-pathspecs"];

/** Undefined outside a repository, and where git is not installed. */
export function askGit(args: string[], cwd: string, given: Env): string | undefined {
  // Inside a git hook, these would name another repository.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = given;
  // The module is slow to load, and a source outside a repository needs no git.
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { status, stdout } = spawnSync("git", [...SAFE, ...args], { cwd, env, encoding: "utf8", maxBuffer: 1024 ** 3 });
  return status === 0 ? stdout : undefined;
}

/** The paths below a folder that git does not track. Those of folders end in a slash. */
export function untrackedIn(cwd: string, env: Env, ...more: string[]): string[] | undefined {
  return askGit(["ls-files", "-z", "--others", ...more], cwd, env)
    ?.split("\0")
    .filter(Boolean);
}
