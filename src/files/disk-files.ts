// What a run has seen of the disk. A build's cache is made from it, and a watcher reads again only what has changed.
import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import { dirname, sep } from "node:path";
import { byText } from "../util/collections.ts";

export interface Sighting {
  /** Taken before the read. Undefined for a link that leads nowhere. */
  stats: Stats | undefined;
  /** A folder's entries, as they were read. */
  dirents?: Dirent[];
  /** What was worked out from it. */
  results?: Map<string, unknown>;
}

export class Memory {
  /** By absolute path. */
  readonly sightings = new Map<string, Sighting>();
  readonly links = new Set<string>();
  private readonly keepsResults: boolean;
  private readonly onFolder?: (path: string) => void;

  /** `onFolder` is called before a folder is read. */
  constructor({ onFolder, keepsResults = false }: { onFolder?: (path: string) => void; keepsResults?: boolean } = {}) {
    this.keepsResults = keepsResults;
    this.onFolder = onFolder;
  }

  see(path: string, look: (path: string) => Stats | undefined = statSync): Sighting {
    let sighting = this.sightings.get(path);
    if (!sighting) {
      sighting = { stats: look(path) };
      this.sightings.set(path, sighting);
    }
    return sighting;
  }

  entries(folder: string): Dirent[] {
    if (!this.sightings.get(folder)?.dirents) this.onFolder?.(folder);
    const sighting = this.see(folder);
    sighting.dirents ??= readdirSync(folder, { withFileTypes: true }).sort((a, b) => byText(a.name, b.name));
    return sighting.dirents;
  }

  /** The result of some work on one file. */
  recall<T>(path: string, key: string, work: () => T): T {
    if (!this.keepsResults) return work();
    const sighting = this.see(path);
    sighting.results ??= new Map();
    if (!sighting.results.has(key)) sighting.results.set(key, work());
    return sighting.results.get(key) as T;
  }

  /** Forgets a path, what is below it, and its folder's entries. Returns the folders that are no longer known. */
  forget(path: string): string[] {
    const isFolder = this.sightings.get(path)?.stats?.isDirectory();
    const gone = isFolder ? [...this.sightings.keys()].filter((one) => one === path || one.startsWith(path + sep)) : [];
    // What a link leads to can change with no event in the link's folder.
    for (const one of [path, ...gone, ...this.links]) this.sightings.delete(one);
    this.links.clear();
    delete this.sightings.get(dirname(path))?.dirents;
    return gone;
  }
}
