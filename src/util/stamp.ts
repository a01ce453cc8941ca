import type { Stats } from "node:fs";

/** A text that changes whenever a file does. It holds the ctime, which every write and chmod moves and no program can restore. */
export function stampOf(stats: Stats | undefined): string {
  return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs} ${stats.mtimeMs}` : "";
}
