// The manifests of a published tree.
import type { Draft } from "../../src/emit/draft.ts";
import { printJson } from "../../src/emit/print.ts";
import type { Package } from "../../src/model/package.ts";
import { homeOf } from "./place.ts";

const RESERVED_MARKETPLACE = /^openai-(curated|bundled)/;

export function addPluginManifest(draft: Draft, one: Package): void {
  const { name, version, description, author, homepage, repository, license, keywords } = one;
  const home = homeOf(draft.request, one);
  draft.file(
    `${home}/.codex-plugin/plugin.json`,
    printJson({ name, version, description, author, homepage, repository, license, keywords }),
    one.folder,
  );
  draft.copy(home, one.licenses, one.folder);
  draft.plan.packages.push(name);
}

/** Codex would also read another client's marketplace. Where both are there, this one wins. */
export function addMarketplace(draft: Draft): void {
  const { request } = draft;
  const { name } = request.metadata;
  if (RESERVED_MARKETPLACE.test(name))
    draft.report("reserved-name", `Codex refuses a marketplace named "${name}".`, {
      severity: "error",
      hint: "Set another `name` in skillc.yaml.",
    });
  const listed = request.packages.filter((one) => draft.plan.packages.includes(one.name));
  const plugins = listed.map((one) => ({
    name: one.name,
    source: { source: "local", path: `./${homeOf(request, one)}` },
  }));
  draft.file(".agents/plugins/marketplace.json", printJson({ name, plugins }), "");
}
