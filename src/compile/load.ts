// Reads and normalizes a source.
import { attempt, type Diagnostic, diagnostic, withoutRepeats } from "../model/diagnostic.ts";
import type { Source } from "../model/package.ts";
import { missingServers, withoutUnrunnable } from "../normalize/runnable.ts";
import { normalizeSource } from "../normalize/source.ts";
import type { Location } from "../read/locate.ts";
import { reportIgnored } from "../read/needs.ts";
import { withReachedFiles } from "../read/reach.ts";
import { readSource } from "../read/source.ts";
import type { SourceTree, TreeOptions } from "../read/tree.ts";
import { ADAPTERS } from "./targets.ts";

export interface Loaded {
  source: Source;
  tree: SourceTree;
  isRemote: boolean;
  diagnostics: Diagnostic[];
}

export function load(location: Location, options: TreeOptions = {}): Loaded {
  const readyMade = ADAPTERS.filter(({ takesReadyMade }) => takesReadyMade).map(({ id }) => id);
  const read = readSource(location, readyMade, options);
  const { tree, diagnostics } = read;
  const source = normalizeSource(read, ADAPTERS, diagnostics);
  const skillFolders = new Set(source.packages.flatMap(({ skills }) => skills.flatMap(({ folder }) => folder ?? [])));
  source.packages = source.packages.flatMap((one) => {
    const reached = attempt(diagnostics, () =>
      withoutUnrunnable(withReachedFiles(tree, one, skillFolders, diagnostics), tree, diagnostics),
    );
    if (!reached) source.broken.push(one.folder);
    return reached ?? [];
  });
  // A package without its hooks could be one without its guard.
  for (const folder of source.broken.filter((path) => tree.find(path)?.isFolder)) {
    diagnostics.push(
      diagnostic("left-out", "Nothing in this folder is built until its errors are mended.", {
        file: folder || undefined,
        hint: undefined,
      }),
    );
  }
  if (location.pin && tree.find(".gitmodules"))
    diagnostics.push(
      diagnostic("entry-skipped", "Git submodules are not fetched.", {
        file: ".gitmodules",
        severity: "warning",
        hint: "Clone the repository with them, and name its folder.",
      }),
    );
  return {
    source,
    tree,
    isRemote: location.pin !== undefined,
    diagnostics: withoutRepeats([
      ...tree.diagnostics,
      ...diagnostics,
      ...reportIgnored(tree, source.packages),
      ...missingServers(source.packages),
    ]),
  };
}
