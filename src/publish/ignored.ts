import { join } from "node:path";
import { runTool, type ToolOptions, tryTool } from "../launch/tool.ts";
import type { Env } from "../model/client.ts";
import { child, lineage } from "../model/paths.ts";
import { statIfPresent } from "../read/disk.ts";
import type { Exclusion } from "../read/tree.ts";

const IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];

function pathsOf(listing: string | undefined): string[] {
  return (listing ?? "")
    .split("\0")
    .filter(Boolean)
    .map((path) => path.replace(/\/$/, ""));
}

/** What git ignores in a repository, and in each repository inside it. Undefined if git does not know the folder. */
function ignoredIn(options: ToolOptions): string[] | undefined {
  const listing = tryTool("git", IGNORED, options);
  if (listing === undefined || listing === "./\0") return undefined;
  const inner = pathsOf(
    tryTool("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], options),
  ).filter((path) => path !== "." && statIfPresent(join(options.cwd, path, ".git")));
  return [
    ...pathsOf(listing),
    ...inner.flatMap((folder) =>
      (ignoredIn({ ...options, cwd: join(options.cwd, folder) }) ?? []).map((path) => child(folder, path)),
    ),
  ];
}

/** Leaves out what git ignores. Outside a repository, an empty one in `scratch` lets git read the .gitignore files. */
export function excludeIgnored(root: string, env: Env, scratch: string): Exclusion {
  let paths = ignoredIn({ cwd: root, env });
  if (!paths) {
    const GIT_DIR = join(scratch, "empty.git");
    runTool("git", ["init", "--quiet", "--bare", GIT_DIR], { cwd: scratch, env });
    paths = pathsOf(runTool("git", IGNORED, { cwd: root, env: { ...env, GIT_DIR, GIT_WORK_TREE: root } }));
  }
  const ignored = new Set(paths);
  return (path) => ignored.size > 0 && lineage(path.replace(/\/$/, "")).some((step) => ignored.has(step));
}
