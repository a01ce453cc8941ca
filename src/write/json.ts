// Entries in a JSON file that may hold comments. Edits are made at offsets, so nothing else is reformatted.
import { createScanner, stripComments } from "jsonc-parser";
import { fail } from "../model/diagnostic.ts";
import { dataOf, type JsonNode, parseJsonTree } from "../read/json.ts";
import { canonical } from "../util/collections.ts";
import { lineAt } from "../util/text.ts";
import { type Editor, lineEndOf, type ValueEntry } from "./editor.ts";
import type { Undo } from "./manifest.ts";

let lastParsed: { text: string; tree: JsonNode } | undefined;

function treeOf(text: string, file: string): JsonNode {
  if (lastParsed?.text !== text) lastParsed = { text, tree: parseJsonTree(text, file, "invalid-shared-file") };
  return lastParsed.tree;
}

function wrongShape(path: string[], type: string, file: string): never {
  return fail("invalid-shared-file", `${path.join(".") || "The file"} is not a JSON ${type}.`, { file });
}

function nodeAt(text: string, path: string[], file: string): JsonNode | undefined {
  let node: JsonNode | undefined = treeOf(text, file);
  for (const [depth, key] of path.entries()) {
    if (node && node.type !== "object") wrongShape(path.slice(0, depth), "object", file);
    const [property, duplicate]: JsonNode[] =
      node?.children?.filter(({ children }) => children?.[0]?.value === key) ?? [];
    if (duplicate)
      fail("invalid-shared-file", `The key ${path.slice(0, depth + 1).join(".")} is there twice.`, {
        file,
        line: lineAt(text, duplicate.offset),
        hint: "Keep one. If a merge made this, restore the file from either branch, and run `skillc install`.",
      });
    node = property?.children?.[1];
  }
  return node;
}

/**
 * The longest string in a value, by which an edited list item is recognized. In a hook it is the command, which edits
 * rarely change.
 */
function signatureOf(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  return Object.values(value)
    .map(signatureOf)
    .reduce((longest, text) => (text.length > longest.length ? text : longest), "");
}

function holdsSignature(value: unknown, ours: unknown): boolean {
  return JSON.stringify(value).includes(JSON.stringify(signatureOf(ours)).slice(1, -1));
}

/** The node of an entry: the value under its key, or the list item that equals it or is an edited copy of it. */
function nodeOf(text: string, entry: ValueEntry, all: ValueEntry[], file: string): JsonNode | undefined {
  const node = nodeAt(text, entry.at, file);
  if (entry.kind === "key" || !node) return node;
  if (node.type !== "array") wrongShape(entry.at, "list", file);
  const items = (node.children ?? []).map((item) => ({ item, value: dataOf(item) }));
  const wanted = canonical(entry.value);
  const isEdit = (value: unknown): boolean =>
    typeof value === "object" &&
    holdsSignature(value, entry.value) &&
    !all.some((other) => canonical(other.value) === canonical(value));
  return (items.findLast(({ value }) => canonical(value) === wanted) ?? items.findLast(({ value }) => isEdit(value)))
    ?.item;
}

function endOf(node: JsonNode): number {
  return node.offset + node.length;
}

/** The offset of the comma after a member, if there is one. */
function commaAfter(text: string, member: JsonNode): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
}

