// Finds the words of any client in a text.
import type { Concept, UsedWord, Vocabulary } from "../model/vocabulary.ts";
import { groupBy, uniqueBy } from "../util/collections.ts";
import { escapeRegExp } from "../util/text.ts";

/** `fileName` is given for a reference. One that is named for a client is about that client, and means its words as they are. */
export type WordFinder = (text: string, fileName?: string) => UsedWord[];

/** After a name: "Read tool", "`Read`, `Grep` and `Glob` tools", or a call such as `Skill("x")`. */
const TOOL_AFTER =
  /^[`*]*(?:(?:, |\/|,? and |,? or )[`*]*[A-Za-z_]+[`*]*){0,5} tools?\b|^\((?:skill|subagent|"[a-z-]+(?::|"\)))/;
const TOOL_BEFORE = /\b(?:[Uu]se|[Uu]sing|[Cc]all|via) (?:the )?`$/;
/** After a client's name, where that means the agent that reads the text. */
const AGENT_AFTER = /^(?: Code| CLI)? (?:should|must|will|needs)\b/;

/** These have a form, and no fixed spelling. */
const FORMS: [UsedWord, RegExp][] = [
  [
    { word: "@path", concept: "fileMention" },
    /@(?<=(?:^|\s)@)(?:$|[\w./~-]{1,200}\.(?:md|txt|json|ya?ml|toml|[jt]sx?|py|dot)(?![\w(/-]))/,
  ],
  [
    { word: "/name", concept: "typedCommand" },
    /\/(?<=\b(?:[Rr]un|[Ii]nvoke|[Tt]ype|[Uu]se) `?\/)[a-z][\w:-]+(?![\w/.:-]*[/.]\w)|`\/[a-z][\w:-]+` (?:command|skill)/,
  ],
];

function isMeant({ concept }: UsedWord, isToolWord: boolean, text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 12), start), text.slice(end, end + 120)];
  if (/\w$/.test(before) || (/\w$/.test(text[end - 1] as string) && concept !== "serverTool" && /^[\w-]/.test(after)))
    return false;
  if (concept === "clientName") return AGENT_AFTER.test(after);
  return !isToolWord || TOOL_AFTER.test(after) || (TOOL_BEFORE.test(before) && after.startsWith("`"));
}

export function wordFinder(vocabularies: Vocabulary[]): WordFinder {
  const known = new Map<string, [UsedWord, isToolWord: boolean]>();
  for (const [concept, { words = [], toolWords = [] }] of vocabularies.flatMap((table) => Object.entries(table)))
    for (const word of [...words, ...toolWords])
      known.set(word, [{ word, concept: concept as Concept }, toolWords.includes(word)]);
  // A search is fastest for plain words that start with a rare character. So each word is found by its end, from its
  // first such character, and each hit is looked at afterwards.
  const byEnding = groupBy([...known.keys()], (word) => word.slice(Math.max(0, word.search(/[A-Z_./]/))));
  const longestFirst = [...byEnding.keys()].sort((a, b) => b.length - a.length);
  const pattern = new RegExp(longestFirst.map(escapeRegExp).join("|"), "g");
  const clientNames = vocabularies
    .flatMap(({ clientName }) => clientName.words ?? [])
    .map((name) => name.toLowerCase());
  return (text, fileName) => {
    if (fileName && clientNames.some((name) => fileName.toLowerCase().includes(name))) return [];
    const found = FORMS.flatMap(([used, form]) => (form.test(text) ? used : []));
    for (const { 0: ending, index } of text.matchAll(pattern)) {
      const end = index + ending.length;
      const word = byEnding.get(ending)?.find((candidate) => text.endsWith(candidate, end));
      if (word === undefined) continue;
      const [used, isToolWord] = known.get(word) as [UsedWord, boolean];
      if (isMeant(used, isToolWord, text, end - word.length, end)) found.push(used);
    }
    return found.length > 1 ? uniqueBy(found, ({ word }) => word) : found;
  };
}
