// The third stage: adds to the model the files that its texts, hooks and servers need.
import type { SourceTree } from "../files/tree.ts";
import { attempt, type Diagnostic, diagnostic, SkillcError, withoutRepeats } from "../model/diagnostic.ts";
import type { Normalized } from "../normalize/source.ts";
import { reportIgnored } from "./needs.ts";
import { withReachedFiles } from "./reach.ts";
import { missingServers, withoutUnrunnable } from "./runnable.ts";

function refuseEmpty(tree: SourceTree, diagnostics: Diagnostic[]): never {
  const folders = tree.clientNames.settings.filter((name) => !name.endsWith(".json")).join(", ");
  const message = `Found nothing to compile in ${tree.root.real}. Looked for SKILL.md at any depth, lone .md and .json skills, commands/, agents/, hooks/hooks.json, .mcp.json, plugins/, each client's manifest, and ${folders}.`;
  throw new SkillcError([
    ...tree.diagnostics,
    ...reportIgnored(tree, []),
    ...diagnostics,
    diagnostic("source-empty", message),
  ]);
}

export function gather(normalized: Normalized, tree: SourceTree, isRemote: boolean): Omit<Normalized, "isEmpty"> {
  const { source } = normalized;
  const [diagnostics, broken] = [[...normalized.diagnostics], [...source.broken]];
  if (normalized.isEmpty) refuseEmpty(tree, diagnostics);
  const skillFolders = new Set(source.packages.flatMap(({ skills }) => skills.flatMap(({ folder }) => folder ?? [])));
  const packages = source.packages.flatMap((pkg) => {
    const gathered = attempt(diagnostics, () =>
      withoutUnrunnable(withReachedFiles(tree, pkg, skillFolders, diagnostics), tree, diagnostics),
    );
    if (!gathered) broken.push(pkg.folder);
    return gathered ?? [];
  });
  // A package without its hooks could be one without its guard.
  for (const folder of broken.filter((path) => tree.find(path)?.isFolder)) {
    const message = "Nothing in this folder is built until its errors are mended.";
    diagnostics.push(diagnostic("left-out", message, { file: folder || undefined, hint: undefined }));
  }
  if (isRemote && tree.find(".gitmodules"))
    diagnostics.push(
      diagnostic("entry-skipped", "Git submodules are not fetched.", {
        file: ".gitmodules",
        severity: "warning",
        hint: "Clone the repository with them, and name its folder.",
      }),
    );
  return {
    source: { ...source, packages, broken },
    diagnostics: withoutRepeats([
      ...tree.diagnostics,
      ...diagnostics,
      ...reportIgnored(tree, packages),
      ...missingServers(packages),
    ]),
  };
}
