import type { Entry } from "../model/plan.ts";
import type { Undo } from "./manifest.ts";

/** Edits our entries in one file format, and keeps every other byte. Removing the added entries restores the original text. */
export interface Editor<E extends Entry = Entry> {
  /** The text of a file that we create, before any entry. */
  blank: string;
  /** Whether the text holds an entry unchanged, edited or not at all. `all` are the entries that were written with it. */
  state(text: string, entry: E, all: E[], file: string): "same" | "different" | "absent";
  /** Removes the `before` entries and adds the `after` entries. It records in `undo` what a later removal needs. */
  replace(text: string, before: E[], after: E[], undo: Undo, file: string): string;
}

export type ValueEntry = Extract<Entry, { kind: "key" | "item" }>;

export function lineEndOf(text: string): string {
  return text.includes("\r\n") ? "\r\n" : "\n";
}
