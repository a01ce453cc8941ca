// Decides the new text of one file that we share with its user.

import { diagnostic, fail, probe, SkillcError } from "../model/diagnostic.ts";
import type { Entry } from "../model/plan.ts";
import { sidesOf } from "../read/conflicts.ts";
import { canonical, groupBy, uniqueBy } from "../util/collections.ts";
import { blockEditor, blockOf } from "./block.ts";
import type { Editor } from "./editor.ts";
import { jsonEditor } from "./json.ts";
import type { SharedFile } from "./manifest.ts";
import { tomlEditor } from "./toml.ts";

function editorFor(file: string): Editor {
  return (file.endsWith(".json") ? jsonEditor : file.endsWith(".toml") ? tomlEditor : blockEditor) as Editor;
}

/** The identity of an entry in its file: its key, or for a list item or a paragraph its value. A slot holds one entry. */
export function slotOf(entry: Entry): string {
  return canonical(entry.kind === "key" ? entry.at : entry.kind === "item" ? [entry.at, entry.value] : entry.value);
}

function labelOf(entry: Entry): string {
  return entry.kind === "text" ? "The skillc block" : entry.at.join(".");
}

/** The text to edit. A missing or empty file is treated as the editor's blank document. */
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

/** One entry for each slot. After a merge the manifest may have two, and the one that the file holds is chosen. */
function distinctIn(document: string, entries: Entry[], editor: Editor, file: string): Entry[] {
  return [...groupBy(entries, slotOf).values()].map(
    (candidates) =>
      (candidates.length > 1 && candidates.find((entry) => editor.state(document, entry, entries, file) === "same")) ||
      candidates[0],
  );
}

/** Our side of a file in which git has marked conflicts, provided that the sides differ only in skillc's entries. */
function withoutConflicts(text: string, before: SharedFile | undefined, editor: Editor, file: string): string {
  const sides = sidesOf(text);
  if (sides.length === 1) return text;
  const { entries = [], undo = {} } = before ?? {};
  const usersOwn = (side: string): string | undefined =>
    probe(() => {
      const document = documentOf(side, editor);
      return editor
        .replace(document, distinctIn(document, entries, editor, file), [], { ...undo }, file)
        .replace(/\s+/g, "");
    });
  // Conflict markers in the user's own prose can stay, as long as there are none inside our block.
  const isBlockWhole =
    editor === (blockEditor as Editor) && probe(() => !/^(<{7}|={7}|>{7})/m.test(blockOf(text, file)));
  const [ours, theirs] = sides.map(usersOwn);
  if (ours !== undefined && ours === theirs) return sides[0];
  return isBlockWhole
    ? text
    : fail("merge-conflict", "The conflict here is not only about skillc's entries.", { file });
}

export interface SharedOptions {
  force?: boolean;
  /** Set for an install. Returns true for an owner that belongs to another package. */
  keeps?: (owner: string) => boolean;
}

/** Returns the file's new text and manifest record. `found` and `text` are undefined for a file that does not exist. */
export function editShared(
  found: string | undefined,
  before: SharedFile | undefined,
  wanted: Entry[],
  file: string,
  options: SharedOptions,
): { text?: string; record: SharedFile } {
  const editor = editorFor(file);
  const text = found === undefined ? found : withoutConflicts(found, before, editor, file);
  // After a conflict, the entries of the other side have to be put back, whichever package they are for.
  const keeps = text === found ? options.keeps : () => false;
  const { force } = options;
  const document = documentOf(text, editor);
  const undo = { ...before?.undo };
  const ours = distinctIn(document, before?.entries ?? [], editor, file);
  const states = new Map(ours.map((entry) => [slotOf(entry), editor.state(document, entry, ours, file)]));
  // A client may record its trust in a hook by list index, so an install leaves unchanged entries where they are. A
  // build rewrites all entries in a fixed order.
  const isWanted = (entry: Entry): boolean =>
    wanted.some((other) => slotOf(other) === slotOf(entry) && canonical(other.value) === canonical(entry.value));
  const stays = (entry: Entry): boolean =>
    keeps !== undefined &&
    isWanted(entry) &&
    // The block is always rewritten whole. Another package's paragraph that was deleted from it is not put back.
    (entry.kind === "text"
      ? keeps(entry.owner) && states.get(slotOf(entry)) === "absent"
      : keeps(entry.owner) || states.get(slotOf(entry)) === "same");
  const staying = new Set(ours.filter(stays).map(slotOf));
  const moving = (list: Entry[]): Entry[] => list.filter((entry) => !staying.has(slotOf(entry)));

  const conflicts = moving(ours)
    .filter((entry) => states.get(slotOf(entry)) === "different" && !before?.isMerged)
    .map((entry) => diagnostic("hand-edited", `${labelOf(entry)} was edited by hand.`, { file }));
  const replaced: Entry[] = [];
  const distinctWanted = uniqueBy(wanted, slotOf);
  const entries = wanted.filter((entry) => {
    const isOurs = entry.kind === "text" ? ours.length > 0 : states.has(slotOf(entry));
    const state = isOurs ? "absent" : editor.state(document, entry, distinctWanted, file);
    // A different list item is no conflict: ours is added beside the user's.
    if (state === "different" && entry.kind !== "item") {
      conflicts.push(
        diagnostic("not-ours", `${labelOf(entry)} is already there, and skillc did not write it.`, { file }),
      );
      replaced.push(entry);
    }
    // An equal entry that the user wrote is not recorded as ours, so that an uninstall leaves it.
    return state !== "same" || entry.kind === "text";
  });
  if (conflicts.length > 0 && !force) throw new SkillcError(uniqueBy(conflicts, ({ message }) => message));

  const record = { entries, undo };
  const [out, into] = [moving(ours), moving(uniqueBy(entries, slotOf))];
  const values = (list: Entry[]): string => canonical(list.map((entry) => [slotOf(entry), entry.value]));
  if (out.every((entry) => states.get(slotOf(entry)) === "same") && values(out) === values(into))
    return { text, record };
  if (document !== text) undo.file = text ?? null;
  const edited = editor.replace(document, [...out, ...replaced], into, undo, file);
  if (entries.length > 0) return { text: edited, record };
  const isAsWeFoundIt = "file" in undo && edited.replaceAll("\r", "") === editor.blank;
  return {
    text: isAsWeFoundIt ? (undo.file ?? undefined) : "unended" in undo ? edited.replace(/\r?\n$/, "") : edited,
    record,
  };
}
