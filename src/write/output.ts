// Reads the current state of an output folder.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { hashFile, realPathOf, statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { hashWithoutCrlf, sha256 } from "../util/hash.ts";
import { isWithinOnDisk, parentOf } from "../util/paths.ts";
import { isTracked, linksOnTheWay, type OutputRoot, requireInBounds } from "./bounds.ts";

/** Returns the one of `hashes` that matches the file. A conversion to CRLF, as git makes on checkout, still matches. */
export function hasHash(path: string, stats: Stats, hashes: (string | undefined)[]): string | undefined {
  if (!stats.isFile()) return undefined;
  if (stats.size > LIMITS.documentBytes) return [hashFile(path)].find((hash) => hashes.includes(hash));
  const bytes = readFileSync(path);
  const exact = sha256(bytes);
  if (hashes.includes(exact)) return exact;
  return [hashWithoutCrlf(bytes)].find((hash) => hashes.includes(hash));
}

/** The folders and files of an output. The stat of each folder is cached. */
export class Output {
  private readonly outputRoot: OutputRoot;
  private readonly folders = new Map<string, Stats | undefined>();

  constructor(outputRoot: OutputRoot) {
    this.outputRoot = outputRoot;
  }

  absolute(path: string): string {
    return join(this.outputRoot.root, path);
  }

  /** Refuses a path that a link leads into the source, or out of bounds. */
  guard(path: string): void {
    const file = this.absolute(path);
    const real = realPathOf(file);
    if (!isWithinOnDisk(realPathOf(this.outputRoot.root), real) && this.outputRoot.isSource?.(real)) {
      fail("output-on-source", `A link leads this output into the source, to ${real}.`, { file });
    }
    requireInBounds(file, this.outputRoot.bounds);
  }

  /**
   * Whether --force applies to a path. It does not behind a link that git tracks: with a committed manifest, such a
   * link could make skillc overwrite any file of the project.
   */
  mayForce(path: string): boolean {
    const { bounds } = this.outputRoot;
    return !bounds || !linksOnTheWay(this.absolute(parentOf(path)), bounds).some((link) => isTracked(link, bounds.env));
  }

  folder(path: string): Stats | undefined {
    if (!this.folders.has(path)) {
      let stats = path === "" ? statIfPresent(this.outputRoot.root) : this.file(path);
      if (stats?.isSymbolicLink()) {
        this.guard(path);
        stats = statIfPresent(this.absolute(path)) ?? stats;
      }
      this.folders.set(path, stats);
    }
    return this.folders.get(path);
  }

  file(path: string): Stats | undefined {
    return this.folder(parentOf(path))?.isDirectory()
      ? lstatSync(this.absolute(path), { throwIfNoEntry: false })
      : undefined;
  }

  /** The nearest path above this one that exists. */
  nearestExistingParent(path: string): string | undefined {
    const parent = parentOf(path);
    return this.folder(parent) ? parent : parent === "" ? undefined : this.nearestExistingParent(parent);
  }

  /** All files below a folder, or the path itself if it is not a folder. */
  filesIn(path: string): string[] {
    return this.file(path)?.isDirectory()
      ? readdirSync(this.absolute(path)).flatMap((name) => this.filesIn(`${path}/${name}`))
      : [path];
  }
}
