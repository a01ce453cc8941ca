// Takes out of a file's text whatever a client could start. Adapters say which keys matter in their formats.
import { probe } from "../model/diagnostic.ts";
import type { Disarm } from "../model/offers.ts";
import { parseJson } from "../read/json.ts";
import { isRecord } from "../util/collections.ts";
import type { Settings } from "./user-files.ts";

const HEADER = /^\s*---[^\n]*\n[\s\S]*?\n---/;

export function pickKeys(data: unknown, keys: string[]): Settings {
  return Object.fromEntries(Object.entries(isRecord(data) ? data : {}).filter(([key]) => keys.includes(key)));
}

/** A Markdown file's header with its `---` lines, or an empty text. */
export function headerOf(text: string): string {
  return HEADER.exec(text)?.[0] ?? "";
}

/** Each snippet becomes the shell's empty command. It stays a snippet, as a client may treat a file that has one differently. */
export function withEmptySnippets(text: string): string {
  return text.replace(/```![\s\S]*?```/g, "```!\n:\n```").replace(/(?<=^|\s)!`[^`]+`/g, "!`:`");
}

/**
 * Empties the snippets, and removes these keys of the header. The header is edited as text, so that the client still
 * meets the author's own YAML, with its faults.
 */
export function disarmMarkdown(keys: string[]): Disarm {
  const field = new RegExp(`^["']?(${keys.join("|")})["']?[ \\t]*:.*\\r?\\n(([ \\t#].*|- .*)?\\r?\\n)*`, "gm");
  return (text) => {
    const header = headerOf(text);
    return header.replace(field, "") + withEmptySnippets(text.slice(header.length));
  };
}

/** Rewrites a JSON object as what `keep` takes from it. A file that does not parse stays one that does not. */
export function disarmJson(keep: (data: Settings) => Settings): Disarm {
  return (text) => {
    const data = probe(() => parseJson(text, ""));
    if (!isRecord(data)) return "{";
    return JSON.stringify(keep(data), (_, value) => (typeof value === "string" ? withEmptySnippets(value) : value));
  };
}
