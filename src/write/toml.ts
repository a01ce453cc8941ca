// Entries in a TOML file. Clients rewrite these files and move comments, so an entry is found by its key, not by markers.
import { parse, stringify, TomlError } from "smol-toml";
import { fail } from "../model/diagnostic.ts";
import { canonical, isRecord, valueAt } from "../util/collections.ts";
import { type Editor, lineEndOf, type ValueEntry } from "./editor.ts";
import type { Undo } from "./manifest.ts";

const BIG_INTEGERS = { integersAsBigInt: "asNeeded" } as const;

export function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text.replace(/^\uFEFF/, ""), BIG_INTEGERS);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return fail("invalid-shared-file", `${error.message.split("\n")[0]}.`, { file, line: error.line });
  }
}

function nest(path: string[], value: unknown): Record<string, unknown> {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Record<string, unknown>;
}

/** The keys that a `[table]` line or a `key = value` line names. */
function keysOf(line: string): string[] | undefined {
  try {
    const keys: string[] = [];
    for (
      let level: unknown = parse(line.trim(), BIG_INTEGERS);
      isRecord(level) && Object.keys(level).length > 0;
      level = Object.values(level)[0]
    )
      keys.push(Object.keys(level)[0] as string);
    return keys;
  } catch {
    return undefined;
  }
}

interface Section {
  path: string[];
  start: number;
  /** The index after the section's last line that is neither blank nor a comment. */
  end: number;
}

function sectionsOf(lines: string[]): Section[] {
  const sections: Section[] = [];
  for (const [index, line] of lines.entries()) {
    const last = sections.at(-1);
    // A line that starts with [ may lie inside a multi-line string or list. In that case the lines before it do not
    // parse.
    const isHeader = /^\s*\[/.test(line) && keysOf(lines.slice(last?.start, index).join("")) !== undefined;
    const path = isHeader ? keysOf(line) : undefined;
    if (path) sections.push({ path, start: index, end: index + 1 });
    else if (last && !/^\s*(#|$)/.test(line)) last.end = index + 1;
  }
  return sections;
}

function startsWith(path: string[], prefix: string[]): boolean {
  return prefix.every((key, index) => path[index] === key);
}

function sectionAt(lines: string[], path: string[]): Section | undefined {
  return sectionsOf(lines).find((section) => section.path.length === path.length && startsWith(section.path, path));
}

/** The comment at the end of a line, as a list of zero or one lines. */
function commentOf(line: string): string[] {
  return /^(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^#"'])*(#.*)$/s.exec(line)?.slice(1) ?? [];
}

/** Takes out a section, with the blank line that we put above it. Comments that the user wrote in it stay. */
function cutSection(lines: string[], { start, end }: Section): void {
  const from = lines[start - 1]?.trim() === "" ? start - 1 : start;
  lines.splice(from, end - from, ...lines.slice(start, end).flatMap(commentOf));
}

function remove(lines: string[], { at, value }: ValueEntry, undo: Undo): void {
  for (const section of sectionsOf(lines).toReversed()) if (startsWith(section.path, at)) cutSection(lines, section);
  const parent = isRecord(value) ? undefined : sectionAt(lines, at.slice(0, -1));
  if (!parent) return;
  const index = lines.findIndex(
    (line, row) => row > parent.start && row < parent.end && keysOf(line)?.[0] === at.at(-1),
  );
  if (index >= 0) lines.splice(index, 1, ...commentOf(lines[index] as string));
  const id = JSON.stringify(parent.path);
  if (id in undo && parent.end - parent.start <= 2) {
    cutSection(lines, { ...parent, end: parent.start + 1 });
    delete undo[id];
  }
}

function add(lines: string[], { at, value }: ValueEntry, undo: Undo, lineEnd: string): void {
  const print = (table: Record<string, unknown>): string[] =>
    stringify(table)
      .trim()
      .split("\n")
      .map((line) => line + lineEnd);
  const parent = isRecord(value) ? undefined : sectionAt(lines, at.slice(0, -1));
  if (parent) {
    lines.splice(parent.start + 1, 0, ...print(nest(at.slice(-1), value)));
    return;
  }
  if (!isRecord(value)) undo[JSON.stringify(at.slice(0, -1))] = null;
  lines.push(...(lines.length > 0 ? [lineEnd] : []), ...print(nest(at, value)));
}

/** Every value outside the given entries, by its path. */
function otherValues(value: unknown, entries: ValueEntry[], path: string[] = []): string[] {
  if (entries.some(({ at }) => at.length === path.length && startsWith(path, at))) return [];
  if (!isRecord(value) || value instanceof Date) return [`${JSON.stringify(path)}=${stringify({ value })}`];
  return Object.entries(value)
    .flatMap(([key, inner]) => otherValues(inner, entries, [...path, key]))
    .sort();
}

export const tomlEditor: Editor<ValueEntry> = {
  blank: "",
  state(text, entry, _, file) {
    const value = valueAt(parseToml(text, file), entry.at);
    return value === undefined ? "absent" : canonical(value) === canonical(entry.value) ? "same" : "different";
  },
  replace(text, before, after, undo, file) {
    const lineEnd = lineEndOf(text);
    const isUnended = text !== "" && !text.endsWith("\n");
    const lines = (isUnended ? text + lineEnd : text).split(/(?<=\n)/).filter(Boolean);
    for (const entry of before.toReversed()) remove(lines, entry, undo);
    for (const entry of after) add(lines, entry, undo, lineEnd);
    if (isUnended) undo.unended = null;
    const result = lines.join("");

    // Editing by lines can go wrong, so the result is parsed and compared with the intended data.
    const touched = [...before, ...after];
    let data: Record<string, unknown> | undefined;
    try {
      data = parseToml(result, file);
    } catch {}
    const isRight =
      data !== undefined &&
      String(otherValues(data, touched)) === String(otherValues(parseToml(text, file), touched)) &&
      touched.every(
        ({ at }) =>
          canonical(valueAt(data, at)) === canonical(after.find((entry) => String(entry.at) === String(at))?.value),
      );
    const keys = touched.map(({ at }) => at.join(".")).join(", ");
    return isRight
      ? result
      : fail(
          "invalid-shared-file",
          `${keys} cannot be edited in place. Write the table that holds it as a [section].`,
          { file },
        );
  },
};
