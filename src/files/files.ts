// Where a source's files come from. Reading and gathering touch no file but through this interface.
import type { Env } from "../model/client.ts";

export interface FileEntry {
  name: string;
  isFile(): boolean;
  isDirectory(): boolean;
  isSymbolicLink(): boolean;
}

export interface FileStats {
  size: number;
  mode: number;
  isFile(): boolean;
  isDirectory(): boolean;
}

/** Every path is absolute, with this system's separator. */
export interface Files {
  /** Whether the writer can read these paths later. If not, the model holds the bytes of each file that ships. */
  readonly isOnDisk: boolean;
  /** Sorted by name. */
  list(folder: string): FileEntry[];
  /** Follows links. Undefined if nothing is there. */
  stat(path: string): FileStats | undefined;
  /** The bytes are valid until the next read. To keep them, copy them. */
  read(file: string): Buffer;
  /** Passes a file of any size to `take`, a part at a time. */
  readChunks(file: string, take: (bytes: Buffer) => void): void;
  /** The real path behind a link. Undefined if it leads nowhere. */
  resolveLink(link: string): string | undefined;
  /** The paths below a folder that git ignores. Undefined outside a repository. */
  gitIgnoredIn(folder: string, env: Env): string[] | undefined;
  /** The result of some work on one file. A cache may give an earlier result, as long as the file has not changed. */
  cached<T>(file: string, key: string, work: () => T): T;
}
