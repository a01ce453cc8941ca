// Finds the plugins that a client would install from a folder, by its manifests alone.
import { join, posix } from "node:path";
import { readIfPresent } from "../../files/system.ts";
import { type Settings, tableOf } from "../../launch/user-files.ts";
import { probe } from "../../model/diagnostic.ts";
import type { OwnFormat, PluginInCopy } from "../../model/offers.ts";
import type { Package } from "../../model/package.ts";
import { parseJson } from "../../read/json.ts";
import { listAt, unique, valueAt } from "../../util/collections.ts";
import { idOf } from "../../util/ids.ts";
import { child } from "../../util/paths.ts";
import { realPathWithin } from "./inert-copy.ts";

type BuiltPackage = Pick<Package, "name" | "folder">;

export interface FoundPlugins {
  plugins: PluginInCopy[];
  /** The names of the entries that are not in the folder. They are never fetched. */
  remote: string[];
}

function readManifest(root: string, path: string): Settings | undefined {
  if (realPathWithin(root, path) === undefined) return undefined;
  return tableOf(probe(() => parseJson(readIfPresent(join(root, path)) ?? "", path)));
}

function nameIn(root: string, folder: string, { manifest }: OwnFormat): string | undefined {
  const name = readManifest(root, child(folder, manifest))?.name;
  return typeof name === "string" ? name : undefined;
}

function folderOfEntry(
  root: string,
  { name, source }: Settings,
  base: string,
  format: OwnFormat,
  built: BuiltPackage[],
): string | undefined {
  const { source: kind, path = ".", url } = tableOf(source);
  if (typeof source === "string")
    return realPathWithin(root, source.startsWith(".") ? source : posix.join(base, source));
  const folder = realPathWithin(root, String(path));
  if (folder === undefined || kind === "local") return folder;
  // An entry may name its own repository by an address. The plugin of that name is then here already.
  const isHere =
    /^\.\/?$/.test(String(url)) ||
    nameIn(root, folder, format) === name ||
    built.some((pkg) => pkg.folder === folder && pkg.name === idOf(String(name)));
  return isHere ? folder : undefined;
}

/**
 * The entries of the client's marketplace. Without one, the folders that have its manifest: the root, or those of the
 * packages that skillc found. Undefined if there is neither.
 */
export function findPlugins(root: string, format: OwnFormat, built: BuiltPackage[]): FoundPlugins | undefined {
  const marketplace = format.marketplace === undefined ? undefined : readManifest(root, format.marketplace);
  if (!marketplace) {
    const plugins = unique(["", ...built.map(({ folder }) => folder)])
      .filter((folder) => readManifest(root, child(folder, format.manifest)))
      .map((folder) => ({ folder, name: nameIn(root, folder, format) }));
    return plugins.length > 0 ? { plugins, remote: [] } : undefined;
  }
  const base = String(valueAt(marketplace, ["metadata", "pluginRoot"]) ?? ".");
  const found: FoundPlugins = { plugins: [], remote: [] };
  for (const entry of listAt(marketplace, "plugins").map(tableOf)) {
    const folder = folderOfEntry(root, entry, base, format, built);
    if (folder === undefined) found.remote.push(String(entry.name));
    else found.plugins.push({ folder, entry, name: nameIn(root, folder, format) ?? String(entry.name) });
  }
  return found;
}
