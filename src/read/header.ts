// Parses frontmatter tolerantly. Half of all public command headers are not valid YAML, and YAML misreads many valid
// ones.

import { fail } from "../model/diagnostic.ts";
import { type FieldName, fieldOf } from "../model/schemas.ts";
import { isRecord } from "../util/collections.ts";
import { parseYaml } from "./yaml.ts";

/** A value that is taken as typed, where a YAML parser would refuse or change it. */
export interface Repair {
  key: string;
  value: string;
  /** The lines of the file that the entry covers. */
  line: number;
  lastLine: number;
}

export interface Header {
  data: Record<string, unknown>;
  lines: Record<string, number>;
  repairs: Repair[];
}

interface RawEntry {
  key: string;
  /** What follows the colon on the key's line. */
  head: string;
  /** The lines after it, up to the last that belongs to the value. */
  tail: string[];
  index: number;
  /** False for `key:value`, and for the full-width colon of a Chinese keyboard. */
  isWellFormed: boolean;
}

const PROSE_FIELDS = new Set<FieldName | undefined>([
  "name",
  "description",
  "whenToUse",
  "argumentHint",
  "systemPromptAddition",
  "promptTemplate",
  "compatibility",
]);
const KEY_LINE = /^([A-Za-z_][\w.-]*)[ \t\u00A0]*([:：])(.*)$/s;
const NOT_PLAIN = /^[[\]{}#&*!|>'"%@`,]|^[-?:](\s|$)|:(\s|$)|\s#/;
const NOT_A_STRING = /^([-+.\d~]|(true|false|null)$)/i;

function splitEntries(rows: string[]): { entries: RawEntry[]; isComplete: boolean } {
  const entries: RawEntry[] = [];
  let isComplete = true;
  let isInExample = false;
  rows.forEach((row, index) => {
    const [, key, colon, rest = ""] = KEY_LINE.exec(row) ?? [];
    const isWellFormed = colon === ":" && !row.startsWith(`${key}\u00A0`) && /^([ \t]|$)/.test(rest);
    const last = entries.at(-1);
    // A subagent's description often goes on with examples, which are not indented. A field's key ends even an unclosed one.
    const isField = key !== undefined && /^[a-z]/.test(key) && fieldOf(key) !== undefined;
    isInExample = !isField && last?.key === "description" && (isInExample || /^<example\b/.test(row));
    if (last && isInExample) {
      if (row.trim() !== "") last.tail.push(...rows.slice(last.index + last.tail.length + 1, index + 1));
      isInExample = !row.includes("</example>");
    } else if (key && (isWellFormed || fieldOf(key)))
      entries.push({ key, head: rest.trim(), tail: [], index, isWellFormed });
    else if (row.trim() === "" || row.startsWith("#")) return;
    else if (last && isComplete && /^([\s\]}]|- )/.test(row))
      last.tail.push(...rows.slice(last.index + last.tail.length + 1, index + 1));
    else isComplete = false;
  });
  return { entries, isComplete };
}

/** The entry's value, with its lines folded as YAML folds them. */
function asTyped({ head, tail }: RawEntry): string {
  if (tail.length === 0) return head;
  const rows = [head, ...tail].map((row) => row.trim());
  return rows
    .join("\n")
    .trim()
    .replace(/\n(\n*)/g, (_, blanks: string) => blanks || " ");
}

/**
 * Whether a leading bracket or quote is closed. An unclosed one is probably a YAML mistake, and must not be accepted as
 * text.
 */
function isClosed(value: string): boolean {
  const closer = { "[": "]", "{": "}", '"': '"', "'": "'" }[value[0] as string];
  return !closer || value.includes(closer, 1);
}

