// Prints headers and data files, strictly.

import type { Content } from "../util/content.ts";
import { yaml } from "../util/lazy-yaml.ts";

/** Three dashes end a header early in one client. The rest are line breaks, or invalid, to some YAML parsers. */
const NEEDS_ESCAPE = /---|[\u007F-\u009F\u2028\u2029\uFEFF\uFFFE\uFFFF]/g;
const OPTIONS = {
  lineWidth: 0,
  blockQuote: false,
  doubleQuotedAsJSON: true,
  aliasDuplicateObjects: false,
  compat: "yaml-1.1",
} as const;

function escapeMatch(match: string): string {
  return match === "---" ? "-\\u002D-" : `\\u${match.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Text that every YAML parser reads as itself. Most headers hold nothing else, and skip the printer. */
const PLAIN =
  /^(?!(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$)[a-z\u00C0-\u1FFF\u3400-\uD7FF][ !"$-~\u00A1-\u2027\u3001-\uD7FF\uFF01-\uFFEE]*$|^\d+\.\d+\.\d+$/i;

function isPlain(value: unknown): boolean {
  return (
    typeof value === "string" &&
    PLAIN.test(value) &&
    !" :".includes(value.at(-1) ?? "") &&
    !value.includes(": ") &&
    !value.includes("---")
  );
}

function printField(key: string, value: unknown): string {
  const isPlainKey = key.length < 100 && isPlain(key);
  if (isPlainKey && (isPlain(value) || typeof value === "boolean")) return `${key}: ${value}\n`;
  const { stringify } = yaml();
  const json = JSON.stringify([key, value]);
  if (json.search(NEEDS_ESCAPE) < 0 && !json.includes("\\")) return stringify({ [key]: value }, OPTIONS);
  const defaultKeyType = isPlainKey && typeof value === "string" ? "PLAIN" : null;
  return stringify({ [key]: value }, { ...OPTIONS, defaultStringType: "QUOTE_DOUBLE", defaultKeyType }).replace(
    NEEDS_ESCAPE,
    escapeMatch,
  );
}

export function printYaml(fields: Record<string, unknown>): string {
  let text = "";
  for (const key in fields) if (fields[key] !== undefined) text += printField(key, fields[key]);
  return text;
}

export function printMarkdown(header: Record<string, unknown>, body: string): Content {
  return [`---\n${printYaml(header)}---\n\n`, body, body.endsWith("\n") ? "" : "\n"];
}

export function printJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
