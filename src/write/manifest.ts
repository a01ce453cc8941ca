// Prints, splits and joins ownership manifests.

import { emptyManifest, type Manifest, SPLIT_FORMAT, type Undo, WHOLE_FORMAT } from "../model/ownership.ts";
import { type Entry, MANIFEST_FILE, WORK_FOLDER } from "../model/plan.ts";
import { groupBy, unique } from "../util/collections.ts";

export * from "../model/ownership.ts";

/** Holds the next manifest while changes are applied. If it exists at the start of a run, the last run was interrupted. */
export const JOURNAL = `${WORK_FOLDER}/journal.json`;

/** One line a file, sorted, so that a committed manifest gives small diffs. */
export function printManifest({ files, shared, keptFolders }: Manifest, format = WHOLE_FORMAT): string {
  const table = <T>(map: Map<string, T>, print: (value: T) => string): string =>
    [...map.keys()]
      .sort()
      .map((path) => `\n    ${JSON.stringify(path)}: ${print(map.get(path) as T)}`)
      .join(",");
  const sharedRows = table(shared, ({ entries, undo }) =>
    JSON.stringify({ entries: entries.map(({ path, ...entry }) => entry), undo }),
  );
  return `{\n  "format": ${format},\n  "files": {${table(files, ({ hash, owner }) => `{"hash":"${hash}","owner":${JSON.stringify(owner)}}`)}\n  },\n  "shared": {${sharedRows}\n  },\n  "keptFolders": ${JSON.stringify(keptFolders)}\n}\n`;
}

/** The undo records that concern these entries. The key of a record for an object, list or table is its path as JSON. */
function undoFor(entries: Entry[], undo: Undo): Undo {
  const paths = entries.flatMap((entry) =>
    "at" in entry ? [...entry.at, ""].map((_, end) => JSON.stringify(entry.at.slice(0, end))) : [],
  );
  const needed = Object.keys(undo).filter((key) => !key.startsWith("[") || paths.includes(key));
  return Object.fromEntries(needed.sort().map((key) => [key, undo[key] ?? null]));
}

/** One manifest for each package. */
export function splitManifest(
  { files, shared }: Manifest,
  packageOf: (owner: string) => string,
): Map<string, Manifest> {
  const parts = new Map<string, Manifest>();
  const partOf = (name: string): Manifest =>
    parts.get(name) ?? (parts.set(name, emptyManifest()).get(name) as Manifest);
  for (const [path, owned] of files) partOf(packageOf(owned.owner)).files.set(path, owned);
  for (const [path, { entries, undo }] of shared) {
    for (const [name, own] of groupBy(entries, ({ owner }) => packageOf(owner)))
      partOf(name).shared.set(path, { entries: own, undo: undoFor(own, undo) });
  }
  return parts;
}

/** Joins the manifests of several packages, or with `isMerge` the two sides of one. */
export function joinManifests(parts: Manifest[], isMerge = false): Manifest {
  if (parts.length === 1) return parts[0] as Manifest;
  const all = { ...emptyManifest(), keptFolders: unique(parts.flatMap(({ keptFolders }) => keptFolders)) };
  for (const { files, shared } of parts) {
    for (const [path, owned] of files) {
      const differs = (all.files.get(path) ?? owned).hash !== owned.hash;
      all.files.set(path, isMerge && differs ? { ...owned, isMerged: true } : owned);
    }
    for (const [path, { entries, undo, isMerged }] of shared) {
      const other = all.shared.get(path);
      const known = new Set(other?.entries.map((entry) => JSON.stringify(entry)));
      const added = entries.filter((entry) => !known.has(JSON.stringify(entry)));
      all.shared.set(path, {
        entries: [...(other?.entries ?? []), ...added],
        undo: { ...undo, ...other?.undo },
        isMerged: isMerged || other?.isMerged || (isMerge && other !== undefined && added.length > 0),
      });
    }
  }
  return all;
}

/** The files that store a manifest, by name. With `packageOf`, two branches that each add a package merge cleanly. */
export function printRecords(manifest: Manifest, packageOf?: (owner: string) => string): Map<string, string> {
  if (manifest.files.size + manifest.shared.size === 0) return new Map();
  if (!packageOf) return new Map([[MANIFEST_FILE, printManifest(manifest)]]);
  const parts = [...splitManifest(manifest, packageOf)].map(([name, part]): [string, string] => [
    MANIFEST_FILE.replace(/json$/, `${name.replace(/[^a-z0-9-]/g, "-") || "-"}.json`),
    printManifest(part, SPLIT_FORMAT),
  ]);
  return new Map([
    ...parts,
    [MANIFEST_FILE, printManifest({ ...emptyManifest(), keptFolders: manifest.keptFolders }, SPLIT_FORMAT)],
  ]);
}
