import { tmpdir } from "node:os";
import { join } from "node:path";
import fs from "fs-extra";
import { realPathOf } from "../files/system.ts";

/** Gives the work a private folder, and removes it afterwards. */
export async function withScratch<T>(work: (folder: string) => T | Promise<T>, parent = tmpdir()): Promise<T> {
  const folder = fs.mkdtempSync(join(realPathOf(parent), "skillc-"));
  try {
    return await work(folder);
  } finally {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
