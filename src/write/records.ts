// The files that store an output's manifest and journal.
import { lstatSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readIfPresent, statIfPresent } from "../files/system.ts";
import { MANIFEST_FILE, MANIFEST_NAME, WORK_FOLDER } from "../model/plan.ts";
import { sidesOf } from "../read/conflicts.ts";
import { stampOf } from "../util/stamp.ts";
import { JOURNAL, joinManifests, type Manifest, parseManifest } from "./manifest.ts";

export interface Records {
  /** The text of each manifest file, by name. */
  stored: Map<string, string>;
  journal?: string;
  stamp: string;
}

/** The main manifest comes first, so that a package's own manifest overrides it. */
function manifestNames(root: string): string[] {
  const names = namesIn(root).filter((name) => MANIFEST_NAME.test(name));
  return [...names.filter((name) => name === MANIFEST_FILE), ...names.filter((name) => name !== MANIFEST_FILE).sort()];
}

/** The stamps of the manifest files. It changes whenever one is rewritten, even with the same text. */
export function manifestStamp(root: string): string {
  return manifestNames(root)
    .map((name) => stampOf(statIfPresent(join(root, name))))
    .join();
}

export function readRecords(root: string): Records {
  const stamp = manifestStamp(root);
  const isReal = (path: string): boolean =>
    lstatSync(join(root, path), { throwIfNoEntry: false })?.isSymbolicLink() === false;
  // Git may have converted the line ends. Links are ignored, as skillc never stores a manifest as a link.
  const read = (path: string): string | undefined =>
    isReal(path) ? readIfPresent(join(root, path))?.replaceAll("\r\n", "\n") : undefined;
  const stored = new Map<string, string>();
  for (const name of manifestNames(root)) {
    const text = read(name);
    if (text !== undefined) stored.set(name, text);
  }
  const hasJournal = statIfPresent(join(root, JOURNAL)) && isReal(WORK_FOLDER);
  return { stamp, stored, journal: hasJournal ? read(JOURNAL) : undefined };
}

/** Parses and joins the manifest files. If one has conflict markers, the entries of both sides are included. */
export function storedManifest(root: string, { stored }: Records, beside: readonly string[]): Manifest {
  const parts = [...stored].map(([name, text]) =>
    joinManifests(
      sidesOf(text).map((side) => parseManifest(side, join(root, name), beside)),
      true,
    ),
  );
  return joinManifests(parts);
}

export function isStoredAs({ stored }: Records, texts: Map<string, string>): boolean {
  return stored.size === texts.size && [...texts].every(([name, text]) => stored.get(name) === text);
}