/** The text of a prose field, unless the author is using YAML's own syntax for it. */
function proseOf(entry: RawEntry, header: string): string | undefined {
  const field = fieldOf(entry.key);
  if (!PROSE_FIELDS.has(field)) return undefined;
  const value = asTyped(entry);
  const isAlias = /^\*[\w-]+$/.test(value) && header.includes(`&${value.slice(1)}`);
  const isYaml = /^(["']|&[\w-]+\s|!!|#\s|(~|null)?$)/.test(value) || /^[|>][-+\d]*\s*(#|$)/.test(entry.head);
  const isList = (entry.head === "" && value.startsWith("- ")) || (field === "compatibility" && /^[[{]/.test(value));
  const hasStrayField = entry.tail.some(
    (row) => /^\s+[a-z][\w-]*: /.test(row) && fieldOf(row.trim().split(":")[0] as string),
  );
  if (isAlias || isYaml || isList || !isClosed(value) || (hasStrayField && entry.head !== "")) return undefined;
  // In a name, "# " starts a comment. In a sentence it may well be text.
  return field === "name" ? value.replace(/\s#\s.*$/s, "").trimEnd() : value;
}

/** The value of an entry that needs no YAML parser. Most headers hold nothing else. */
function simpleValueOf({ head, tail }: RawEntry): string | undefined {
  if (tail.length > 0 || head === "") return undefined;
  if (/^("[^"\\]*"|'[^']*')$/.test(head)) return head.slice(1, -1);
  return NOT_PLAIN.test(head) || (NOT_A_STRING.test(head) && !/^\d+\.\d+\.\d+$/.test(head)) ? undefined : head;
}

/** The text of a one-value entry that is not valid YAML, such as `tools: *` or `"Quoted" and more`. */
function rescue(entry: RawEntry): string | undefined {
  const value = asTyped(entry);
  const isOneValue = entry.head !== "" && (entry.tail.length === 0 || /^["']/.test(value));
  if (!isOneValue || !isClosed(value) || "value" in parseYaml([`key: ${entry.head}`, ...entry.tail].join("\n")))
    return undefined;
  return /^("[^"]*"|'.*')$/s.test(value) ? value.slice(1, -1) : value;
}

/** `firstLine` is the line of the file at which the header's text starts. */
export function parseHeader(text: string, file: string, firstLine: number): Header {
  const rows = text.split("\n");
  const { entries, isComplete } = splitEntries(rows);
  const repairs: Repair[] = [];
  const taken = new Map<RawEntry, string>();
  const take = (entry: RawEntry, value: string, isRepair: boolean): void => {
    taken.set(entry, value);
    const line = firstLine + entry.index;
    if (isRepair) repairs.push({ key: entry.key, value, line, lastLine: line + entry.tail.length });
  };
  for (const entry of entries) {
    const prose = proseOf(entry, text);
    const value = prose ?? simpleValueOf(entry);
    if (value !== undefined) take(entry, value, !entry.isWellFormed || (prose !== undefined && NOT_PLAIN.test(prose)));
  }
  const lines = Object.fromEntries(entries.map(({ key, index }) => [key, firstLine + index]));
  if (isComplete && taken.size === Object.keys(lines).length && taken.size === entries.length) {
    return { data: Object.fromEntries([...taken].map(([{ key }, value]) => [key, value])), lines, repairs };
  }

  const parse = (): ReturnType<typeof parseYaml> => {
    const mended = [...rows];
    for (const entry of entries) {
      const value = taken.get(entry);
      if (value !== undefined) mended.fill("", entry.index, entry.index + entry.tail.length + 1);
      if (value !== undefined || !entry.isWellFormed)
        mended[entry.index] = `${entry.key}: ${value === undefined ? entry.head : JSON.stringify(value)}`;
    }
    return parseYaml(mended.join("\n"));
  };
  let parsed = parse();
  if ("problem" in parsed && !parsed.isLimit) {
    for (const entry of entries) {
      const value = taken.has(entry) ? undefined : rescue(entry);
      if (value !== undefined) take(entry, value, true);
    }
    parsed = parse();
  }
  if ("problem" in parsed) {
    const place = { file, line: firstLine + parsed.line - 1 };
    fail(parsed.isLimit ? "limit-exceeded" : "invalid-header", `The header cannot be read. ${parsed.problem}.`, place);
  }
  const data = parsed.value ?? {};
  if (!isRecord(data))
    fail("invalid-header", "The header is not made of `key: value` lines.", { file, line: firstLine });
  return { data, lines, repairs };
}
