// Unpacks an archive. No entry can leave the folder, or pass the limits.
import { dirname, join, posix } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import fs from "fs-extra";
import { list } from "tar";
import yauzl from "yauzl";
import { realPathOf } from "../files/system.ts";
import { fail, SkillcError } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { isWithinOnDisk } from "../util/paths.ts";
import { count } from "../util/wording.ts";

class Extractor {
  private readonly folder: string;
  private readonly links: [path: string, target: string][] = [];
  private entries = 0;
  private bytes = 0;

  constructor(folder: string) {
    this.folder = realPathOf(folder);
  }

  /** Checks an entry's path and size against the limits before any of it is unpacked. Returns its path on disk. */
  admit(name: string, size: number): string {
    const steps = name.split(/[/\\]/);
    if (/^([/\\]|\w:)/.test(name) || steps.includes(".."))
      fail("invalid-archive", `The entry ${name} would leave the archive's folder.`);
    this.bytes += size;
    if (++this.entries > LIMITS.archiveEntries)
      fail("limit-exceeded", `The archive holds more than ${count(LIMITS.archiveEntries, "file")}.`);
    if (size > LIMITS.fileBytes || this.bytes > LIMITS.archiveBytes)
      fail(
        "limit-exceeded",
        `At ${name}, the archive is over the limit of ${LIMITS.fileBytes / 2 ** 20} MB a file, or ${LIMITS.archiveBytes / 2 ** 20} MB in all.`,
      );
    if (steps.length > LIMITS.depth)
      fail("limit-exceeded", `The archive's folders are nested more than ${LIMITS.depth} deep.`);
    return join(this.folder, ...steps);
  }

  open(path: string, mode: number): number {
    fs.ensureDirSync(dirname(path));
    return fs.openSync(path, "w", mode & 0o100 ? 0o755 : 0o644);
  }

  link(path: string, target: string): void {
    this.links.push([path, target]);
  }

  /** Links come last, so that no file is written through one. The reader then follows only those that stay inside. */
  finish(): void {
    for (const [path, target] of this.links) {
      if (!isWithinOnDisk(this.folder, realPathOf(dirname(path))))
        fail("invalid-archive", "An entry would leave the archive's folder through a link.");
      fs.ensureDirSync(dirname(path));
      fs.symlinkSync(target, path);
    }
  }
}

function untar(file: string, extractor: Extractor): void {
  list({
    file,
    sync: true,
    strict: true,
    maxReadSize: 64 * 1024,
    onReadEntry(entry) {
      const path = extractor.admit(entry.path, entry.size);
      if (entry.type === "SymbolicLink") extractor.link(path, entry.linkpath ?? "");
      if (entry.type === "Link")
        extractor.link(path, posix.relative(posix.dirname(`/${entry.path}`), `/${entry.linkpath}`));
      if (!entry.type.endsWith("File")) return;
      const descriptor = extractor.open(path, entry.mode ?? 0);
      entry.on("data", (bytes) => fs.writeFileSync(descriptor, bytes)).on("end", () => fs.closeSync(descriptor));
    },
  });
}

async function unzip(file: string, extractor: Extractor): Promise<void> {
  const zip = await promisify<string, yauzl.Options, yauzl.ZipFile>(yauzl.open)(file, {
    lazyEntries: true,
    autoClose: false,
  });
  try {
    const entries: [yauzl.Entry, string][] = [];
    await new Promise((resolve, reject) => {
      zip
        .on("error", reject)
        .on("end", resolve)
        .on("entry", (entry: yauzl.Entry) => {
          try {
            // Many tools write UTF-8 names without saying so.
            entries.push([
              entry,
              extractor.admit(
                (entry as yauzl.Entry & { fileNameRaw: Buffer }).fileNameRaw.toString(),
                entry.uncompressedSize,
              ),
            ]);
            zip.readEntry();
          } catch (error) {
            reject(error);
          }
        });
      zip.readEntry();
    });
    for (const [entry, path] of entries.filter(([{ fileName }]) => !fileName.endsWith("/"))) {
      const mode = entry.externalFileAttributes >>> 16;
      const stream = await promisify<yauzl.Entry, Readable>(zip.openReadStream.bind(zip))(entry);
      if ((mode & 0o170000) === 0o120000 && entry.uncompressedSize < 4096) extractor.link(path, await text(stream));
      else await pipeline(stream, fs.createWriteStream("", { fd: extractor.open(path, mode) }));
    }
  } finally {
    zip.close();
  }
}

export async function unpack(file: string, isZip: boolean, folder: string): Promise<void> {
  fs.ensureDirSync(folder);
  const extractor = new Extractor(folder);
  try {
    if (isZip) await unzip(file, extractor);
    else untar(file, extractor);
  } catch (error) {
    if (error instanceof SkillcError || "syscall" in (error as Error)) throw error;
    fail("invalid-archive", `The archive cannot be unpacked: ${(error as Error).message}.`);
  }
  extractor.finish();
}