function insert(
  text: string,
  path: string[],
  key: string | undefined,
  value: unknown,
  undo: Undo,
  file: string,
): string {
  const container = nodeAt(text, path, file);
  const id = JSON.stringify(path);
  if (!container) {
    const made = insert(text, path.slice(0, -1), path.at(-1), key === undefined ? [] : {}, undo, file);
    undo[id] = null;
    return insert(made, path, key, value, undo, file);
  }
  const close = endOf(container) - 1;
  const inner = text.slice(container.offset + 1, close);
  const last = container.children?.at(-1);
  const lineEnd = lineEndOf(text);
  const step = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const isOneLine = last !== undefined && !inner.includes("\n");
  const newLine =
    lineEnd +
    (last && inner.slice(0, last.offset - container.offset).includes("\n")
      ? indentAt(text, last.offset)
      : outer + step);
  const printed =
    (key === undefined ? "" : `${JSON.stringify(key)}: `) +
    JSON.stringify(value, null, isOneLine ? 0 : step).replaceAll("\n", newLine);
  const at = container.offset + 1 + inner.trimEnd().length;
  if (!last) {
    if (!(id in undo)) undo[id] = inner;
    return text.slice(0, at) + newLine + printed + lineEnd + outer + text.slice(close);
  }
  const member = (isOneLine ? " " : newLine) + printed;
  if (commaAfter(text, last) !== undefined) return `${text.slice(0, at)}${member},${text.slice(at)}`;
  return `${text.slice(0, endOf(last))},${text.slice(endOf(last), at)}${member}${text.slice(at)}`;
}

function cut(text: string, value: JsonNode, path: string[], undo: Undo, file: string): string {
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const start = text.slice(0, member.offset).trimEnd().length;
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  // If a line comment precedes the member, its newline stays, or the text after the member would join the comment.
  const wouldJoinComment =
    /\/\/.*$/.test(text.slice(previous ? endOf(previous) : member.parent?.offset, start)) &&
    !/^,?[ \t]*\r?\n/.test(text.slice(endOf(member)));
  const spans = [
    [wouldJoinComment ? member.offset : start, endOf(member)],
    ...(comma === undefined ? [] : [[comma, comma + 1]]),
  ] as [number, number][];
  const rest = spans
    .sort((a, b) => b[0] - a[0])
    .reduce((result, [from, to]) => result.slice(0, from) + result.slice(to), text);

  const id = JSON.stringify(path);
  const original = undo[id];
  if (siblings.length > 1 || original === undefined) return rest;
  delete undo[id];
  const container = nodeAt(rest, path, file) as JsonNode;
  const isAsWeFoundIt = rest.slice(container.offset + 1, endOf(container) - 1).trim() === (original ?? "").trim();
  if (!isAsWeFoundIt) return rest;
  if (original === null) return cut(rest, container, path.slice(0, -1), undo, file);
  return rest.slice(0, container.offset + 1) + original + rest.slice(endOf(container) - 1);
}

/**
 * Our item may contain a one-element list, as a hook group contains its hook. If the user has added elements to that
 * list, this returns our element, so that only it is removed.
 */
function ourPartOf(node: JsonNode, ours: unknown): JsonNode | undefined {
  const lists = (node.children ?? [])
    .flatMap((property) => property.children?.[1] ?? [])
    .filter(({ type }) => type === "array");
  const members = lists.find(({ children = [] }) => children.length > 1)?.children ?? [];
  return members.find((member) => holdsSignature(dataOf(member), ours));
}

function containerPath({ kind, at }: ValueEntry): string[] {
  return kind === "key" ? at.slice(0, -1) : at;
}

export const jsonEditor: Editor<ValueEntry> = {
  blank: "{}\n",
  state(text, entry, all, file) {
    const node = nodeOf(text, entry, all, file);
    if (!node) return "absent";
    // A comment inside our value counts as a hand edit, because replacing the value would delete it.
    const written = text.slice(node.offset, endOf(node));
    return canonical(dataOf(node)) === canonical(entry.value) && stripComments(written) === written
      ? "same"
      : "different";
  },
  replace(text, before, after, undo, file) {
    let result = text;
    for (const entry of before.toReversed()) {
      const node = nodeOf(result, entry, before, file);
      const inner = node && entry.kind === "item" ? ourPartOf(node, entry.value) : undefined;
      if (inner) result = cut(result, inner, [], {}, file);
      else if (node) result = cut(result, node, containerPath(entry), undo, file);
    }
    for (const entry of after)
      result = insert(
        result,
        containerPath(entry),
        entry.kind === "key" ? entry.at.at(-1) : undefined,
        entry.value,
        undo,
        file,
      );
    return result;
  },
};
