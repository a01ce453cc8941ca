// What is on disk where we want to write.
import { lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { hashFile, realPathOf, statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { hashWithoutCrlf, sha256 } from "../util/hash.ts";
import { isWithinOnDisk, parentOf } from "../util/paths.ts";
import { isTracked, linksOnTheWay, type OutputRoot, requireInBounds } from "./bounds.ts";

/** Which of the hashes a file has. Git may have given a committed output other line ends, and that is no edit. */
export function hasHash(path: string, stats: Stats, hashes: (string | undefined)[]): string | undefined {
  if (!stats.isFile()) return undefined;
  if (stats.size > LIMITS.documentBytes) return [hashFile(path)].find((hash) => hashes.includes(hash));
  const bytes = readFileSync(path);
  const exact = sha256(bytes);
  if (hashes.includes(exact)) return exact;
  return [hashWithoutCrlf(bytes)].find((hash) => hashes.includes(hash));
}

/** The output's folders and files, each folder looked at once. */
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

  /** A committed link and a committed manifest could name any file of the project, so --force stops at such a link. */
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

  /** The files below a folder, if it is one. */
  filesIn(path: string): string[] {
    return this.file(path)?.isDirectory()
      ? readdirSync(this.absolute(path)).flatMap((name) => this.filesIn(`${path}/${name}`))
      : [path];
  }
}
