import type { Segment } from "./segment.ts";
import type { UsedWord } from "./vocabulary.ts";

/** A file that ships. */
export interface Resource {
  /** Relative to the folder of its skill or package. */
  path: string;
  /** Where it is on disk. Empty for a file that is only in memory, which always has `bytes`. */
  from: string;
  executable: boolean;
  size: number;
  hash: string;
  /** For a text with Windows line ends: its hash without them, which is the same in every clone. */
  textHash?: string;
  /** Its content, while there is room. A large file is never held in memory. */
  bytes?: Uint8Array;
  /** Its text, if it is Markdown that names skills, subagents, servers or files of the source. */
  body?: Segment[];
  /** The words of clients that such a file holds. */
  words?: UsedWord[];
}
