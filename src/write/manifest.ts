// The record of what in an output is ours.
import { join } from "node:path";
import { isRecord } from "../model/collections.ts";
import { fail } from "../model/diagnostic.ts";
import { type Entry, MANIFEST_FILE, WORK_FOLDER } from "../model/plan.ts";
import { readIfPresent, statIfPresent } from "../read/disk.ts";

const FORMAT = 1;

export interface OwnedFile {
  hash: string;
  owner: string;
}

/** What it takes to give a shared file back as it was. The keys are the editors' own. */
export type Undo = Record<string, string | null>;

export interface SharedFile {
  entries: Entry[];
  undo: Undo;
}

export interface Manifest {
  files: Map<string, OwnedFile>;
  shared: Map<string, SharedFile>;
  /** Empty folders that were there before we wrote into them. They stay when our files go. */
  keptFolders: string[];
}

/** The manifest that a commit is working towards. If it is there at the start of a run, that commit was cut short. */
export const JOURNAL = `${WORK_FOLDER}/journal.json`;

export function emptyManifest(): Manifest {
  return { files: new Map(), shared: new Map(), keptFolders: [] };
}

/** A manifest may come from a clone, so its paths are not trusted to stay inside the output. */
function isInside(path: string): boolean {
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

export function parseManifest(text: string, file: string): Manifest {
  const damaged = (): never => fail("invalid-manifest", "The ownership manifest is damaged.", { file });
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    return damaged();
  }
  if (!isRecord(data) || typeof data.format !== "number") return damaged();
  if (data.format > FORMAT)
    fail("newer-format", `The manifest has format ${data.format}, and this release reads up to ${FORMAT}.`, { file });
  if (!isRecord(data.files) || !isRecord(data.shared) || !Array.isArray(data.keptFolders)) return damaged();
  const manifest: Manifest = { ...emptyManifest(), keptFolders: data.keptFolders.map(String) };
  for (const [path, owned] of Object.entries(data.files))
    manifest.files.set(path, isInside(path) && isOwnedFile(owned) ? owned : damaged());
  for (const [path, shared] of Object.entries(data.shared)) {
    // A shared file may lie beside the output, as a project's server list does.
    if (!isInside(path.replace(/^\.\.\//, "")) || !isSharedFile(shared)) return damaged();
    manifest.shared.set(path, { undo: shared.undo, entries: shared.entries.map((entry) => ({ ...entry, path })) });
  }
  return manifest;
}

/** One line a file, sorted, so that a committed manifest gives small diffs. */
export function printManifest({ files, shared, keptFolders }: Manifest): string {
  const table = <T>(map: Map<string, T>, print: (value: T) => string): string =>
    [...map.keys()]
      .sort()
      .map((path) => `\n    ${JSON.stringify(path)}: ${print(map.get(path) as T)}`)
      .join(",");
  const sharedRows = table(shared, ({ entries, undo }) =>
    JSON.stringify({ entries: entries.map(({ path, ...entry }) => entry), undo }),
  );
  return `{\n  "format": ${FORMAT},\n  "files": {${table(files, ({ hash, owner }) => `{"hash":"${hash}","owner":${JSON.stringify(owner)}}`)}\n  },\n  "shared": {${sharedRows}\n  },\n  "keptFolders": ${JSON.stringify(keptFolders)}\n}\n`;
}

/** Changes with every commit, even one that ends in the same text. */
export function stampOf(root: string): string {
  const stats = statIfPresent(join(root, MANIFEST_FILE));
  return `${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

/** The stored manifest and journal, as text. */
export function readRecords(root: string): { manifest?: string; journal?: string; stamp: string } {
  // Git may have changed their line ends.
  const read = (path: string): string | undefined => readIfPresent(join(root, path))?.replaceAll("\r\n", "\n");
  return { stamp: stampOf(root), manifest: read(MANIFEST_FILE), journal: read(JOURNAL) };
}
