// The entries of a marketplace, and the folder that each one names.
import type { Node } from "../files/tree.ts";
import { diagnostic, fail, probe } from "../model/diagnostic.ts";
import { isRecord, valueAt } from "../util/collections.ts";
import { readConfig } from "./config.ts";
import { follow, type Manifest, readManifest } from "./manifests.ts";
import type { PackageLocation, Reader, Reading } from "./reader.ts";

/** The path that an entry's source names, unless it is remote. */
function localPathOf(source: unknown): string | undefined {
  const isRelativeUrl = isRecord(source) && source.source === "url" && /^\.(\/|$)/.test(String(source.url));
  const path = isRelativeUrl ? source.url : isRecord(source) && source.source === "local" ? source.path : source;
  return typeof path === "string" && !/^(\w+:\/\/|git@)/.test(path) ? path : undefined;
}

/** A repository's address as `host/owner/name`, however it is spelled. A bare `owner/name` is on GitHub. */
function repositoryOf(value: unknown): string | undefined {
  const address = isRecord(value) ? (value.repo ?? value.url) : value;
  if (typeof address !== "string") return undefined;
  const bare = address
    .toLowerCase()
    .replace(/^([\w+]+:\/\/|github:)?([^@/]*@)?(www\.)?/, "")
    .replace(/(\.git)?\/?((\/-)?\/tree\/.*|#.*)?$/, "")
    .replace(":", "/");
  return /^[\w-]+\/[^/]+$/.test(bare) ? `github.com/${bare}` : bare;
}

/** What the manifests in a folder say, in any format. One that does not parse is reported where its package is read. */
export function manifestsIn({ tree, readers }: Reading, folder: Node): Manifest[] {
  return readers
    .flatMap((reader) => reader.findManifest(tree, folder.path) ?? [])
    .flatMap((file) => probe(() => readManifest(tree, file)) ?? []);
}

/**
 * The folder that a remote entry names, if the repository is this source. The source shows that by stating the address
 * as its own, or by having the entry's plugin at that place. Git's remotes do not count, as they differ between clones.
 */
function ownFolderOf(reading: Reading, { name, source }: Manifest["data"], marketplace: Manifest): Node | undefined {
  const { tree } = reading;
  const address = repositoryOf(source);
  const folder = address ? follow(tree, "", String(valueAt(source, ["path"]) ?? "."), "", []) : undefined;
  if (!folder?.isFolder) return undefined;
  const inFolder = manifestsIn(reading, folder).map(({ data }) => data);
  const stated = [
    ...inFolder,
    ...manifestsIn(reading, tree.root).map(({ data }) => data),
    marketplace.data,
    marketplace.data.metadata,
    readConfig(tree, ""),
    probe(() => readManifest(tree, "package.json"))?.data,
  ].flatMap((data) => [valueAt(data, ["repository"]), valueAt(data, ["homepage"])]);
  const isOwn = stated.some((own) => repositoryOf(own) === address) || inFolder.some((data) => data.name === name);
  return isOwn ? folder : undefined;
}

function folderOf(reading: Reading, entry: Manifest["data"], marketplace: Manifest): Node | undefined {
  const { tree, diagnostics } = reading;
  const { file, data } = marketplace;
  const path = localPathOf(entry.source);
  if (path !== undefined) {
    const base = valueAt(data, ["metadata", "pluginRoot"]);
    const whole = path.startsWith(".") || typeof base !== "string" ? path : `${base}/${path}`;
    return follow(tree, "", whole, file, diagnostics);
  }
  const own = ownFolderOf(reading, entry, marketplace);
  if (!own)
    diagnostics.push(
      diagnostic("entry-skipped", `The entry "${String(entry.name)}" is remote, and is skipped.`, { file }),
    );
  return own;
}

export function listedPackages(reading: Reading, marketplace: Manifest, listedBy: Reader): PackageLocation[] {
  const { file, data } = marketplace;
  if (!Array.isArray(data.plugins)) fail("invalid-config", "plugins: expected a list.", { file });
  return data.plugins.flatMap((entry: unknown, index) => {
    if (!isRecord(entry) || !entry.source) {
      const message = `plugins.${index}: expected an object with a source. The entry is left out.`;
      reading.diagnostics.push(diagnostic("invalid-config", message, { file, severity: "warning" }));
      return [];
    }
    const folder = folderOf(reading, entry, marketplace);
    return folder?.isFolder ? { folder, listedBy, marketplace, entry: { file, data: entry } } : [];
  });
}
