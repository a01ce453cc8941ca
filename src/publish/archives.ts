// Zip archives that are the same bytes on every machine.
import { closeSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Zip, ZipDeflate } from "fflate";
import { byText, groupBy, uniqueBy } from "../model/collections.ts";
import { borrowBytes } from "../model/content.ts";
import { below, nameOf, parentOf } from "../model/paths.ts";
import type { Plan, PlannedFile } from "../model/plan.ts";
import { eachChunk, hashFile } from "../read/disk.ts";
import { hashOf, isExecutable } from "../write/changes.ts";
import type { Variant } from "./catalogue.ts";

/** A zip stores local time, so this is made from local parts. */
const FIXED_TIME = new Date(2000, 0, 1, 12);
const UNIX = 3;

/** The archive is written into `scratch`, so that a large one is never held in memory. */
function archive(path: string, files: PlannedFile[], scratch: string): PlannedFile {
  const from = join(scratch, path.replaceAll("/", "_"));
  const descriptor = openSync(from, "w");
  try {
    const zip = new Zip((error, bytes) => {
      if (error) throw error;
      writeFileSync(descriptor, bytes);
    });
    for (const file of uniqueBy(files, (one) => one.path).sort((a, b) => byText(a.path, b.path))) {
      const mode = isExecutable(file) ? 0o100755 : 0o100644;
      const entry = Object.assign(new ZipDeflate(file.path), { mtime: FIXED_TIME, os: UNIX, attrs: mode * 2 ** 16 });
      zip.add(entry);
      const bytes = "content" in file ? borrowBytes(file.content) : file.copy.bytes;
      if ("copy" in file && !bytes) eachChunk(file.copy.from, (chunk) => entry.push(chunk));
      entry.push(bytes ?? new Uint8Array(), true);
    }
    zip.end();
  } finally {
    closeSync(descriptor);
  }
  return { path, owner: "", copy: { path, from, executable: false, size: statSync(from).size, hash: hashFile(from) } };
}

/** One archive for each target, one for each skill of the `portable` plan, and their checksums. */
export function archiveFiles(
  stem: string,
  variants: Variant[],
  portable: Plan,
  licenses: PlannedFile[],
  scratch: string,
): PlannedFile[] {
  const byOwner = groupBy(portable.files, ({ owner }) => owner);
  const archives = [
    ...variants.map(({ adapter, plan }) =>
      archive(`archives/${stem}-${adapter.id}.zip`, [...plan.files, ...licenses], scratch),
    ),
    ...portable.exposed.map(({ skill, path }) => {
      const folder = parentOf(path);
      const own = (byOwner.get(skill.file) ?? [])
        .filter((file) => file.path.startsWith(`${folder}/`))
        .map((file) => ({ ...file, path: below(folder, file.path) }));
      return archive(
        `archives/skills/${nameOf(folder)}.zip`,
        [...own, ...licenses].map((file) => ({ ...file, path: `${nameOf(folder)}/${file.path}` })),
        scratch,
      );
    }),
  ];
  const sums = archives.map((file) => `${hashOf(file)}  ${below("archives", file.path)}\n`).join("");
  return [...archives, { path: "archives/SHA256SUMS", content: sums, owner: "" }];
}
