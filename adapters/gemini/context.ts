// The block in GEMINI.md.

import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { fullDescription } from "../../src/emit/folder.ts";
import { addToBlock, printInstructions } from "../../src/emit/instructions.ts";
import type { Instructions, Package } from "../../src/model/package.ts";
import { BLOCK_MARKER } from "../../src/model/plan.ts";
import type { Skill } from "../../src/model/skill.ts";
import { hasConflict } from "../../src/read/conflicts.ts";
import { estimateTokens } from "../../src/util/tokens.ts";
import { count, oneLine } from "../../src/util/wording.ts";
import index from "../../templates/gemini-index.hbs";
import section from "../../templates/gemini-skill.hbs";
import { foldersOf, type OutputPaths, packagePhrase } from "./paths.ts";

/** Gemini replaces such a word with the file of that name, or with an error. */
const IMPORT = /(^|\s)@[A-Za-z./]/;

/** A skill's whole text, in a fence longer than any run of backticks in it. Gemini imports nothing inside a fence. */
export function inlineText(draft: Draft, skill: Skill, folder: string, paths: OutputPaths): string {
  const name = skill.name === skill.id ? skill.id : `${skill.id} (${skill.name})`;
  const body = printBody(skill, foldersOf(draft, skill, folder, paths));
  const text = section({
    name,
    description: oneLine(fullDescription(skill)),
    folder: (skill.resources.length > 0 || Boolean(skill.linksTo?.length)) && `\`${paths.shown}${folder}\``,
    body,
  }).trimEnd();
  return fenced(text);
}

function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return `${fence}markdown\n${text}\n${fence}`;
}

function addParagraph(draft: Draft, value: string, owner: string, paths: OutputPaths): void {
  draft.plan.entries.push({ kind: "text", path: paths.contextFile, value, owner });
}

/** Returns the file that holds each text. */
export function addInline(draft: Draft, texts: Map<Skill, string>, paths: OutputPaths): Map<Skill, string> {
  if (texts.size > 0) addParagraph(draft, index({ package: draft.request.metadata.name }).trim(), "", paths);
  // Gemini pairs backticks over a whole file, so one stray tick of the user's would undo a fence in GEMINI.md.
  // Where that matters, each text gets a file of its own, and the block holds no backtick at all.
  const isImported = [...texts.values()].some(
    (text) => IMPORT.test(text) || hasConflict(text) || text.search(BLOCK_MARKER) >= 0,
  );
  const files = new Map<Skill, string>();
  for (const [skill, text] of texts) {
    const path = `skillc/context/${skill.id}.md`;
    if (isImported) draft.file(paths.prefix + path, `${text}\n`, skill.file);
    addParagraph(draft, isImported ? `@${paths.importPrefix}${path}` : text, skill.file, paths);
    files.set(skill, isImported ? paths.prefix + path : paths.contextFile);
  }
  return files;
}

export function addIndex(draft: Draft, ids: string[], paths: OutputPaths): void {
  const names = ids.join(", ");
  if (names) addParagraph(draft, index({ package: draft.request.metadata.name, names }).trim(), "", paths);
}

/** A text that Gemini would misread, or that would upset the backticks of what follows, gets a fenced file of its own. */
export function addInstructions(
  draft: Draft,
  instructions: Instructions[],
  { name }: Package,
  paths: OutputPaths,
): void {
  const file = instructions[0]?.file ?? "";
  const text = printInstructions(instructions, packagePhrase(draft, name, paths));
  const hasStrayTick = text.replace(/(`+)[\s\S]*?\1/g, "").includes("`");
  const path = `skillc/instructions/${name}.md`;
  const isImported = hasStrayTick || IMPORT.test(text);
  if (isImported) draft.file(paths.prefix + path, `${fenced(text)}\n`, file);
  addToBlock(draft, paths.contextFile, isImported ? `@${paths.importPrefix}${path}` : text, file);
  draft.plan.notes.push(
    `The instructions of ${name} add about ${count(estimateTokens(text), "token")} to every request.`,
  );
}
