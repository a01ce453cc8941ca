// Works out what skillc owns in an output: the stored manifest, plus what an interrupted run wrote.
import { join } from "node:path";
import { readIfPresent } from "../files/system.ts";
import { probe } from "../model/diagnostic.ts";
import { unique } from "../util/collections.ts";
import type { OutputRoot } from "./bounds.ts";
import { JOURNAL, type Manifest, parseManifest } from "./manifest.ts";
import { hasHash, Output } from "./output.ts";
import { readRecords, storedManifest } from "./records.ts";
import { holdsExactly } from "./shared.ts";

/** Adds to the manifest each file and entry of the journal that reached the disk. */
function recover(manifest: Manifest, journal: Manifest, output: Output): Manifest {
  for (const [path, owned] of journal.files) {
    const stats = manifest.files.get(path)?.hash === owned.hash ? undefined : output.file(path);
    if (stats && hasHash(output.absolute(path), stats, [owned.hash])) manifest.files.set(path, owned);
  }
  for (const [path, next] of journal.shared) {
    const file = output.absolute(path);
    if (probe(() => holdsExactly(readIfPresent(file), next.entries, manifest.shared.get(path)?.entries ?? [], file)))
      manifest.shared.set(path, next);
  }
  return { ...manifest, keptFolders: unique([...manifest.keptFolders, ...journal.keptFolders]) };
}

export function currentManifest(
  outputRoot: OutputRoot,
  records = readRecords(outputRoot.root),
  output = new Output(outputRoot),
): Manifest {
  const { root, beside = [] } = outputRoot;
  const stored = storedManifest(root, records, beside);
  return records.journal === undefined
    ? stored
    : recover(stored, parseManifest(records.journal, join(root, JOURNAL), beside), output);
}

/** The owner of each file and entry. */
export function ownersIn({ files, shared }: Manifest): string[] {
  return [...files.values(), ...[...shared.values()].flatMap(({ entries }) => entries)].map(({ owner }) => owner);
}
