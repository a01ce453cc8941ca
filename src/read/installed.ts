// What skillc has installed into a client's folder. It belongs to other packages, so it is no part of that folder as a source.
import { join } from "node:path";
import type { Node, SourceTree } from "../files/tree.ts";
import { MANIFEST_NAME } from "../model/plan.ts";
import { isRecord } from "../util/collections.ts";
import { parseJson } from "./json.ts";

export interface Installed {
  /** From the client's folder. */
  files: Set<string>;
  /** Entries in settings files. */
  entries: { at?: string[]; value?: unknown }[];
}

/** An install puts its package's name before each owner, and a build does not. */
function isInstalled(record: unknown): boolean {
  return isRecord(record) && /^[a-z0-9-]+:/.test(String(record.owner));
}

export function installedIn({ files }: SourceTree, folder: Node): Installed {
  const manifests = files
    .list(folder.real)
    .filter((entry) => entry.isFile() && MANIFEST_NAME.test(entry.name))
    .map(({ name }) =>
      parseJson(files.read(join(folder.real, name)).toString(), `${folder.name}/${name}`, "invalid-manifest"),
    );
  const rowsOf = (key: string): [string, unknown][] =>
    manifests.flatMap((manifest) =>
      isRecord(manifest) && isRecord(manifest[key]) ? Object.entries(manifest[key]) : [],
    );
  return {
    files: new Set(rowsOf("files").flatMap(([path, record]) => (isInstalled(record) ? path : []))),
    entries: rowsOf("shared").flatMap(([, file]) =>
      isRecord(file) && Array.isArray(file.entries) ? file.entries.filter(isInstalled) : [],
    ),
  };
}
