// Finds the words of any client in a text.
import type { Concept, UsedWord, Vocabulary } from "../model/vocabulary.ts";
import { groupBy, uniqueBy } from "../util/collections.ts";
import { escapeRegExp } from "../util/text.ts";

/** `fileName` is given for a reference. One that is named for a client is about that client, and means its words as they are. */
export type WordFinder = (text: string, fileName?: string) => UsedWord[];

/** After a name: "Read tool", "`Read`, `Grep` and `Glob` tools", or a call such as `Skill("x")`. */
const TOOL_AFTER =
  /^[`*]*(?:(?:, |\/|,? and |,? or )[`*]*[A-Za-z_]+[`*]*){0,5} (?:tools?|subagent)\b|^\((?:skill|subagent|"[a-z-]+(?::|"\)))/;
const TOOL_BEFORE = /\b(?:[Uu]se|[Uu]sing|[Cc]all|via) (?:the )?`$/;
/** After a client's name, where that means the agent that reads the text. */
const AGENT_AFTER = /^(?: Code| CLI)? (?:should|must|will|needs)\b/;

/** What follows one of these words is a command or a skill. */
const VERB_BEFORE =
  /\b(?<!(npm|bun|yarn) )([Rr]un|[Ii]nvoke|[Tt]ype|[Uu]se|[Aa]pply|[Dd]ispatch|understand|[Cc]ommand|[Ss]kill)s?:?\** (the )?`?$/;
const SYSTEM_FOLDER = /^\/(tmp|var|etc|usr|opt|home|bin|dev|app|api|mnt|data|root|src)$/;

/** A word that has a form, and no fixed spelling. */
interface Form extends UsedWord {
  /** It starts at a rare character, as that is fast. Its group is the part of the word before that. */
  pattern: RegExp;
  isMeant(written: string, before: string, after: string): boolean;
}

const FORMS: Form[] = [
  {
    word: "@path",
    concept: "fileMention",
    pattern: /@(?<=(?:^|\s)@)(?:$|[\w./~-]{1,200}\.(?:md|txt|json|ya?ml|toml|[jt]sx?|py|dot)(?![\w(/-]))/g,
    isMeant: () => true,
  },
  {
    word: "/name",
    concept: "typedCommand",
    pattern: /\/(?<=(?:^|[\s`(])\/)[a-z][\w:-]+(?![\w/:-]|\.\w)/g,
    isMeant: (written, before, after) =>
      (!SYSTEM_FOLDER.test(written) && (VERB_BEFORE.test(before) || /^` (command|skill)/.test(after))) ||
      (/[:-]/.test(written) && (/```\w*\n$|\n#+ $/.test(before) || (/[`\n]$/.test(before) && /^ [<["-]/.test(after)))),
  },
  {
    word: "plugin:name",
    concept: "qualifiedName",
    pattern: /:(?=[a-z])(?<=(?:^|[\s`("])(\/?[a-z][a-z0-9-]{1,63}):)[a-z][a-z0-9-]*(?![\w/:=(-]|\.\w)/g,
    isMeant: (written, before, after) =>
      !/^\/?(skillc|node):/.test(written) &&
      (written.startsWith("/") || VERB_BEFORE.test(before) || /^`? (skill|subagent|agent)\b/.test(after)),
  },
];

function formsIn(text: string): UsedWord[] {
  const used = FORMS.filter(({ pattern, isMeant }) =>
    [...text.matchAll(pattern)].some(({ 0: rest, 1: lead = "", index }) => {
      const [start, end] = [index - lead.length, index + rest.length];
      return isMeant(lead + rest, text.slice(Math.max(0, start - 24), start), text.slice(end, end + 12));
    }),
  );
  return used.map(({ word, concept }) => ({ word, concept }));
}

function isUsed({ concept }: UsedWord, isToolWord: boolean, text: string, start: number, end: number): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 12), start), text.slice(end, end + 120)];
  if (
    /\w$/.test(before) ||
    (/\w$/.test(text[end - 1] as string) && concept !== "serverTool" && /^(?!Tool\b)[\w-]/.test(after))
  )
    return false;
  if (concept === "clientName") return AGENT_AFTER.test(after);
  return (
    !isToolWord ||
    TOOL_AFTER.test(after) ||
    (TOOL_BEFORE.test(before) && after.startsWith("`")) ||
    (concept === "findFiles" && /\b[Uu]se $/.test(before))
  );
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
    const found = formsIn(text);
    for (const { 0: ending, index } of text.matchAll(pattern)) {
      const end = index + ending.length;
      const word = byEnding.get(ending)?.find((candidate) => text.endsWith(candidate, end));
      if (word === undefined) continue;
      const [used, isToolWord] = known.get(word) as [UsedWord, boolean];
      if (isUsed(used, isToolWord, text, end - word.length, end)) found.push(used);
    }
    return found.length > 1 ? uniqueBy(found, ({ word }) => word) : found;
  };
}
