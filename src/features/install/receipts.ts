// A receipt is the lock file's record of what a package wrote. It shows what skillc owns when the manifest is missing
// or stale, as happens after a pull if git ignores the client folders.

import { readIfPresent } from "../../files/system.ts";
import { fail, probe } from "../../model/diagnostic.ts";
import type { Entry, Plan } from "../../model/plan.ts";
import { sidesOf } from "../../read/conflicts.ts";
import { parseJson } from "../../read/json.ts";
import { canonical, defined, valueAt } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";
import { cleanText } from "../../util/text.ts";
import { hashOf } from "../../write/changes.ts";
import { emptyManifest, isInside, type Manifest } from "../../write/manifest.ts";
import { hasHash, type Output } from "../../write/output.ts";
import { ownersIn } from "../../write/recover.ts";
import { parseToml } from "../../write/toml.ts";
import { DAMAGED_LOCK_HINT, type Fingerprint, type Receipt } from "./lockfile.ts";
import { ownerIn, packageOf } from "./scope.ts";

function fingerprintOf(entry: Entry): Fingerprint {
  const text = entry.kind === "text" ? cleanText(entry.value) : canonical(entry.value);
  return defined({
    kind: entry.kind,
    at: "at" in entry ? entry.at : undefined,
    hash: sha256(text),
    length: text.length,
  });
}

/** The receipt for one package's part of a manifest. */
export function receiptOf({ files, shared }: Manifest = emptyManifest()): Receipt {
  const sorted = <T, U>(map: Map<string, T>, print: (value: T) => U): Record<string, U> =>
    Object.fromEntries([...map.keys()].sort().map((path) => [path, print(map.get(path) as T)]));
  return {
    files: sorted(files, ({ hash }) => hash),
    shared: sorted(shared, ({ entries, undo }) => ({ entries: entries.map(fingerprintOf), undo })),
  };
}

/**
 * The receipt for a recompiled plan, as a lock file of format 1 has none. Its undo records make an uninstall remove
 * each container or file that it leaves empty.
 */
export function receiptOfPlan({ files, entries }: Plan): Receipt {
  const manifest = emptyManifest();
  for (const file of files) manifest.files.set(file.path, { hash: hashOf(file), owner: "" });
  for (const entry of entries) {
    const shared = manifest.shared.get(entry.path) ?? { entries: [], undo: { file: null, lead: "\n" } };
    const at = "at" in entry ? entry.at : [];
    for (const end of at.keys()) shared.undo[JSON.stringify(at.slice(0, end + 1))] = null;
    shared.entries.push(entry);
    manifest.shared.set(entry.path, shared);
  }
  return receiptOf(manifest);
}

/** The values in a file that could match a fingerprint. */
function candidatesIn(text: string, file: string, { kind, at = [], length }: Fingerprint): unknown[] {
  if (kind === "text") return [...text.matchAll(/\n\n/g)].map(({ index }) => text.slice(index + 2, index + 2 + length));
  // A file that does not parse is reported by the writer.
  const value = valueAt(
    probe(() => (file.endsWith(".toml") ? parseToml(text, file) : parseJson(text, file))),
    at,
  );
  return kind === "item" && Array.isArray(value) ? value : value === undefined ? [] : [value];
}

/**
 * Adds to a manifest each file and entry of the receipt that is unchanged on disk. If this run changes the package and
 * the manifest has no record of it, edited ones are added too, so that the writer reports them as hand edits.
 */
export function adoptReceipt(
  name: string,
  receipt: Receipt,
  isChanging: boolean,
  manifest: Manifest,
  output: Output,
  beside: readonly string[] = [],
): void {
  const owner = ownerIn(name, "");
  const claimsAll = isChanging && !ownersIn(manifest).some((other) => packageOf(other) === name);
  const outside = [
    ...Object.keys(receipt.files),
    ...Object.keys(receipt.shared).filter((path) => !beside.includes(path)),
  ].find((path) => !isInside(path));
  if (outside !== undefined)
    fail("invalid-manifest", `The lock file names ${outside} for ${name}, which is outside the client's folder.`, {
      hint: DAMAGED_LOCK_HINT,
    });

  for (const [path, hash] of Object.entries(receipt.files)) {
    const owned = manifest.files.get(path);
    if (owned && (owned.hash === hash || owned.isMerged || packageOf(owned.owner) !== name)) continue;
    // A path that is out of bounds is reported by the writer, if it is needed.
    const stats = probe(() => output.file(path));
    if (stats && ((claimsAll && !owned) || hasHash(output.absolute(path), stats, [hash])))
      manifest.files.set(path, { hash, owner: owned?.owner ?? owner });
  }
  for (const [path, { entries, undo }] of Object.entries(receipt.shared)) {
    const shared = manifest.shared.get(path) ?? { entries: [], undo };
    const known = new Set(
      shared.entries.filter((entry) => packageOf(entry.owner) === name).map((entry) => canonical(fingerprintOf(entry))),
    );
    const unknown = entries.filter((print) => !known.has(canonical(print)));
    const file = output.absolute(path);
    const text = unknown.length > 0 ? readIfPresent(file) : undefined;
    if (text === undefined) continue;
    const adopted = unknown.flatMap((print): Entry[] => {
      const entryOf = (value: unknown): Entry =>
        defined({ kind: print.kind, path, at: print.at, value, owner }) as Entry;
      const candidates = sidesOf(cleanText(text)).flatMap((side) => candidatesIn(side, file, print));
      const found = candidates.map(entryOf).find((entry) => fingerprintOf(entry).hash === print.hash);
      return found ? [found] : claimsAll ? [entryOf(print.hash)] : [];
    });
    // A key has one value, so the receipt's entry replaces the manifest's older one.
    const isOutdated = (entry: Entry): boolean =>
      entry.kind === "key" &&
      packageOf(entry.owner) === name &&
      adopted.some((other) => other.kind === "key" && canonical(other.at) === canonical(entry.at));
    if (adopted.length > 0)
      manifest.shared.set(path, {
        ...shared,
        undo: { ...undo, ...shared.undo },
        entries: [...shared.entries.filter((entry) => !isOutdated(entry)), ...adopted],
      });
  }
}
