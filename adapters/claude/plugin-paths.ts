// The places that make a folder a plugin for Claude Code.
import type { ReadRequest } from "../../src/read/reader.ts";

export const MANIFEST = ".claude-plugin/plugin.json";
export const MARKETPLACE = ".claude-plugin/marketplace.json";
export const HOOKS_FILE = "hooks/hooks.json";

/** Whether Claude Code's own manifest or marketplace names the folder. It does not read a bare plugin.json. */
export function isPlugin({ manifest, entry }: ReadRequest): boolean {
  return manifest?.file.endsWith(MANIFEST) === true || entry?.file === MARKETPLACE;
}
