// Finds the packages of a source.

import type { Node } from "../files/tree.ts";
import type { Metadata } from "../model/package.ts";
import { isRecord } from "../util/collections.ts";
import { parentOf } from "../util/paths.ts";
import { hasConfig } from "./config.ts";
import { findSkills, skillFileIn } from "./discover.ts";
import { listedPackages } from "./entries.ts";
import { metadataOf, readManifest } from "./manifests.ts";
import { findNestedPackages, hasComponents } from "./nested.ts";
import type { PackageLocation, Reader, Reading } from "./reader.ts";
import { isSampleFolder } from "./samples.ts";

export function hasManifest({ tree, readers }: Reading, folder: Node): boolean {
  return readers.some((reader) => reader.findManifest(tree, folder.path));
}

function looksLikePackage(reading: Reading, folder: Node): boolean {
  return (
    folder.isFolder &&
    reading.tree.list(folder).length > 0 &&
    (hasManifest(reading, folder) || hasComponents(reading, folder))
  );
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
  marketplaceFile?: string;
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
    const listed = listedPackages(reading, manifest, reader);
    // A marketplace whose entries are all elsewhere does not hide the package that lies beside it.
    const locations = listed.length === 0 && looksLikePackage(reading, tree.root) ? [{ folder: tree.root }] : listed;
    return { locations, marketplace: metadataOf({ ...manifest, data }), marketplaceFile: manifest.file };
  }
  return undefined;
}

/** Whether the root has skills of its own, outside its packages, its fixtures and its examples. */
function hasSkillsBeside({ tree }: Reading, packages: Node[]): boolean {
  const skipped = new Set(packages.map(({ path }) => path));
  return findSkills({ tree, home: tree.root, skipped, diagnostics: [], broken: [] }, tree.root).some(
    ({ file, folder = file }) => !isSampleFolder(parentOf(folder.path)),
  );
}

export function findPackages(reading: Reading): FoundPackages {
  const { tree } = reading;
  const listed = findListed(reading);
  if (listed) return listed;
  const client = clientOfRoot(reading);
  if (client || skillFileIn(tree, tree.root)) return { locations: [{ folder: tree.root, client }] };
  const plugins = tree.find("plugins");
  const usual = plugins?.isFolder ? tree.list(plugins).filter((node) => looksLikePackage(reading, node)) : [];
  const isPackageItself = looksLikePackage(reading, tree.root);
  const single = usual.length === 0 && !isPackageItself ? tree.find("plugin") : undefined;
  if (single && looksLikePackage(reading, single)) return { locations: [{ folder: single }] };
  const nested = hasManifest(reading, tree.root) ? [] : findNestedPackages(reading, usual);
  const folders = [...usual, ...nested];
  const hasOwn = folders.length === 0 || isPackageItself || hasSkillsBeside(reading, folders);
  const own = hasOwn ? [{ folder: tree.root, isMain: usual.length === 0 }] : [];
  return { locations: [...own, ...folders.map((folder) => ({ folder }))] };
}
