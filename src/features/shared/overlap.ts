// Keeps output and source apart.

import { relative } from "node:path";
import { realPathOf } from "../../files/system.ts";
import type { Exclusion } from "../../files/tree.ts";
import { fail } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { child, isWithin, isWithinOnDisk, toSlashes } from "../../util/paths.ts";
import { allVariants } from "../../util/variants.ts";

const COMPONENT_FOLDERS = ["skills", "commands", "agents", "hooks"];

/** A folder's path from the source's root, if it lies there. */
function insideOf(root: string, folder: string): string | undefined {
  const real = realPathOf(folder);
  return isWithinOnDisk(root, real) ? toSlashes(relative(root, real)) : undefined;
}

/**
 * Excludes output folders from the source. One inside a folder of skills or plugins is still read, so that
 * `guardOutput` can refuse it.
 */
export function excludeOutputs(root: string, folders: string[]): Exclusion {
  const paths = folders
    .flatMap((folder) => insideOf(root, folder) ?? [])
    .filter(
      (path) =>
        path !== "" &&
        !COMPONENT_FOLDERS.includes(path) &&
        !path
          .split("/")
          .slice(0, -1)
          .some((name) => name === "plugins" || COMPONENT_FOLDERS.includes(name)),
    );
  const excluded = new Set(paths.map((path) => `${path}/`));
  return (path) => excluded.has(path);
}

/** The files and folders that the source is made of. */
function occupiedBy({ packages, broken }: Source): string[] {
  const skills = packages.flatMap(allVariants);
  return [
    ...broken.filter(Boolean),
    ...skills.map((skill) => skill.folder || skill.file),
    ...packages.flatMap((pkg) => [
      ...COMPONENT_FOLDERS.map((name) => child(pkg.folder, name)),
      ...[...pkg.servers, ...pkg.hooks].map(({ file }) => file),
    ]),
  ];
}

/**
 * Returns a test of whether a real path is part of the source. An install needs it, as the project may be the source's
 * own folder.
 */
export function isSourceOf(source: Source): (path: string) => boolean {
  return (path) => {
    const inside = insideOf(source.root, path);
    return inside !== undefined && occupiedBy(source).some((sourcePath) => isWithin(sourcePath, inside));
  };
}

/** Refuses an output folder that holds source files, or lies among them. */
export function guardOutput(source: Source, folder: string, hint?: string): void {
  const inside = insideOf(source.root, folder);
  const clash =
    inside === undefined
      ? undefined
      : occupiedBy(source).find((path) => isWithin(path, inside) || isWithin(inside, path));
  if (clash !== undefined || isWithinOnDisk(realPathOf(folder), source.root)) {
    fail("output-on-source", `The output folder overlaps the source${clash ? `, at ${clash}` : ""}.`, {
      file: folder,
      ...(hint && { hint }),
    });
  }
}
