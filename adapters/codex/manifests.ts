// The manifests of a published tree.

import type { Draft } from "../../src/emit/draft.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import { uniqueBy } from "../../src/util/collections.ts";
import { nativePartsOf } from "../../src/util/variants.ts";

const RESERVED_MARKETPLACE = /^openai-(curated|bundled)/;

export function addPluginManifest(
  draft: Draft,
  { pkg, folder: home, firstFile, hooks: outputHooks }: PackageOutput,
): void {
  const native = nativePartsOf(pkg, draft.target);
  if (draft.request.layout !== "plugin") {
    draft.reportNative(pkg, native);
    return;
  }
  if (draft.plan.files.length === firstFile && Object.keys(native.fields).length === 0) return;
  // The plugin states that it has no hooks, as its author's manifest did.
  const hooks = native.listing?.fields.hooks && outputHooks.length === 0 ? {} : undefined;
  const { name, version, description, author, homepage, repository, license, keywords } = pkg;
  draft.file(
    `${home}/.codex-plugin/plugin.json`,
    printJson({
      name,
      version,
      description,
      author,
      homepage,
      repository,
      license,
      keywords,
      ...native.fields,
      ...native.listing?.fields,
      hooks,
    }),
    pkg.folder,
  );
  const taken = new Set(draft.plan.files.slice(firstFile).map(({ path }) => path));
  const files = uniqueBy([...pkg.licenses, ...native.files, ...(native.listing?.files ?? [])], ({ path }) => path);
  draft.copy(
    home,
    files.filter(({ path }) => !taken.has(`${home}/${path}`)),
    pkg.folder,
  );
  draft.plan.packages.push(name);
}

/** Codex would also read another client's marketplace. Where both are there, this one wins. */
export function addMarketplace(draft: Draft, outputs: PackageOutput[]): void {
  const { request } = draft;
  const { name } = request.metadata;
  if (RESERVED_MARKETPLACE.test(name))
    draft.report("reserved-name", `Codex refuses a marketplace named "${name}".`, {
      severity: "error",
      hint: "Set another `name` in skillc.yaml.",
    });
  const listed = outputs.filter(({ pkg }) => draft.plan.packages.includes(pkg.name));
  const plugins = listed.map(({ pkg, folder }) => ({
    name: pkg.name,
    source: { source: "local", path: `./${folder}` },
  }));
  draft.file(".agents/plugins/marketplace.json", printJson({ name, plugins }), "");
}
