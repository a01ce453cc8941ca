// Files that are held in memory. There are no links, and no git repository.
import { join, resolve } from "node:path";
import { fail } from "../model/diagnostic.ts";
import { byText } from "../util/collections.ts";
import { lineage, nameOf, parentOf } from "../util/paths.ts";
import type { FileEntry, FileStats, Files } from "./files.ts";

export type FileContent = string | Uint8Array;

interface Entry extends FileEntry, FileStats {
  /** Undefined for a folder. */
  bytes?: Buffer;
  children: Entry[];
}

function entryOf(path: string, bytes?: Buffer): Entry {
  return {
    name: nameOf(path),
    bytes,
    children: [],
    size: bytes?.length ?? 0,
    // There are no modes, so a script is known by its first line.
    mode: bytes?.subarray(0, 2).toString() === "#!" ? 0o755 : 0o644,
    isFile: () => bytes !== undefined,
    isDirectory: () => bytes === undefined,
    isSymbolicLink: () => false,
  };
}

export class MemoryFiles implements Files {
  readonly isOnDisk = false;
  /** The folder that the files seem to lie in. */
  readonly root: string;
  private readonly entries = new Map<string, Entry>();

  /** The keys of `contents` are relative paths, with forward slashes. */
  constructor(folderName: string, contents: Record<string, FileContent>) {
    this.root = resolve("/", folderName);
    this.entries.set(this.root, entryOf(""));
    for (const [path, content] of Object.entries(contents)) this.add(path, Buffer.from(content));
  }

  private add(file: string, bytes: Buffer): void {
    if (file.split(/[/\\]/).some((name) => /^\.{0,2}$/.test(name)))
      fail("invalid-option", `"${file}" is not a path below the source's root.`);
    for (const path of lineage(file).reverse().slice(1)) {
      const known = this.entryAt(path);
      if (known && (known.isFile() || path === file))
        fail("invalid-option", `"${path}" is both a file and a folder of the source.`);
      if (known) continue;
      const entry = entryOf(path, path === file ? bytes : undefined);
      this.entries.set(join(this.root, path), entry);
      this.entryAt(parentOf(path))?.children.push(entry);
    }
  }

  private entryAt(path: string): Entry | undefined {
    return this.entries.get(join(this.root, path));
  }

  list(folder: string): FileEntry[] {
    return this.entries.get(folder)?.children.toSorted((a, b) => byText(a.name, b.name)) ?? [];
  }

  stat(path: string): FileStats | undefined {
    return this.entries.get(path);
  }

  read(file: string): Buffer {
    return this.entries.get(file)?.bytes ?? fail("source-missing", "There is no such file.", { file });
  }

  readChunks(file: string, take: (bytes: Buffer) => void): void {
    take(this.read(file));
  }

  resolveLink(): undefined {}

  gitIgnoredIn(): undefined {}

  cached<T>(_file: string, _key: string, work: () => T): T {
    return work();
  }
}
