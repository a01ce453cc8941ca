// The user's CLAUDE.md and rules, which Claude Code skips along with their layer of settings.
import { dirname, join, resolve } from "node:path";
import type { User } from "../../src/model/client.ts";
import { namesIn, readIfPresent, statIfPresent } from "../../src/read/disk.ts";
import { userFolder } from "./folders.ts";

const DEPTH = 5;

/** All of them as one text, with the files that they import. */
export function userInstructions(user: User): string {
  const texts = new Map<string, string>();
  const add = (path: string, depth: number): void => {
    if (depth > DEPTH || texts.has(path) || !statIfPresent(path)?.isFile()) return;
    const text = readIfPresent(path) ?? "";
    texts.set(path, text);
    for (const name of text.replace(/(`+)[\s\S]*?\1/g, "").match(/(?<=(^|\s)@)\S+/g) ?? []) {
      add(name.startsWith("~/") ? join(user.home, name.slice(2)) : resolve(dirname(path), name), depth + 1);
    }
  };
  const addRules = (path: string, depth: number): void => {
    if (path.endsWith(".md")) add(path, 0);
    else if (depth < DEPTH) for (const name of namesIn(path)) addRules(join(path, name), depth + 1);
  };
  add(join(userFolder(user), "CLAUDE.md"), 0);
  addRules(join(userFolder(user), "rules"), 0);
  return [...texts].map(([path, text]) => `The user's own instructions, from ${path}:\n\n${text}`).join("\n\n");
}
