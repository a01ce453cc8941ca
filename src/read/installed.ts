// What skillc has installed into a client's folder. It belongs to other packages, so it is no part of that folder as a source.
import { join } from "node:path";
import type { Node, SourceTree } from "../files/tree.ts";
import { packageOf, parseManifest } from "../model/ownership.ts";
import { type Entry, MANIFEST_NAME } from "../model/plan.ts";
import { sidesOf } from "./conflicts.ts";

export interface Installed {
  /** From the client's folder. */
  files: Set<string>;
  /** Entries in settings files. */
  entries: Entry[];
}

/** By the folder's path, for each reading of a source. */
const known = new WeakMap<SourceTree, Map<string, Installed>>();

function isInstalled({ owner }: { owner: string }): boolean {
  return packageOf(owner) !== "";
}

function readInstalled({ files }: SourceTree, folder: Node): Installed {
  const manifests = files
    .list(folder.real)
    .filter((entry) => entry.isFile() && MANIFEST_NAME.test(entry.name))
    .flatMap(({ name }) =>
      sidesOf(files.read(join(folder.real, name)).toString()).map((text) =>
        parseManifest(text, `${folder.name}/${name}`, "any"),
      ),
    );
  const owned = manifests.flatMap((manifest) => [...manifest.files]);
  const shared = manifests.flatMap((manifest) => [...manifest.shared.values()]);
  return {
    files: new Set(owned.flatMap(([path, file]) => (isInstalled(file) ? path : []))),
    entries: shared.flatMap(({ entries }) => entries.filter(isInstalled)),
  };
}

export function installedIn(tree: SourceTree, folder: Node): Installed {
  const byFolder = known.get(tree) ?? new Map<string, Installed>();
  const installed = byFolder.get(folder.path) ?? readInstalled(tree, folder);
  known.set(tree, byFolder.set(folder.path, installed));
  return installed;
}
