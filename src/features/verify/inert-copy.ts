// Copies a source or an output for a client to load. Only files that an adapter has disarmed are in the copy, so it
// has no hook, server or program to start.
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import fs from "fs-extra";
import { namesIn, realPathOf, statIfPresent } from "../../files/system.ts";
import { LIMITS } from "../../model/limits.ts";
import type { OwnFormat } from "../../model/offers.ts";
import { toSlashes } from "../../util/paths.ts";

const SKIPPED_FOLDERS = [".git", "node_modules"];

/** The path from `root` to what a path in it really names, or undefined if that is missing or lies outside. */
export function realPathWithin(root: string, path: string): string | undefined {
  if (!statIfPresent(join(root, path))) return undefined;
  const real = toSlashes(relative(root, realPathOf(join(root, path))));
  return /^\.\.(\/|$)/.test(real) || isAbsolute(real) ? undefined : real;
}

/**
 * Copies the paths `starts` of the real path `from`, and returns the files that it wrote. A link that stays inside is a
 * link in the copy too, since each client has its own rules for links. Any other link is left out.
 */
export function copyInert(from: string, starts: string[], to: string, format: OwnFormat): string[] {
  const visited = new Set<string>();
  const written: string[] = [];

  const copyFile = (path: string): void => {
    const disarm = format.disarmerFor(basename(path));
    const stats = disarm && statIfPresent(join(from, path));
    if (!disarm || !stats?.isFile() || stats.size > LIMITS.documentBytes) return;
    const text = disarm(fs.readFileSync(join(from, path), "utf8"));
    if (text === undefined) return;
    fs.outputFileSync(join(to, path), text);
    written.push(path);
  };

  const copyLink = (path: string, real: string): void => {
    const isFolder = statIfPresent(join(from, real))?.isDirectory();
    // A file is disarmed for its name. Under another kind of name, a client would read it as something else.
    const isSameKind = basename(path) === basename(real) || [path, real].every((name) => name.endsWith(".md"));
    // Windows lets few users link to a file.
    if (!isFolder && (!isSameKind || process.platform === "win32")) {
      copyFile(path);
      return;
    }
    visit(real);
    if (!statIfPresent(join(to, real))) return;
    fs.ensureDirSync(dirname(join(to, path)));
    fs.symlinkSync(relative(dirname(join(to, path)), join(to, real)) || ".", join(to, path), "junction");
  };

  const visit = (path: string): void => {
    if (visited.has(path) || path.split("/").some((name) => SKIPPED_FOLDERS.includes(name))) return;
    visited.add(path);
    const stats = fs.lstatSync(join(from, path));
    if (stats.isSymbolicLink()) {
      const real = realPathWithin(from, path);
      if (real !== undefined) copyLink(path, real);
    } else if (stats.isDirectory()) {
      fs.ensureDirSync(join(to, path));
      for (const name of namesIn(join(from, path))) visit(path ? `${path}/${name}` : name);
    } else copyFile(path);
  };

  fs.ensureDirSync(to);
  for (const start of starts) {
    // A folder on the way to a start may be a link. It is then copied whole.
    const steps = start.split("/").map((_, index, names) => names.slice(0, index + 1).join("/"));
    if (realPathWithin(from, start) !== undefined)
      visit(steps.find((step) => fs.lstatSync(join(from, step)).isSymbolicLink()) ?? start);
  }
  return written;
}
