// The repairs of `check --fix`. They leave every other byte of a file as it is.
import { readFileSync } from "node:fs";
import type { Node } from "../../files/tree.ts";
import { type Diagnostic, diagnostic, probe } from "../../model/diagnostic.ts";
import { parseFrontmatter } from "../../read/frontmatter.ts";
import { cleanText, decode } from "../../util/text.ts";
import { replaceText } from "../../write/atomic.ts";

const STRAY_START = /^\uFEFF?(\s*(?=---[ \t]*\r?\n))?/;

function rawText({ real, path }: Node): string {
  return decode(readFileSync(real), path);
}

export function checkStart(file: Node): Diagnostic[] {
  const message =
    "A byte-order mark or blank lines come first. skillc reads past them, and clients that are given this file do not.";
  return STRAY_START.exec(rawText(file))?.[0] ? [diagnostic("stray-start", message, { file: file.path, line: 1 })] : [];
}

export function repaired(raw: string, file: string): string {
  const text = raw.replace(STRAY_START, "");
  if (!/\.md$/i.test(file)) return text;
  const before = parseFrontmatter(cleanText(text), file);
  const rows = text.split(/(?<=\n)/);
  for (const { key, value, line, lastLine } of before.repairs.toSorted((a, b) => b.line - a.line)) {
    const typed = rows.slice(line - 1, lastLine).join("");
    const comment = value.includes(" # ") ? "" : (/[ \t]+# .*/.exec(typed)?.[0] ?? "");
    rows.splice(
      line - 1,
      lastLine - line + 1,
      `${key}: ${JSON.stringify(value)}${comment}${/\r?\n$/.exec(typed)?.[0] ?? ""}`,
    );
  }
  const result = rows.join("");
  const after = probe(() => parseFrontmatter(cleanText(result), file));
  return JSON.stringify([after?.data, after?.body]) === JSON.stringify([before.data, before.body]) ? result : text;
}

/** Repairs a file in place. Returns true if it changed. */
export function fixFile(file: Node): boolean {
  const raw = rawText(file);
  const text = repaired(raw, file.path);
  if (text !== raw) replaceText(file.real, text);
  return text !== raw;
}
