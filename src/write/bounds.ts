// Keeps writes from escaping through symbolic links, which a cloned repository can bring with it. A link that leaves
// the output folder is followed only if git shows that it is untracked, and so was made by the user.
import { lstatSync } from "node:fs";
import { basename, dirname, relative, sep } from "node:path";
import { untrackedIn } from "../files/git.ts";
import { realPathOf, statIfPresent } from "../files/system.ts";
import type { Env } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import { isWithinOnDisk } from "../util/paths.ts";
import { type UserOptions, userOf } from "../util/user.ts";
import { targetOf } from "./atomic.ts";

export interface Bounds {
  /** The folder that skillc was asked to write into. */
  folder: string;
  /** The project's folder. Links between it and `folder` must not lead out of it. */
  cwd: string;
  env: Env;
  /** The user typed the path of `folder`, so a link on the way is theirs unless git tracks it. */
  isNamed?: boolean;
}

/** An output folder, with the rules for what may be written through it. */
export interface OutputRoot {
  /** The absolute path of the output folder. */
  root: string;
  /** Says whether a real path belongs to the source. */
  isSource?: (path: string) => boolean;
  /** Set for a folder in which a repository may have put links. Unset for the user's own client folders. */
  bounds?: Bounds;
  /** The shared files outside `root` that may hold our entries, such as `../.mcp.json`. */
  beside?: readonly string[];
}

/** Whether git tracks a link. Undefined if git cannot tell, as in an unpacked archive. */
export function isTracked(link: string, env: Env): boolean | undefined {
  const untracked = untrackedIn(dirname(link), env, "--", basename(link));
  return untracked && untracked.length === 0;
}

/** The links among a path and the folders above it, from the top down. */
export function linksOnTheWay(path: string, bounds: Bounds): string[] {
  const { folder, cwd } = bounds;
  const start = isWithinOnDisk(cwd, folder) ? cwd : folder;
  if (path === start || !isWithinOnDisk(start, path)) return [];
  const isLink =
    statIfPresent(dirname(path))?.isDirectory() && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return [...linksOnTheWay(dirname(path), bounds), ...(isLink ? [path] : [])];
}

export function requireInBounds(path: string, bounds: Bounds | undefined): void {
  if (!bounds) return;
  for (const link of linksOnTheWay(path, bounds)) {
    const leadsToFolder = isWithinOnDisk(link, bounds.folder);
    const inside = realPathOf(leadsToFolder ? bounds.cwd : bounds.folder);
    // This link lies behind one of the user's own links, so it did not come with the repository.
    if (!isWithinOnDisk(inside, realPathOf(dirname(link)))) continue;
    const target = targetOf(link);
    const isInGit = relative(inside, target).toLowerCase().split(sep).includes(".git");
    if (isWithinOnDisk(inside, target) && !isInGit) continue;
    const tracked = isTracked(link, bounds.env);
    if (tracked === false || (tracked === undefined && leadsToFolder && bounds.isNamed)) continue;
    fail(
      "link-outside",
      `This link leads to ${target}, and ${tracked ? "it came with the repository" : "git cannot show that it is your own"}.`,
      { file: link },
    );
  }
}

/** The bounds for a command that writes to the folder of its `out` option, or to a default one. */
export function boundsOf(options: UserOptions & { out?: string }, folder: string): Bounds {
  const { cwd, env } = userOf(options);
  return { folder, cwd, env, isNamed: options.out !== undefined };
}
