import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A JSON file of the bridge's folder, if it is there. */
export function readJson<T>(folder: string, path: string): T | undefined {
  const file = join(folder, path);
  return existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : undefined;
}
