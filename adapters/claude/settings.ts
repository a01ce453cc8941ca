// Claude Code's layers of settings.
import { join, resolve } from "node:path";
import { statIfPresent } from "../../src/files/system.ts";
import { takeFlag } from "../../src/launch/flags.ts";
import { readSettings, type Settings } from "../../src/launch/user-files.ts";
import type { User } from "../../src/model/client.ts";
import { fail } from "../../src/model/diagnostic.ts";
import { parseJson } from "../../src/read/json.ts";
import { isRecord } from "../../src/util/collections.ts";
import { userFolder } from "./folders.ts";

/** The user's file, then the project's two. A later one outranks an earlier one. */
export function settingsFiles(user: User): string[] {
  const inProject = ["settings.json", "settings.local.json"].map((name) => join(user.cwd, ".claude", name));
  return [join(userFolder(user), "settings.json"), ...inProject];
}

/** What the user's own `--settings` gives, which outranks the files. Claude Code reads only the last such flag. */
export function flagSettings(args: string[], cwd: string): { settings: Settings; file?: string; rest: string[] } {
  const { values, rest } = takeFlag(args, "--settings");
  const value = values.at(-1) ?? "{}";
  if (value.trimStart().startsWith("{"))
    return { settings: parseJson(value, "--settings", "invalid-option") as Settings, rest };
  const file = resolve(cwd, value);
  if (!statIfPresent(file)) fail("invalid-option", "The file that --settings names does not exist.", { file });
  return { settings: readSettings(file), file, rest };
}

/** Joins two layers as Claude Code does: lists add up, and otherwise the upper one wins. */
export function mergeSettings(lower: Settings, upper: Settings): Settings {
  const merged = Object.entries(upper).map(([key, value]) => {
    const below = lower[key];
    if (Array.isArray(below) && Array.isArray(value)) return [key, [...below, ...value]];
    return [key, isRecord(below) && isRecord(value) ? mergeSettings(below, value) : value];
  });
  return { ...lower, ...Object.fromEntries(merged) };
}
