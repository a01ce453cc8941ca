// Zip archives that are the same bytes on every machine. Node's own deflate can differ between releases and processors.
import { closeSync, openSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { deflateSync, Zip, ZipDeflate, type ZipInputFile } from "fflate";
import { eachChunk, hashFile } from "../../files/system.ts";
import type { Plan, PlannedFile } from "../../model/plan.ts";
import { byText, groupBy, uniqueBy } from "../../util/collections.ts";
import { joined } from "../../util/content.ts";
import { below, nameOf, parentOf } from "../../util/paths.ts";
import { hashOf, isExecutable } from "../../write/changes.ts";
import type { Variant } from "./catalogue.ts";

/** A zip stores local time, so this is made from local parts. */
const FIXED_TIME = new Date(2000, 0, 1, 12);
const UNIX = 3;

/** Past this size, a file is compressed as a stream. */
const SMALL = 256 * 1024;

interface ArchiveContext {
  /** The folder that archives are written to, so that a large one is never held in memory. */
  scratch: string;
  /** Compressed contents by hash. Most files are in every target's archive, and are compressed only once. */
  deflated: Map<string, Uint8Array<ArrayBuffer>>;
}

function add(zip: Zip, file: PlannedFile, { deflated }: ArchiveContext): void {
  const header = { mtime: FIXED_TIME, os: UNIX, attrs: (isExecutable(file) ? 0o100755 : 0o100644) * 2 ** 16 };
  if ("copy" in file && !file.copy.bytes && file.copy.size > SMALL) {
    const entry = Object.assign(new ZipDeflate(file.path), header);
    zip.add(entry);
    eachChunk(file.copy.from, (chunk) => entry.push(chunk));
    entry.push(new Uint8Array(), true);
    return;
  }
  const hash = hashOf(file);
  const bytes =
    "content" in file ? Buffer.from(joined(file.content)) : (file.copy.bytes ?? readFileSync(file.copy.from));
  const packed = deflated.get(hash) ?? deflateSync(bytes);
  deflated.set(hash, packed);
  const entry: ZipInputFile = { ...header, filename: file.path, size: bytes.length, crc: crc32(bytes), compression: 8 };
  zip.add(entry);
  entry.ondata?.(null, packed, true);
}

function archive(path: string, files: PlannedFile[], context: ArchiveContext): PlannedFile {
  const from = join(context.scratch, path.replaceAll("/", "_"));
  const descriptor = openSync(from, "w");
  try {
    const zip = new Zip((error, bytes) => {
      if (error) throw error;
      writeFileSync(descriptor, bytes);
    });
    for (const file of uniqueBy(files, (planned) => planned.path).sort((a, b) => byText(a.path, b.path))) {
      add(zip, file, context);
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
  const context: ArchiveContext = { scratch, deflated: new Map() };
  const byOwner = groupBy(portable.files, ({ owner }) => owner);
  const archives = [
    ...variants.map(({ adapter, plan }) =>
      archive(`archives/${stem}-${adapter.id}.zip`, [...plan.files, ...licenses], context),
    ),
    ...portable.exposed.map(({ skill, path }) => {
      const folder = parentOf(path);
      const own = (byOwner.get(skill.file) ?? [])
        .filter((file) => file.path.startsWith(`${folder}/`))
        .map((file) => ({ ...file, path: below(folder, file.path) }));
      return archive(
        `archives/skills/${nameOf(folder)}.zip`,
        [...own, ...licenses].map((file) => ({ ...file, path: `${nameOf(folder)}/${file.path}` })),
        context,
      );
    }),
  ];
  const sums = archives.map((file) => `${hashOf(file)}  ${below("archives", file.path)}\n`).join("");
  return [...archives, { path: "archives/SHA256SUMS", content: sums, owner: "" }];
}
