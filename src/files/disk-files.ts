// The files of a folder on disk. It records what it has read: a build's cache is made from that record, and a watcher
// reads again only what has changed.
import { type Dirent, readdirSync, realpathSync, type Stats } from "node:fs";
import { dirname, join, sep } from "node:path";
import type { Env } from "../model/client.ts";
import { probe } from "../model/diagnostic.ts";
import { byText } from "../util/collections.ts";
import type { Files } from "./files.ts";
import { untrackedIn } from "./git.ts";
import { borrowFile, eachChunk, statIfPresent } from "./system.ts";

export interface CachedPath {
  /** Taken before the read. Undefined if nothing was there. */
  stats: Stats | undefined;
  /** A folder's entries. */
  dirents?: Dirent[];
  /** The results of `cached`, by key. */
  results?: Map<string, unknown>;
}

export interface DiskOptions {
  /** Called before a folder is read. */
  onFolder?: (path: string) => void;
  /** Keep the results of `cached`, for a caller that compiles more than once. */
  keepsResults?: boolean;
}

export class DiskFiles implements Files {
  readonly isOnDisk = true;
  /** Every path that has been looked at. */
  readonly paths = new Map<string, CachedPath>();
  private readonly links = new Set<string>();
  private readonly options: DiskOptions;

  constructor(options: DiskOptions = {}) {
    this.options = options;
  }

  private record(path: string): CachedPath {
    let record = this.paths.get(path);
    if (!record) {
      record = { stats: statIfPresent(path) };
      this.paths.set(path, record);
    }
    return record;
  }

  list(folder: string): Dirent[] {
    if (!this.paths.get(folder)?.dirents) this.options.onFolder?.(folder);
    const record = this.record(folder);
    record.dirents ??= readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
    return record.dirents;
  }

  stat(path: string): Stats | undefined {
    return this.record(path).stats;
  }

  read(file: string): Buffer {
    return borrowFile(file, this.stat(file)?.size ?? 0);
  }

  readChunks(file: string, take: (bytes: Buffer) => void): void {
    this.record(file);
    eachChunk(file, take);
  }

  resolveLink(link: string): string | undefined {
    this.links.add(link);
    return this.stat(link) && realpathSync.native(link);
  }

  gitIgnoredIn(folder: string, env: Env): string[] | undefined {
    return this.isInRepository(folder, env)
      ? untrackedIn(folder, env, "--ignored", "--exclude-standard", "--directory")
      : undefined;
  }

  /** It also records the files that git's answer depends on. */
  private isInRepository(folder: string, env: Env): boolean {
    // Git does without a file that it may not read, as in another user's home.
    const record = (path: string): void => void probe(() => this.record(path));
    record(join(folder, ".gitignore"));
    // A sandbox may leave an empty .git folder behind. A worktree has a file of that name.
    const git = join(folder, ".git");
    if (!statIfPresent(git)?.isFile() && !statIfPresent(join(git, "HEAD")))
      return dirname(folder) !== folder && this.isInRepository(dirname(folder), env);
    const { HOME = folder, XDG_CONFIG_HOME = join(HOME, ".config") } = env;
    for (const path of [".git/index", ".git/info/exclude"]) record(join(folder, path));
    for (const path of [join(HOME, ".gitconfig"), join(XDG_CONFIG_HOME, "git/ignore")]) record(path);
    return true;
  }

  cached<T>(file: string, key: string, work: () => T): T {
    if (!this.options.keepsResults) return work();
    const record = this.record(file);
    record.results ??= new Map();
    if (!record.results.has(key)) record.results.set(key, work());
    return record.results.get(key) as T;
  }

  /** Forgets a path, what is below it, and its folder's entries. Returns the forgotten paths, if it was a folder. */
  forget(path: string): string[] {
    const isFolder = this.paths.get(path)?.stats?.isDirectory();
    const gone = isFolder
      ? [...this.paths.keys()].filter((known) => known === path || known.startsWith(path + sep))
      : [];
    // What a link leads to can change with no event in the link's folder.
    for (const stale of [path, ...gone, ...this.links]) this.paths.delete(stale);
    this.links.clear();
    delete this.paths.get(dirname(path))?.dirents;
    return gone;
  }
}
