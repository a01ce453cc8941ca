import { join } from "node:path";
import fs from "fs-extra";
import { statIfPresent } from "../files/system.ts";
import { runTool, tryTool } from "../launch/tool.ts";
import type { User } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import { cachePath, store, withCacheScratch } from "./cache.ts";

const COMMIT = /^[0-9a-f]{40}([0-9a-f]{24})?$/;

/** The commit that a branch or a tag names on the remote. */
function lookUp(url: string, ref: string, user: User): string | undefined {
  const rows = runTool("git", ["ls-remote", "--", url, ref, `${ref}^{}`], user)
    .split("\n")
    .map((line) => line.split("\t"));
  const names = [`refs/tags/${ref}^{}`, `refs/tags/${ref}`, `refs/heads/${ref}`, `${ref}^{}`, ref];
  return names.map((name) => rows.find((row) => row[1] === name)?.[0]).find(Boolean);
}

/** The files of one commit, exactly as they are stored: no hook, filter or change of line ends applies. */
export async function fetchCommit(url: string, ref = "HEAD", user: User): Promise<{ folder: string; commit: string }> {
  if (ref.startsWith("-")) fail("source-missing", `"${ref}" cannot name a commit.`);
  const pathOf = (commit: string): string => cachePath(user, commit, /([^/:\\]*?)(\.git)?\/*$/.exec(url)?.[1] ?? "");
  const known = COMMIT.test(ref) ? ref : lookUp(url, ref, user);
  if (known && statIfPresent(pathOf(known))) return { folder: pathOf(known), commit: known };
  if (!known && !/^[0-9a-f]{7,}$/.test(ref))
    fail("source-missing", `The repository has no branch or tag "${ref}".`, { hint: "Check the name after #." });

  return withCacheScratch(user, (scratch) => {
    const [repository, files] = [join(scratch, "git"), join(scratch, "files")];
    // Inside a git hook, these would point at the user's own repository.
    const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = user.env;
    runTool("git", ["init", "--quiet", "--bare", "--template=", repository], { cwd: scratch, env });
    const options = { cwd: scratch, env: { ...env, GIT_DIR: repository } };
    // Not every server hands out a commit by its id.
    if (!known || tryTool("git", ["fetch", "--quiet", "--depth=1", "--", url, known], options) === undefined) {
      runTool(
        "git",
        ["fetch", "--quiet", "--", url, "+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"],
        options,
      );
    }
    const commit =
      tryTool("git", ["rev-parse", "--verify", "--quiet", `${known ?? ref}^{commit}`], options)?.trim() ??
      fail("source-missing", `The repository has no commit ${known ?? ref}.`);
    fs.outputFileSync(join(repository, "info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
    fs.ensureDirSync(files);
    runTool(
      "git",
      ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false", "read-tree", "--reset", "-u", commit],
      { cwd: files, env: { ...options.env, GIT_WORK_TREE: files } },
    );
    return { folder: store(files, pathOf(commit)), commit };
  });
}
