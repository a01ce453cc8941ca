// The rest of a plugin's folder, which a plugin of the output gets as it was.
import type { Draft } from "../../src/emit/draft.ts";
import type { Package } from "../../src/model/package.ts";
import { child, isWithin, lineage } from "../../src/util/paths.ts";
import { nativePartsOf } from "../../src/util/variants.ts";

/** Call it after the package's compiled files. Those keep their paths, whatever the letter case of a file in the way. */
export function addOtherFiles(draft: Draft, folder: string, pkg: Package): void {
  const { otherFiles = [] } = nativePartsOf(pkg, draft.target);
  if (otherFiles.length === 0) return;
  const planned = draft.plan.files.filter(({ path }) => isWithin(folder, path)).map(({ path }) => path.toLowerCase());
  const taken = new Set(planned.flatMap(lineage));
  draft.copy(
    folder,
    otherFiles.filter(({ path }) => !taken.has(child(folder, path).toLowerCase())),
    pkg.folder,
  );
}
