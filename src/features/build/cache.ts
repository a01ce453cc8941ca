// Lets a build return its last result when no input or output has changed. The cache holds no output, and is safe to
// delete.
import {
  type Dirent,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join, sep } from "node:path";
import { version } from "../../../package.json";
import type { DiskFiles } from "../../files/disk-files.ts";
import type { Location } from "../../files/locate.ts";
import { hashFile, realPathOf, statIfPresent } from "../../files/system.ts";
import { sha256 } from "../../util/hash.ts";
import { isWithinOnDisk } from "../../util/paths.ts";
import { stampOf } from "../../util/stamp.ts";
import { cacheFolder, userOf } from "../../util/user.ts";
import type { OutputFile } from "../../write/writer.ts";
import type { BuildOptions, BuildResult } from "./types.ts";

const MAX_AGE_MS = 30 * 24 * 60 * 60 * 1000;

/**
 * A path is unchanged if its stamp is equal, or else if the digest of its content is. The stamp is null if it was not
 * reliable.
 */
type PathState = [path: string, stamp: string | null, digest?: string];

interface Stored {
  result: BuildResult;
  states: PathState[];
}

/**
 * Whether the last change is old enough for the stamp to be trusted. A second write within one tick of the file
 * system's clock leaves the stamp equal, and a file system with whole-second times may tick every two seconds.
 */
function hasReliableStamp(stats: Stats | undefined, knownAt: number): boolean {
  return !stats || Math.max(stats.ctimeMs, stats.mtimeMs) < knownAt - (stats.ctimeMs % 1000 === 0 ? 2000 : 20);
}

function fileDigest({ mode }: Stats, hash: string): string {
  return `${mode} ${hash}`;
}

function removeOlderThan(time: number, folder: string): void {
  for (const file of readdirSync(folder).map((name) => join(folder, name)))
    if ((statIfPresent(file)?.mtimeMs ?? time) < time) rmSync(file, { force: true });
}

export class BuildCache {
  private readonly file: string;
  private readonly out: string;
  private readonly start = Date.now();

  constructor(location: Location, out: string, options: BuildOptions) {
    // The stamp of skillc's own code tells two builds of one version apart.
    const key = [
      version,
      stampOf(statIfPresent(import.meta.filename)),
      location.root,
      location.file,
      out,
      realPathOf(out),
      options.targets,
      options.providers,
      options.strict,
      options.force,
    ];
    this.file = join(cacheFolder(userOf(options)), "builds", `${sha256(JSON.stringify(key))}.json`);
    this.out = realPathOf(out);
  }

  /** A digest of a folder's entries. It leaves out the folders that lead to the output, as the first build creates those. */
  private folderDigest(folder: string, dirents: Dirent[], roots: string[]): string {
    const isOurs = (entry: Dirent): boolean =>
      entry.isDirectory() && roots.some((root) => isWithinOnDisk(folder + sep + entry.name, root));
    const own = isWithinOnDisk(folder, this.out) ? dirents.filter((entry) => !isOurs(entry)) : dirents;
    return own
      .map((entry) => entry.name + (entry.isDirectory() ? "/" : entry.isFile() ? "" : "@"))
      .sort()
      .join("/");
  }

  private rootsOf({ targets }: BuildResult): string[] {
    return targets.map(({ target }) => join(this.out, target));
  }

  /** The last result, if no input and no output has changed since. */
  lookUp(): BuildResult | undefined {
    try {
      const { result, states }: Stored = JSON.parse(readFileSync(this.file, "utf8"));
      const roots = this.rootsOf(result);
      const isUnchanged = ([path, stamp, digest]: PathState): boolean => {
        const stats = statIfPresent(path);
        if (stampOf(stats) === stamp) return true;
        if (!stats || digest === undefined) return false;
        return (
          digest ===
          (stats.isFile()
            ? fileDigest(stats, hashFile(path))
            : this.folderDigest(path, readdirSync(path, { withFileTypes: true }), roots))
        );
      };
      return states.every(isUnchanged) ? result : undefined;
    } catch {
      return undefined;
    }
  }

  private statesOf(result: BuildResult, files: DiskFiles, outputs: OutputFile[]): PathState[] {
    const roots = this.rootsOf(result);
    const states: PathState[] = [];
    for (const [path, { stats, dirents }] of files.paths) {
      const stamp = hasReliableStamp(stats, this.start) ? stampOf(stats) : null;
      states.push(dirents ? [path, stamp, this.folderDigest(path, dirents, roots)] : [path, stamp]);
    }
    // A skill that is later put into a folder that this build made must be noticed too.
    for (
      let folder = this.out;
      result.root && isWithinOnDisk(result.root, folder) && !files.paths.has(folder);
      folder = dirname(folder)
    )
      states.push([folder, null, ""]);
    for (const { path, hash, knownAt } of outputs) {
      const stats = hash === undefined ? undefined : statSync(path);
      states.push(
        stats && hash && !hasReliableStamp(stats, knownAt)
          ? [path, null, fileDigest(stats, hash)]
          : [path, stampOf(stats)],
      );
    }
    return states;
  }

  /** Stores a result. Errors are ignored, as a missing cache entry only makes the next build slower. */
  store(result: BuildResult, files: DiskFiles, outputs: OutputFile[]): void {
    const targets = result.targets.map((summary) => ({
      ...summary,
      written: 0,
      removed: 0,
      unchanged: summary.unchanged + summary.written,
    }));
    const folder = dirname(this.file);
    try {
      const stored: Stored = { result: { ...result, targets }, states: this.statesOf(result, files, outputs) };
      const isNewEntry = !existsSync(this.file);
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${this.file}.${process.pid}`, JSON.stringify(stored));
      renameSync(`${this.file}.${process.pid}`, this.file);
      // Only a new entry makes the cache grow, so a rebuild need not pay for pruning.
      if (isNewEntry) removeOlderThan(this.start - MAX_AGE_MS, folder);
    } catch {}
  }
}
