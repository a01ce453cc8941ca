// The third stage: ties texts to what they name, and adds the files that texts, hooks and servers need.

import type { WordFinder } from "../body/words.ts";
import type { SourceTree } from "../files/tree.ts";
import { attempt, type Diagnostic, diagnostic, probe, SkillcError, withoutRepeats } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Normalized } from "../normalize/source.ts";
import { child } from "../util/paths.ts";
import { NameIndex } from "./name-index.ts";
import { reportIgnored } from "./needs.ts";
import { withReachedFiles } from "./reach.ts";
import { missingServers, withoutUnrunnable } from "./runnable.ts";
import { withResolvedTexts } from "./texts.ts";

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

function reportEmpty({ name, folder }: Normalized["emptyPackages"][number]): Diagnostic {
  return diagnostic("empty-package", `The package ${name} holds no skill, command, subagent, hook or server.`, {
    file: folder || undefined,
  });
}

/** Whether a folder that could not be read has skills or commands, by which a selection would have named it. */
function holdsSkills(tree: SourceTree, folder: string): boolean {
  return ["SKILL.md", "skills", "commands"].some((name) => probe(() => tree.find(child(folder, name))));
}

export function gather(
  normalized: Normalized,
  tree: SourceTree,
  isRemote: boolean,
  findWords: WordFinder,
): Pick<Normalized, "source" | "diagnostics"> {
  const { source } = normalized;
  const [diagnostics, broken] = [[...normalized.diagnostics], [...source.broken]];
  if (normalized.isEmpty) refuseEmpty(tree, diagnostics);
  const skillFolders = new Set(source.packages.flatMap(({ skills }) => skills.flatMap(({ folder }) => folder ?? [])));
  const context = { tree, index: new NameIndex(source.packages), findWords, skillFolders, diagnostics };
  const withProgramFiles = (pkg: Package): Package =>
    withoutUnrunnable(withReachedFiles(tree, pkg, skillFolders, diagnostics), tree, diagnostics);
  const packages = source.packages.flatMap((pkg) => {
    const gathered = attempt(diagnostics, () => withResolvedTexts(context, pkg, withProgramFiles));
    if (!gathered) broken.push(pkg.folder);
    return gathered ?? [];
  });
  // A package without its hooks could be one without its guard.
  const brokenFolders = broken.filter((path) => tree.find(path)?.isFolder);
  for (const folder of brokenFolders) {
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
  const brokenSkills = [
    ...source.brokenSkills,
    ...brokenFolders.filter((path) => holdsSkills(tree, path)).map((path) => ({ path })),
  ];
  return {
    source: { ...source, packages, broken, brokenSkills },
    diagnostics: withoutRepeats([
      ...tree.diagnostics,
      ...diagnostics,
      ...reportIgnored(tree, packages),
      ...missingServers(packages),
      ...normalized.emptyPackages.map(reportEmpty),
    ]),
  };
}
