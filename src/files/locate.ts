import { basename, dirname, resolve } from "node:path";
import type { Env } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import type { Pin } from "../model/package.ts";
import { didYouMean } from "../util/wording.ts";
import { namesIn, realPathOf, statIfPresent } from "./system.ts";

export interface Location {
  /** The source's folder: absolute, with links resolved. */
  root: string;
  /** Set when the source is one file in that folder. */
  file?: string;
  /** Set when it was fetched. */
  pin?: Pin;
  /** The name for a source that has none of its own, in the place of its folder's. */
  folderName?: string;
  /** For git, which says what it ignores. A fetched source has none: all of it was meant to be handed on. */
  env?: Env;
}

export function locate(source: string, cwd: string): Location {
  const path = resolve(cwd, source);
  const stats = statIfPresent(path);
  if (!stats) {
    const siblings = namesIn(dirname(path));
    fail("source-missing", `There is no file or folder at ${source}.${didYouMean(basename(path), siblings)}`);
  }
  const real = realPathOf(path);
  if (stats.isDirectory()) return { root: real };
  if (!/\.(md|json)$/i.test(real)) fail("source-missing", `${source} is not a folder, a .md skill or a .json skill.`);
  return { root: dirname(real), file: basename(real) };
}
