// The manifests of a published tree.

import type { Draft } from "../../src/emit/draft.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";

const RESERVED_MARKETPLACE = /^openai-(curated|bundled)/;

export function addPluginManifest(draft: Draft, { pkg: one, folder: home, firstFile }: PackageOutput): void {
  if (draft.request.layout !== "plugin" || draft.plan.files.length === firstFile) return;
  const { name, version, description, author, homepage, repository, license, keywords } = one;
  draft.file(
    `${home}/.codex-plugin/plugin.json`,
    printJson({ name, version, description, author, homepage, repository, license, keywords }),
    one.folder,
  );
  draft.copy(home, one.licenses, one.folder);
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
