import { existsSync } from "node:fs";
import type { PlannedFile } from "../model/plan.ts";
import { isSameContent } from "../util/content.ts";
import type { Manifest } from "./manifest.ts";

interface CacheEntry {
  /** The `manifestStamp` after the write. If it changes, another process has written, and the entry is stale. */
  stamp: string;
  stored: Map<string, string>;
  manifest: Manifest;
  files: Map<string, PlannedFile>;
}

/** The last write to each output root. It lets a watcher skip unchanged files without reading them from disk. */
export class WriteCache extends Map<string, CacheEntry> {
  /** Evicts each output from which a file has been deleted. Returns true if there was one. */
  evictIncomplete(): boolean {
    const incomplete = [...this].filter(([root, { manifest, stored }]) =>
      [...stored.keys(), ...manifest.files.keys(), ...manifest.shared.keys()].some(
        (path) => !existsSync(`${root}/${path}`),
      ),
    );
    for (const [root] of incomplete) this.delete(root);
    return incomplete.length > 0;
  }
}

export function isSameFile(a: PlannedFile, b: PlannedFile | undefined): boolean {
  if (!b || a.owner !== b.owner) return false;
  return "copy" in a
    ? "copy" in b && a.copy.hash === b.copy.hash && a.copy.executable === b.copy.executable
    : "content" in b && isSameContent(a.content, b.content);
}
