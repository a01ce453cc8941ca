import type { Entry } from "../model/plan.ts";
import type { Undo } from "./manifest.ts";

/** Edits our entries in one format, and keeps every other byte. Removing what was added gives the text back. */
export interface Editor<E extends Entry = Entry> {
  /** The text of a file that we create, before any entry. */
  blank: string;
  /** How an entry stands in the text. `all` are the entries that were written with it. */
  state(text: string, entry: E, all: E[], file: string): "same" | "different" | "absent";
  /** Takes `before` out and puts `after` in. It notes in `undo` what it needs to reverse that. */
  replace(text: string, before: E[], after: E[], undo: Undo, file: string): string;
}

export type ValueEntry = Extract<Entry, { kind: "key" | "item" }>;

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
