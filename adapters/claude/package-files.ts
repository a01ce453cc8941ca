// The files of a package that are no skill's own.
import type { Draft } from "../../src/emit/draft.ts";
import { reachedFiles } from "../../src/emit/package-files.ts";
import { uniqueBy } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { nativePartsOf } from "../../src/util/variants.ts";
import { addOtherFiles } from "./other-files.ts";
import type { PackagePaths } from "./paths.ts";

/** A plugin loads these by their place, so only the compiled ones may be there. */
const COMPONENT =
  /^(SKILL\.md|skills\/[^/]+\/SKILL\.md|(commands|agents)\/.*\.md|hooks\/hooks\.json|\.mcp\.json|\.claude-plugin\/.*)$/i;

/** Claude Code starts the programs that these name. In a package of another format, their author never meant that. */
const STARTS_PROGRAMS = /^(\.lsp\.json|monitors\/monitors\.json)$/;

/** `firstFile` is where the package's files start in the plan. */
export function addPluginFiles(draft: Draft, { pkg, plugin, filesFolder }: PackagePaths, firstFile: number): void {
  const native = nativePartsOf(pkg, draft.target);
  if (!plugin) {
    draft.reportNative(pkg, native);
    return;
  }
  const taken = new Set(draft.plan.files.slice(firstFile).map(({ path }) => path));
  const files = uniqueBy([...reachedFiles(pkg), ...pkg.files, ...native.files], ({ path }) => path);
  const isOtherFormat = pkg.native.length > 0 && !pkg.native.includes(native);
  const isLoaded = (path: string): boolean => COMPONENT.test(path) || (isOtherFormat && STARTS_PROGRAMS.test(path));
  draft.copy(
    filesFolder,
    files.filter(({ path }) => !isLoaded(path) && !taken.has(child(filesFolder, path))),
    pkg.folder,
  );
  addOtherFiles(draft, filesFolder, pkg);
}
