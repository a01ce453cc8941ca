// Finds the packages of a source.

import type { Node } from "../files/tree.ts";
import { diagnostic, fail } from "../model/diagnostic.ts";
import type { Metadata } from "../model/package.ts";
import { isRecord } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { hasConfig } from "./config.ts";
import { findSkills, skillFileIn } from "./discover.ts";
import { follow, type Manifest, metadataOf, readManifest } from "./manifests.ts";
import type { PackageLocation, Reader, Reading } from "./reader.ts";

export function hasManifest({ tree, readers }: Reading, folder: Node): boolean {
  return readers.some((reader) => reader.findManifest(tree, folder.path));
}

function looksLikePackage(reading: Reading, folder: Node): boolean {
  const { tree, readers } = reading;
  return (
    folder.isFolder &&
    tree.list(folder).length > 0 &&
    (hasManifest(reading, folder) || readers[0].packageSigns.some((sign) => tree.find(child(folder.path, sign))))
  );
}

/** The path that an entry's source names, unless it is remote. */
function localPathOf(source: unknown): string | undefined {
  const isRelativeUrl = isRecord(source) && source.source === "url" && /^\.(\/|$)/.test(String(source.url));
  const path = isRelativeUrl ? source.url : isRecord(source) && source.source === "local" ? source.path : source;
  return typeof path === "string" && !/^(\w+:\/\/|git@)/.test(path) ? path : undefined;
}

function listedPackages({ tree, diagnostics }: Reading, { file, data }: Manifest, listedBy: Reader): PackageLocation[] {
  if (!Array.isArray(data.plugins)) fail("invalid-config", "plugins: expected a list.", { file });
  const base = isRecord(data.metadata) && typeof data.metadata.pluginRoot === "string" ? data.metadata.pluginRoot : ".";
  return data.plugins.flatMap((entry: unknown, index) => {
    if (!isRecord(entry) || !entry.source)
      fail("invalid-config", `plugins.${index}: expected an object with a source.`, { file });
    const path = localPathOf(entry.source);
    if (path === undefined) {
      diagnostics.push(
        diagnostic("entry-skipped", `The entry "${String(entry.name)}" is remote, and is skipped.`, { file }),
      );
      return [];
    }
    const folder = follow(tree, "", path.startsWith(".") ? path : `${base}/${path}`, file, diagnostics);
    return folder?.isFolder ? { folder, listedBy, entry: { file, data: entry } } : [];
  });
}

/** The reader whose client has the source's root as its own folder. */
function clientOfRoot(reading: Reading): Reader | undefined {
  const { tree, readers } = reading;
  if (hasManifest(reading, tree.root) || skillFileIn(tree, tree.root)) return undefined;
  return (
    readers.find(({ clientFolder }) => clientFolder.name === tree.root.name) ??
    (hasConfig(tree, "") ? undefined : readers.find(({ clientFolder }) => clientFolder.isHome?.(tree)))
  );
}

export interface FoundPackages {
  locations: PackageLocation[];
  /** The marketplace's own metadata, if there is one. */
  marketplace?: Partial<Metadata>;
}

function findListed(reading: Reading): FoundPackages | undefined {
  const { tree, readers } = reading;
  // A package at the root leads the marketplace of a format that it outranks.
  const rootRank = readers.find((reader) => reader.findManifest(tree, ""))?.rank ?? Number.POSITIVE_INFINITY;
  for (const reader of readers.filter(({ rank }) => rank <= rootRank)) {
    const manifest = reader.marketplace === undefined ? undefined : readManifest(tree, reader.marketplace);
    if (!manifest) continue;
    const { metadata, owner, ...rest } = manifest.data;
    const data = { ...(isRecord(metadata) ? metadata : {}), ...rest, author: owner };
    return { locations: listedPackages(reading, manifest, reader), marketplace: metadataOf({ ...manifest, data }) };
  }
  return undefined;
}

export function findPackages(reading: Reading): FoundPackages {
  const { tree } = reading;
  const listed = findListed(reading);
  if (listed) return listed;
  const client = clientOfRoot(reading);
  if (client || skillFileIn(tree, tree.root)) return { locations: [{ folder: tree.root, client }] };
  const plugins = tree.find("plugins");
  const folders = plugins?.isFolder ? tree.list(plugins).filter((node) => looksLikePackage(reading, node)) : [];
  const isPackageItself = looksLikePackage(reading, tree.root);
  if (folders.length > 0) {
    const skipped = new Set(folders.map(({ path }) => path));
    const search = { tree, home: tree.root, skipped, diagnostics: [], broken: [] };
    const hasOwn = isPackageItself || findSkills(search, tree.root).some(({ folder }) => folder);
    return { locations: [...(hasOwn ? [tree.root] : []), ...folders].map((folder) => ({ folder })) };
  }
  const nested = tree.find("plugin");
  const isNested = nested && !isPackageItself && looksLikePackage(reading, nested);
  return { locations: [{ folder: isNested ? nested : tree.root }] };
}
