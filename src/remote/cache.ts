import { dirname, join } from "node:path";
import fs from "fs-extra";
import { statIfPresent } from "../files/system.ts";
import type { User } from "../model/client.ts";
import { sha256 } from "../util/hash.ts";
import { cacheFolder } from "../util/user.ts";
import { withScratch } from "../write/scratch.ts";

/** A package with no manifest is named for its folder, so the folder gets the source's name. */
export function cachePath(user: User, key: string, name: string): string {
  return join(
    cacheFolder(user),
    "sources",
    sha256(key).slice(0, 32),
    name.replace(/[^\p{L}\p{N}_-]+/gu, "-") || "skills",
  );
}

/** Gives `work` a scratch folder on the cache's file system, so that its result can be renamed into the cache. */
export function withCacheScratch<T>(user: User, work: (scratch: string) => T | Promise<T>): Promise<T> {
  fs.ensureDirSync(cacheFolder(user));
  return withScratch(work, cacheFolder(user));
}

export function store(from: string, path: string): string {
  fs.ensureDirSync(dirname(path));
  try {
    fs.renameSync(from, path);
  } catch (error) {
    // Another process may have fetched the same thing.
    if (!statIfPresent(path)) throw error;
  }
  return path;
}
