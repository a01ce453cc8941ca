// Decides the new text of one file that we share with its user.
import { canonical, uniqueBy } from "../model/collections.ts";
import { diagnostic, SkillcError } from "../model/diagnostic.ts";
import type { Entry } from "../model/plan.ts";
import { blockEditor } from "./block.ts";
import type { Editor } from "./editor.ts";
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

export interface SharedOptions {
  force?: boolean;
  /** Set for an install. It says whose entries are other packages'. */
  keeps?: (owner: string) => boolean;
}

/** `text` is undefined for a file that is not there, on the way in and on the way out. */
export function editShared(
  text: string | undefined,
  before: SharedFile | undefined,
  wanted: Entry[],
  file: string,
  { force, keeps }: SharedOptions,
): { text?: string; record: SharedFile } {
  const editor = editorFor(file);
  const document = documentOf(text, editor);
  const undo = { ...before?.undo };
  const ours = uniqueBy(before?.entries ?? [], slotOf);
  const states = new Map(ours.map((entry) => [slotOf(entry), editor.state(document, entry, ours, file)]));
  // A client may trust a hook by its place in a list, so an install moves nothing that stays. A build gives one fixed order.
  const isWanted = (entry: Entry): boolean =>
    wanted.some((one) => slotOf(one) === slotOf(entry) && canonical(one.value) === canonical(entry.value));
  const stays = (entry: Entry): boolean =>
    keeps !== undefined &&
    entry.kind !== "text" &&
    isWanted(entry) &&
    (keeps(entry.owner) || states.get(slotOf(entry)) === "same");
  const staying = new Set(ours.filter(stays).map(slotOf));
  const moving = (list: Entry[]): Entry[] => list.filter((entry) => !staying.has(slotOf(entry)));

  const conflicts = moving(ours)
    .filter((entry) => states.get(slotOf(entry)) === "different")
    .map((entry) => diagnostic("hand-edited", `${labelOf(entry)} was edited by hand.`, { file }));
  const replaced: Entry[] = [];
  const entries = wanted.filter((entry) => {
    const isOurs = entry.kind === "text" ? ours.length > 0 : states.has(slotOf(entry));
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
