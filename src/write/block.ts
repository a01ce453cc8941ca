// Edits the block between the skillc:begin and skillc:end markers of a text file.
import { fail } from "../model/diagnostic.ts";
import { BLOCK_MARKER, type Entry } from "../model/plan.ts";
import { type Editor, lineEndOf } from "./editor.ts";

type TextEntry = Extract<Entry, { kind: "text" }>;

const BEGIN = "<!-- skillc:begin (generated: edit the source, and keep your own text outside these markers) -->";
const END = "<!-- skillc:end -->";

function findBlock(text: string, file: string): { start: number; end: number; inner: string } | undefined {
  const markers = [...text.matchAll(BLOCK_MARKER)];
  const [begin, end] = markers;
  if (!begin) return undefined;
  if (markers.length !== 2 || begin[1] !== "begin" || end?.[1] !== "end") {
    fail("invalid-shared-file", "The skillc:begin and skillc:end markers do not make one pair.", { file });
  }
  const inner = text.slice(begin.index + begin[0].length, end.index).replaceAll("\r\n", "\n");
  return { start: begin.index, end: end.index + end[0].length, inner };
}

function innerOf(entries: TextEntry[]): string {
  return `\n\n${entries.map(({ value }) => value).join("\n\n")}\n\n`;
}

export function blockText(entries: TextEntry[]): string {
  return BEGIN + innerOf(entries) + END;
}

/** The text between the markers. */
export function blockOf(text: string, file: string): string {
  return findBlock(text, file)?.inner ?? "";
}

/** The user's own text in a file that may hold our block. */
export function withoutBlock(text: string, file: string): string {
  return blockEditor.replace(text, [], [], {}, file);
}

/** Which of our paragraphs the block holds, in any order, as a merge may reorder them. Undefined if it holds any other text. */
function paragraphsIn(text: string, all: TextEntry[], file: string): Set<string> | undefined {
  let rest = findBlock(text, file)?.inner;
  if (rest === undefined) return new Set();
  const values = all.map(({ value }) => value);
  if (rest === innerOf(all)) return new Set(values);
  const present = new Set<string>();
  for (const value of values.sort((a, b) => b.length - a.length)) {
    const without: string = rest.replace(`\n${value.replaceAll("\r\n", "\n")}\n`, "\n");
    if (without !== rest) present.add(value);
    rest = without;
  }
  return rest.trim() === "" && present.size > 0 ? present : undefined;
}

/** Caches `paragraphsIn`, so that a block is parsed once and not once for each paragraph. */
const readings = new WeakMap<TextEntry[], { text: string; present?: Set<string> }>();

export const blockEditor: Editor<TextEntry> = {
  blank: "",
  state(text, entry, all, file) {
    if (readings.get(all)?.text !== text) readings.set(all, { text, present: paragraphsIn(text, all, file) });
    const present = readings.get(all)?.present;
    return present ? (present.has(entry.value) ? "same" : "absent") : "different";
  },
  replace(text, _, after, undo, file) {
    const block = findBlock(text, file);
    const lineEnd = lineEndOf(text);
    const printed = blockText(after).replace(/\r?\n/g, lineEnd);
    if (!block) {
      if (after.length === 0) return text;
      undo.lead = text === "" ? "" : lineEnd.repeat(text.endsWith("\n") ? 1 : 2);
      return text + undo.lead + printed + lineEnd;
    }
    const [above, below] = [text.slice(0, block.start), text.slice(block.end)];
    if (after.length > 0) return above + printed + below;
    const rest = below.replace(/^\r?\n/, "");
    // Text that the user added below still needs a line of its own.
    const lead = rest !== "" && undo.lead === lineEnd.repeat(2) ? lineEnd : (undo.lead ?? "");
    delete undo.lead;
    return (above.endsWith(lead) ? above.slice(0, above.length - lead.length) : above) + rest;
  },
};
