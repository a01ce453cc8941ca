// The legend's lines for the words of other clients.
import type { WordFinder } from "../body/words.ts";
import type { Position } from "../model/diagnostic.ts";
import type { Resource } from "../model/resource.ts";
import type { Legend, Segment } from "../model/segment.ts";
import type { UsedWord, Vocabulary } from "../model/vocabulary.ts";
import { groupBy, unique } from "../util/collections.ts";
import type { Draft } from "./draft.ts";

/** The target's own words, and a finder for those of every client. */
export interface Words {
  vocabulary: Vocabulary;
  findWords: WordFinder;
}

/** Every target is given the same segments, so each is searched once. */
const searched = new WeakMap<Segment, UsedWord[]>();

function wordsOf(segment: Segment, findWords: WordFinder): UsedWord[] {
  if (segment.kind !== "text") return [];
  const words = searched.get(segment) ?? findWords(segment.text);
  searched.set(segment, words);
  return words;
}

/** A text that also has the target's own word for a concept has explained it already. */
function foreignAmong(words: UsedWord[], vocabulary: Vocabulary): UsedWord[] {
  const isOwn = ({ word, concept }: UsedWord): boolean =>
    Boolean(vocabulary[concept].words?.includes(word) || vocabulary[concept].toolWords?.includes(word));
  const covered = words.filter(isOwn).map(({ concept }) => concept);
  return words.filter(({ concept }) => vocabulary[concept].advice && !covered.includes(concept));
}

/** `files` are the Markdown files that come with the text. */
export function explainWords(
  draft: Draft,
  { vocabulary, findWords }: Words,
  segments: Segment[],
  files: Resource[],
  place: Position,
): Legend["words"] {
  const inBody = foreignAmong(
    segments.flatMap((segment) => wordsOf(segment, findWords)),
    vocabulary,
  );
  const inFiles = files.flatMap(({ words }) => (words ? foreignAmong(words, vocabulary) : []));
  if (inBody.length + inFiles.length === 0) return [];
  for (const { word } of inBody.filter(({ concept }) => vocabulary[concept].isLacking))
    draft.report("untranslated", `There is nothing like ${word} here. The legend says what to do without it.`, {
      ...place,
      word,
      severity: "info",
    });
  return [...groupBy([...inBody, ...inFiles], ({ concept }) => concept)].map(([concept, used]) => ({
    words: unique(used.map(({ word }) => `\`${word}\``)).join(", "),
    advice: vocabulary[concept].advice ?? "",
  }));
}
