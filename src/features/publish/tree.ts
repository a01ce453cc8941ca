// Plans the published tree: each client's variant, and what describes them.

import type { TargetOptions } from "../../model/adapter.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { PlannedFile } from "../../model/plan.ts";
import type { Loaded } from "../../pipeline.ts";
import { planFor } from "../../pipeline.ts";
import { readLicenses } from "../../read/package.ts";
import { ADAPTERS, chooseTargets } from "../../registry.ts";
import { blockText } from "../../write/block.ts";
import { hashOfFiles } from "../../write/changes.ts";
import { archiveFiles } from "./archives.ts";
import { catalogueFiles, type Variant } from "./catalogue.ts";

export interface Tree {
  files: PlannedFile[];
  /** `files`, with the archives replaced by their contents. */
  unpacked: PlannedFile[];
  /** The hash of every file that a client installs. */
  contentHash: string;
  diagnostics: Diagnostic[];
}

async function variantsOf(source: Source, options: TargetOptions): Promise<Variant[]> {
  const variants: Variant[] = [];
  for (const adapter of chooseTargets(options, source.config)) {
    const plan = await planFor(source, adapter, { layout: "plugin" }, options);
    // A published tree shares no file with a user, so the skillc block is written as a whole file.
    const paragraphs = plan.entries.filter((entry) => entry.kind === "text");
    if (paragraphs[0]) plan.files.push({ path: paragraphs[0].path, content: `${blockText(paragraphs)}\n`, owner: "" });
    variants.push({ adapter, plan });
  }
  return variants;
}

export async function planTree(
  { source, tree }: Loaded,
  options: TargetOptions & { archives?: boolean; branch?: string },
  scratch: string,
): Promise<Tree> {
  const rootLicenses = readLicenses(tree, tree.root);
  const packages = source.packages.map((pkg) => ({
    ...pkg,
    licenses: pkg.licenses.length > 0 ? pkg.licenses : rootLicenses,
  }));
  const variants = await variantsOf({ ...source, packages }, options);
  // The tree's root holds files of every package, so it also gets each licence that differs from the repository's.
  const others = packages.flatMap(({ name, licenses }) =>
    licenses
      .filter(({ hash }) => !rootLicenses.some((license) => license.hash === hash))
      .map((copy) => ({ path: `licenses/${name}/${copy.path}`, copy, owner: "" })),
  );
  const licenses = rootLicenses.map((copy) => ({ path: copy.path, copy, owner: "" }));
  const content = [...variants.flatMap(({ plan }) => plan.files), ...licenses, ...others];
  const contentHash = hashOfFiles(content, true);
  const files = [
    ...content,
    ...(await catalogueFiles(source, variants, contentHash, options.branch)),
    // A checkout on Windows must not change the line ends of a script.
    { path: ".gitattributes", content: "* -text\n", owner: "" },
  ];
  const diagnostics = variants.flatMap(({ plan }) => plan.diagnostics);
  const neutral = options.archives ? ADAPTERS.find(({ client }) => !client) : undefined;
  if (!neutral) return { files, unpacked: files, contentHash, diagnostics };
  const portable = await planFor(source, neutral, { layout: "build" }, options);
  const archives = archiveFiles(
    `${source.metadata.name}-${source.metadata.version}`,
    variants,
    portable,
    licenses,
    scratch,
  );
  return {
    files: [...files, ...archives],
    unpacked: [...files, ...portable.files],
    contentHash,
    diagnostics: [...diagnostics, ...portable.diagnostics.filter(({ code }) => code === "left-out")],
  };
}
