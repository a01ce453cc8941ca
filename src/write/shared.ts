// Decides the new text of one file that we share with its user.
import { uniqueBy } from "../model/collections.ts";
import { type Diagnostic, diagnostic, SkillcError } from "../model/diagnostic.ts";
import type { Entry } from "../model/plan.ts";
import { blockEditor } from "./block.ts";
import { canonical, type Editor } from "./editor.ts";
import { jsonEditor } from "./json.ts";
import type { SharedFile } from "./manifest.ts";
import { tomlEditor } from "./toml.ts";

function editorFor(file: string): Editor {
  return (file.endsWith(".json") ? jsonEditor : file.endsWith(".toml") ? tomlEditor : blockEditor) as Editor;
}

/** Entries with one slot cannot both be in a file. */
export function slotOf(entry: Entry): string {
  return canonical(entry.kind === "key" ? entry.at : entry.kind === "item" ? [entry.at, entry.value] : entry.value);
}

function labelOf(entry: Entry): string {
  return entry.kind === "text" ? "The skillc block" : entry.at.join(".");
}

/** A file that was only touched holds no document yet. */
function documentOf(text: string | undefined, editor: Editor): string {
  return text === undefined || (editor.blank !== "" && text.trim() === "") ? editor.blank : text;
}

/** Whether a file holds the given entries, and none of the others. */
export function holdsExactly(text: string | undefined, entries: Entry[], others: Entry[], file: string): boolean {
  const editor = editorFor(file);
  const state = (entry: Entry, all: Entry[]): string =>
    editor.state(documentOf(text, editor), entry, uniqueBy(all, slotOf), file);
  const slots = new Set(entries.map(slotOf));
  return (
    entries.every((entry) => state(entry, entries) === "same") &&
    others.every((entry) => slots.has(slotOf(entry)) || state(entry, others) !== "same")
  );
}

/** `text` is undefined for a file that is not there, on the way in and on the way out. */
export function editShared(
  text: string | undefined,
  before: SharedFile | undefined,
  wanted: Entry[],
  file: string,
  { force, isShared }: { force?: boolean; isShared?: boolean },
): { text?: string; record: SharedFile } {
  const editor = editorFor(file);
  const document = documentOf(text, editor);
  const undo = { ...before?.undo };
  const ours = uniqueBy(before?.entries ?? [], slotOf);
  const ourSlots = new Set(ours.map(slotOf));
  const conflicts: Diagnostic[] = [];
  const replaced: Entry[] = [];

  const states = ours.map((entry) => editor.state(document, entry, ours, file));
  for (const entry of ours.filter((_, index) => states[index] === "different")) {
    conflicts.push(diagnostic("hand-edited", `${labelOf(entry)} was edited by hand.`, { file }));
  }
  const entries = wanted.filter((entry) => {
    const isOurs = entry.kind === "text" ? ours.length > 0 : ourSlots.has(slotOf(entry));
    const state = isOurs ? "absent" : editor.state(document, entry, uniqueBy(wanted, slotOf), file);
    // A list has room for the user's item and ours.
    if (state === "different" && entry.kind !== "item") {
      conflicts.push(
        diagnostic("not-ours", `${labelOf(entry)} is already there, and skillc did not write it.`, { file }),
      );
      replaced.push(entry);
    }
    // What the user has already set is theirs, and must outlast our entries.
    return state !== "same" || entry.kind === "text";
  });
  if (conflicts.length > 0 && !force) throw new SkillcError(uniqueBy(conflicts, ({ message }) => message));

  const after = uniqueBy(entries, slotOf);
  const values = (list: Entry[]): string => canonical(list.map((entry) => [slotOf(entry), entry.value]));
  if (states.every((state) => state === "same") && values(ours) === values(after))
    return { text, record: { entries, undo } };
  if (document !== text) undo.file = text ?? null;
  // A client may trust a hook by its place in a list, so an install moves no item that stays. A build gives one fixed order.
  const staying = new Set(
    ours
      .filter(
        (entry, index) =>
          isShared &&
          entry.kind === "item" &&
          states[index] === "same" &&
          after.some((one) => slotOf(one) === slotOf(entry)),
      )
      .map(slotOf),
  );
  const moving = (list: Entry[]): Entry[] => list.filter((entry) => !staying.has(slotOf(entry)));
  const edited = editor.replace(document, moving([...ours, ...replaced]), moving(after), undo, file);
  const isAsWeFoundIt = after.length === 0 && "file" in undo && edited === editor.blank;
  return { text: isAsWeFoundIt ? (undo.file ?? undefined) : edited, record: { entries, undo } };
}
