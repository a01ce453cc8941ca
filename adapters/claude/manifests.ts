import type { Draft } from "../../src/emit/draft.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import { child } from "../../src/util/paths.ts";
import { nativePartsOf } from "../../src/util/variants.ts";
import { isReservedMarketplace, pluginName } from "./names.ts";
import type { PackagePaths } from "./paths.ts";

/** Strict validation wants a version, a description and an author. */
export function addPluginManifest(draft: Draft, { pkg, plugin, folder }: PackagePaths): void {
  const { metadata } = draft.request;
  const isPublished = draft.request.layout === "plugin";
  if (plugin !== pkg.name && plugin !== pkg.statedName) {
    const message = `Claude Code keeps names like "${pkg.name}" for its maker${isPublished ? "" : `, so the plugin is "${plugin}"`}.`;
    draft.report("reserved-name", message, {
      file: pkg.folder || undefined,
      severity: isPublished ? "error" : "warning",
    });
  }
  const native = nativePartsOf(pkg, draft.target);
  if (isPublished) draft.copy(folder, pkg.licenses, pkg.folder);
  draft.plan.packages.push(pkg.name);
  const manifest = {
    name: plugin,
    version: pkg.version ?? metadata.version ?? "0.0.0",
    description: pkg.description ?? `Skills of ${pkg.name}`,
    author: pkg.author ?? metadata.author ?? { name: pkg.name },
    homepage: pkg.homepage && URL.canParse(pkg.homepage) ? pkg.homepage : undefined,
    repository: pkg.repository,
    license: pkg.license,
    keywords: pkg.keywords,
    ...native.listing?.fields,
    ...native.fields,
  };
  draft.file(child(folder, ".claude-plugin/plugin.json"), printJson(manifest), pkg.folder);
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
    ...Object.assign({}, ...outputs.map(({ pkg }) => nativePartsOf(pkg, draft.target).marketplace?.fields)),
    plugins: outputs.map(({ folder, pkg }) => ({
      name: pluginName(pkg.name),
      source: `./${folder}`,
      description: pkg.description,
      ...nativePartsOf(pkg, draft.target).marketplace?.entry,
    })),
  };
  draft.file(".claude-plugin/marketplace.json", printJson(marketplace), "");
}
