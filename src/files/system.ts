// Reads single files of this machine, such as outputs and a user's settings. A source is read through `Files`.
import { createHash } from "node:crypto";
import { closeSync, openSync, readdirSync, readFileSync, readSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { sha256 } from "../util/hash.ts";
import { decode } from "../util/text.ts";

/** Follows links. Undefined if nothing is there. */
export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export function readIfPresent(path: string): string | undefined {
  return statIfPresent(path) && decode(readFileSync(path), path);
}

/** Resolves the links of an absolute path whose end need not exist yet. */
export function realPathOf(path: string): string {
  if (statIfPresent(path) || dirname(path) === path) return realpathSync.native(path);
  return join(realPathOf(dirname(path)), basename(path));
}

/** Shared by all reads, as a buffer for each file makes a large build measurably slower: see docs/performance.md. */
const chunk = Buffer.allocUnsafe(1024 * 1024);

/** Passes a file of any size to `take`, a part at a time. Each part is valid only until the next. */
export function eachChunk(path: string, take: (bytes: Buffer) => void): void {
  const descriptor = openSync(path, "r");
  try {
    for (let size = readSync(descriptor, chunk); size > 0; size = readSync(descriptor, chunk))
      take(chunk.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
}

/** A file of known size, valid until the next read. */
export function borrowFile(path: string, size: number): Buffer {
  if (size >= chunk.length) return readFileSync(path);
  const descriptor = openSync(path, "r");
  try {
    const read = readSync(descriptor, chunk);
    // Another size means a short read, or a file that has changed.
    return read === size ? chunk.subarray(0, read) : readFileSync(path);
  } finally {
    closeSync(descriptor);
  }
}

/** `take` gets the bytes too, so that a copy needs no second read. A small file of known `size` is hashed in one call. */
export function hashFile(path: string, take?: (bytes: Buffer) => void, size = Number.POSITIVE_INFINITY): string {
  if (size < chunk.length) {
    const bytes = borrowFile(path, size);
    take?.(bytes);
    return sha256(bytes);
  }
  const hash = createHash("sha256");
  eachChunk(path, (bytes) => {
    hash.update(bytes);
    take?.(bytes);
  });
  return hash.digest("hex");
}

export function namesIn(folder: string): string[] {
  return statIfPresent(folder)?.isDirectory() ? readdirSync(folder) : [];
}
