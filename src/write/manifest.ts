// The ownership manifest: which files and shared-file entries of an output skillc wrote.

import { fail } from "../model/diagnostic.ts";
import { requireKnownFormat } from "../model/format-version.ts";
import { type Entry, MANIFEST_FILE, WORK_FOLDER } from "../model/plan.ts";
import { groupBy, isRecord, unique } from "../util/collections.ts";

/** In format 1, one file holds the whole manifest. In format 2, each package also has a file of its own. */
const WHOLE_FORMAT = 1;
const SPLIT_FORMAT = 2;

export interface OwnedFile {
  hash: string;
  owner: string;
  /** Both sides of a merge changed the file, so whatever content git left may be overwritten. This flag is never stored. */
  isMerged?: boolean;
}

/** What is needed to restore a shared file's original text. Each editor defines its own keys. */
export type Undo = Record<string, string | null>;

export interface SharedFile {
  entries: Entry[];
  undo: Undo;
  isMerged?: boolean;
}

export interface Manifest {
  files: Map<string, OwnedFile>;
  shared: Map<string, SharedFile>;
  /** Empty folders that were there before we wrote into them. They stay when our files go. */
  keptFolders: string[];
}

/** Holds the next manifest while changes are applied. If it exists at the start of a run, the last run was interrupted. */
export const JOURNAL = `${WORK_FOLDER}/journal.json`;

export function emptyManifest(): Manifest {
  return { files: new Map(), shared: new Map(), keptFolders: [] };
}

/** A manifest may come from a clone, so its paths are not trusted to stay inside the output. */
export function isInside(path: string): boolean {
  return !/^[/\\]|^\w:|(^|[/\\])\.\.?([/\\]|$)|^$/.test(path);
}

function isOwnedFile(value: unknown): value is OwnedFile {
  return isRecord(value) && /^[0-9a-f]{64}$/.test(String(value.hash)) && typeof value.owner === "string";
}

function isSharedFile(value: unknown): value is SharedFile {
  const isEntry = (entry: unknown): boolean =>
    isRecord(entry) &&
    typeof entry.owner === "string" &&
    (entry.kind === "text" ? typeof entry.value === "string" : Array.isArray(entry.at));
  return isRecord(value) && isRecord(value.undo) && Array.isArray(value.entries) && value.entries.every(isEntry);
}

/** `beside` lists the shared files that may lie outside the output, such as `../.mcp.json`. */
export function parseManifest(text: string, file: string, beside: readonly string[]): Manifest {
  const damaged = (): never => fail("invalid-manifest", "The ownership manifest is damaged.", { file });
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return damaged();
  }
  if (!isRecord(data) || typeof data.format !== "number") return damaged();
  requireKnownFormat(data, SPLIT_FORMAT, "The manifest", file);
  if (!isRecord(data.files) || !isRecord(data.shared) || !Array.isArray(data.keptFolders)) return damaged();
  const manifest: Manifest = { ...emptyManifest(), keptFolders: data.keptFolders.map(String) };
  for (const [path, owned] of Object.entries(data.files))
    manifest.files.set(
      path,
      isInside(path) && isOwnedFile(owned) ? { hash: owned.hash, owner: owned.owner } : damaged(),
    );
  for (const [path, shared] of Object.entries(data.shared)) {
    if (!(isInside(path) || beside.includes(path)) || !isSharedFile(shared)) return damaged();
    manifest.shared.set(path, { undo: shared.undo, entries: shared.entries.map((entry) => ({ ...entry, path })) });
  }
  return manifest;
}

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
