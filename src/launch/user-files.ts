import { join } from "node:path";
import { namesIn, readIfPresent } from "../files/system.ts";
import type { CarriedPath, SessionSetup } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import { parseJson } from "../read/json.ts";
import { isRecord } from "../util/collections.ts";

export type Settings = Record<string, unknown>;

export function tableOf(value: unknown): Settings {
  return isRecord(value) ? value : {};
}

export function listOf<T = string>(value: unknown): T[] {
  return Array.isArray(value) ? value : [];
}

/** A file that does not parse stops the session, as its deny rules would otherwise be lost in silence. */
export function readSettings(file: string): Settings {
  const text = readIfPresent(file);
  const settings = text?.trim() ? parseJson(text, file, "invalid-shared-file") : {};
  return isRecord(settings) ? settings : fail("invalid-shared-file", "The file must hold a JSON object.", { file });
}

/** The SKILL.md files at or below a folder. */
export function skillFilesIn(folder: string, depth = 6): string[] {
  return namesIn(folder).flatMap((name) => {
    if (name === "SKILL.md") return join(folder, name);
    return depth > 0 && !name.startsWith(".") ? skillFilesIn(join(folder, name), depth - 1) : [];
  });
}

export function carry(from: string, to: string, names: string[]): CarriedPath[] {
  return names.map((name) => ({ from: join(from, name), to: join(to, name) }));
}

/** The entries of a folder that a text names as a path, such as the script of a hook or an imported file. */
export function mentionedIn(folder: string, text: string, except: string[]): string[] {
  const words = new Set(text.split(/[\s"'/\\@]+/));
  return namesIn(folder).filter(
    (name) => words.has(name) && !except.includes(name) && (name.includes(".") || text.includes(`${name}/`)),
  );
}

export function keep(
  kind: SessionSetup["kept"][number]["kind"],
  from: string,
  to: string,
  names: string[],
): SessionSetup["kept"] {
  return carry(from, to, names).map((carried) => ({ ...carried, kind }));
}
