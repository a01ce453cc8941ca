// What a config, or a client's own folder, keeps out of the view of a source.
import { patternsOf } from "../files/ignored.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import type { Config } from "../model/package.ts";
import { below, isWithin } from "../util/paths.ts";
import { installedIn } from "./installed.ts";
import type { Reader } from "./reader.ts";

function exclude(tree: SourceTree, folder: string, isExcluded: (path: string) => boolean): void {
  tree.exclude(
    folder,
    (path) => isWithin(folder, path) && below(folder, path) !== "" && isExcluded(below(folder, path)),
  );
}

export function applyIgnores(tree: SourceTree, folder: string, config: Config | undefined): void {
  if (config?.include) tree.include(folder, config.include);
  if (!config?.ignore) return;
  const rules = patternsOf(config.ignore);
  exclude(tree, folder, (path) => rules.ignores(path));
}

/** Leaves out what is private in a client's folder, and what skillc has installed there. */
export function openClientFolder(tree: SourceTree, folder: Node, { clientFolder: { privatePaths } }: Reader): void {
  const { files } = installedIn(tree, folder);
  exclude(tree, folder.path, (path) => files.has(path) || privatePaths?.test(path) === true);
  tree.open(folder.path);
}
