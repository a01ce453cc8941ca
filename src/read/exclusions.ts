// What a config, or a client's own folder, keeps out of the view of a source.
import { patternsOf } from "../files/ignored.ts";
import type { Exclusion, LeftOut, Node, SourceTree } from "../files/tree.ts";
import type { Config } from "../model/package.ts";
import { below, isWithin } from "../util/paths.ts";
import { installedIn } from "./installed.ts";
import type { Reader } from "./reader.ts";

function exclude(tree: SourceTree, folder: string, isExcluded: Exclusion, why: Omit<LeftOut, "node">): void {
  tree.exclude(
    folder,
    (path) => isWithin(folder, path) && below(folder, path) !== "" && isExcluded(below(folder, path)),
    why,
  );
}

export function applyIgnores(tree: SourceTree, folder: string, config: Config | undefined): void {
  if (config?.include) tree.include(folder, config.include);
  if (!config?.ignore) return;
  const rules = patternsOf(config.ignore);
  exclude(tree, folder, (path) => rules.ignores(path), { reason: "The config's `ignore` names it." });
}

/** Leaves out what is private in a client's folder, and what skillc has installed there. */
export function openClientFolder(tree: SourceTree, folder: Node, { clientFolder: { privatePaths } }: Reader): void {
  const { files } = installedIn(tree, folder);
  exclude(tree, folder.path, (path) => files.has(path), { reason: "skillc installed it." });
  exclude(tree, folder.path, (path) => privatePaths?.test(path) === true, {
    reason: "It is the client's private data.",
    isSealed: true,
  });
  tree.open(folder.path);
}
