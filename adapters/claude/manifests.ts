import type { Draft } from "../../src/emit/draft.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import { child } from "../../src/util/paths.ts";
import { nativePartsOf } from "../../src/util/variants.ts";
import { isReservedMarketplace, pluginName } from "./names.ts";
import type { Place } from "./place.ts";

/** Strict validation wants a version, a description and an author. */
export function addPluginManifest(draft: Draft, { pkg: one, plugin, folder }: Place): void {
  const { metadata } = draft.request;
  const isPublished = draft.request.layout === "plugin";
  if (plugin !== one.name) {
    const message = `Claude Code keeps names like "${one.name}" for its maker${isPublished ? "" : `, so the plugin is "${plugin}"`}.`;
    draft.report("reserved-name", message, {
      file: one.folder || undefined,
      severity: isPublished ? "error" : "warning",
    });
  }
  if (isPublished) draft.copy(folder, one.licenses, one.folder);
  draft.plan.packages.push(one.name);
  const manifest = {
    name: plugin,
    version: one.version ?? metadata.version ?? "0.0.0",
    description: one.description ?? `Skills of ${one.name}`,
    author: one.author ?? metadata.author ?? { name: one.name },
    homepage: one.homepage && URL.canParse(one.homepage) ? one.homepage : undefined,
    repository: one.repository,
    license: one.license,
    keywords: one.keywords,
    ...nativePartsOf(one, draft.target).fields,
  };
  draft.file(child(folder, ".claude-plugin/plugin.json"), printJson(manifest), one.folder);
}

export function addMarketplace(draft: Draft, outputs: PackageOutput[]): void {
  const { metadata, layout } = draft.request;
  const isReserved = isReservedMarketplace(metadata.name);
  if (isReserved) {
    const message = `Claude Code refuses a marketplace named "${metadata.name}".`;
    const hint = "Set another `name` in skillc.yaml.";
    if (layout === "plugin") draft.report("reserved-name", message, { severity: "error", hint });
    else draft.report("reserved-name", `${message} It is "skillc-build" here.`, { hint });
  }
  const marketplace = {
    name: isReserved ? "skillc-build" : metadata.name,
    owner: metadata.author ?? { name: metadata.name },
    description: metadata.description ?? `Skills of ${metadata.name}`,
    plugins: outputs.map(({ folder, pkg: one }) => ({
      name: pluginName(one.name),
      source: `./${folder}`,
      description: one.description,
    })),
  };
  draft.file(".claude-plugin/marketplace.json", printJson(marketplace), "");
}
