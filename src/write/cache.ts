import { existsSync } from "node:fs";
import type { PlannedFile } from "../model/plan.ts";
import { isSameContent } from "../util/content.ts";
import type { Manifest } from "./manifest.ts";

interface CacheEntry {
  /** Of the manifest on disk. */
  stamp: string;
  stored: Map<string, string>;
  manifest: Manifest;
  files: Map<string, PlannedFile>;
}

/** Lets a watcher pass over the files that it wrote last time and would write the same way, without reading them. */
export class WriteCache extends Map<string, CacheEntry> {
  /** Forgets each output that has lost a file, and says whether there was one. */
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
