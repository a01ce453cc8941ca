// Finds the packages of a source.

import type { Node, SourceTree } from "../files/tree.ts";
import { diagnostic, fail } from "../model/diagnostic.ts";
import type { Metadata } from "../model/package.ts";
import { isRecord } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { findSkills, skillFileIn } from "./discover.ts";
import {
  follow,
  MARKETPLACE_MANIFEST,
  type Manifest,
  metadataOf,
  PLUGIN_MANIFESTS,
  readManifest,
} from "./manifests.ts";
import type { PackagePlace, Reading } from "./plugin.ts";

const PLUGIN_SIGNS = [...PLUGIN_MANIFESTS, "skills", "commands", "agents", "hooks/hooks.json", ".mcp.json"];

function looksLikePlugin(tree: SourceTree, folder: Node): boolean {
  return (
    folder.isFolder && tree.list(folder).length > 0 && PLUGIN_SIGNS.some((sign) => tree.find(child(folder.path, sign)))
  );
}

function listedPlaces({ tree, diagnostics }: Reading, { file, data }: Manifest): PackagePlace[] {
  if (!Array.isArray(data.plugins)) fail("invalid-config", "plugins: expected a list.", { file });
  const base = isRecord(data.metadata) && typeof data.metadata.pluginRoot === "string" ? data.metadata.pluginRoot : ".";
  return data.plugins.flatMap((entry: unknown, index) => {
    if (!isRecord(entry) || !entry.source)
      fail("invalid-config", `plugins.${index}: expected an object with a source.`, { file });
    const { source } = entry;
    const path = isRecord(source) && source.source === "local" ? source.path : source;
    if (typeof path !== "string" || /^(\w+:\/\/|git@)/.test(path)) {
      diagnostics.push(
        diagnostic("entry-skipped", `The entry "${String(entry.name)}" is remote, and is skipped.`, { file }),
      );
      return [];
    }
    const folder = follow(tree, "", path.startsWith(".") ? path : `${base}/${path}`, file, diagnostics);
    return folder?.isFolder ? { folder, entry: { file, data: entry } } : [];
  });
}

/** The packages, and the marketplace's own metadata if there is one. */
export function findPackages(reading: Reading): { places: PackagePlace[]; marketplace?: Partial<Metadata> } {
  const { tree } = reading;
  const manifest = readManifest(tree, "", [MARKETPLACE_MANIFEST]);
  if (manifest) {
    const { metadata, owner, ...rest } = manifest.data;
    const data = { ...(isRecord(metadata) ? metadata : {}), ...rest, author: owner };
    return { places: listedPlaces(reading, manifest), marketplace: metadataOf({ ...manifest, data }) };
  }
  if (skillFileIn(tree, tree.root)) return { places: [{ folder: tree.root }] };
  const plugins = tree.find("plugins");
  const folders = plugins?.isFolder ? tree.list(plugins).filter((node) => looksLikePlugin(tree, node)) : [];
  const isPluginItself = looksLikePlugin(tree, tree.root);
  if (folders.length > 0) {
    const search = {
      tree,
      home: tree.root,
      skipped: new Set(folders.map(({ path }) => path)),
      diagnostics: [],
      broken: [],
    };
    const hasOwn = isPluginItself || findSkills(search, tree.root).some(({ folder }) => folder);
    return { places: [...(hasOwn ? [tree.root] : []), ...folders].map((folder) => ({ folder })) };
  }
  const nested = tree.find("plugin");
  return { places: [{ folder: nested && !isPluginItself && looksLikePlugin(tree, nested) ? nested : tree.root }] };
}
