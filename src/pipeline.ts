import type { Location } from "./files/locate.ts";
import type { SourceTree, TreeOptions } from "./files/tree.ts";
import { reportIgnored } from "./gather/needs.ts";
import { withReachedFiles } from "./gather/reach.ts";
import { missingServers, withoutUnrunnable } from "./gather/runnable.ts";
import type { Adapter, Layout } from "./model/adapter.ts";
import type { User } from "./model/client.ts";
// Reads and normalizes a source.
import { attempt, type Diagnostic, diagnostic, withoutRepeats } from "./model/diagnostic.ts";
import type { Source } from "./model/package.ts";
import { inOrder, type Plan } from "./model/plan.ts";
import { normalizeSource } from "./normalize/source.ts";
import { readSource } from "./read/source.ts";
import { ADAPTERS, settingsFor, type TargetOptions } from "./registry.ts";
import { packagesFor } from "./resolve/target.ts";
import { toSlashes } from "./util/paths.ts";
import { allHooks } from "./util/variants.ts";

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

export interface Destination {
  layout: Layout;
  /** Absolute. Only layouts that stay where they are get to see it. */
  root?: string;
  user?: User;
}

export async function planFor(
  source: Source,
  adapter: Adapter,
  { layout, root, user }: Destination,
  options: TargetOptions = {},
): Promise<Plan> {
  const compiler = await adapter.compiler();
  const diagnostics: Diagnostic[] = [];
  const packages = packagesFor(
    source.packages,
    adapter.id,
    { ...compiler, isNamespaced: compiler.isNamespaced(layout) },
    diagnostics,
  );
  const plan = compiler.plan({
    // The shell parser is slow to load, and most sources have no hook.
    packages: packages.some((pkg) => allHooks(pkg).length > 0)
      ? packages.map((await import("./emit/quoting.ts")).withQuotedHooks)
      : packages,
    metadata: source.metadata,
    isCollection: source.isCollection,
    settings: settingsFor(adapter, source.config, options),
    layout,
    user,
    root: root && (layout === "session" || layout === "user") ? toSlashes(root) : undefined,
  });
  return { ...plan, entries: inOrder(plan.entries), diagnostics: [...diagnostics, ...plan.diagnostics] };
}
