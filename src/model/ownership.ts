// The ownership manifest: which files and shared-file entries of an output skillc wrote, and for whom.

import { isRecord } from "../util/collections.ts";
import { fail } from "./diagnostic.ts";
import { requireKnownFormat } from "./format-version.ts";
import type { Entry } from "./plan.ts";

/** In format 1, one file holds the whole manifest. In format 2, each package also has a file of its own. */
export const WHOLE_FORMAT = 1;
export const SPLIT_FORMAT = 2;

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

/**
 * `beside` lists the shared files that may lie outside the output, such as `../.mcp.json`. A caller that opens none of
 * the paths may accept "any".
 */
export function parseManifest(text: string, file: string, beside: readonly string[] | "any"): Manifest {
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
    if (!(isInside(path) || beside === "any" || beside.includes(path)) || !isSharedFile(shared)) return damaged();
    manifest.shared.set(path, { undo: shared.undo, entries: shared.entries.map((entry) => ({ ...entry, path })) });
  }
  return manifest;
}

/** The owner that a manifest records for an installed file or entry: the package's name, a colon and the source file. */
export function ownerIn(name: string, owner: string): string {
  return `${name}:${owner}`;
}

/** The package that an install has put before an owner. Empty for what a build wrote. */
export function packageOf(owner: string): string {
  return owner.slice(0, Math.max(0, owner.indexOf(":")));
}
