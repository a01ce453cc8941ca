// How a source format spells its placeholders. Each reader gives one of these to `parseBody`.
import type { Position } from "../model/diagnostic.ts";
import type { ContextName, Segment } from "../model/segment.ts";

/** What a fixed spelling stands for. */
export type Spelled = "skillDir" | "packageDir" | ContextName;

/** What the header of a text says about its placeholders. */
export interface BodyTraits {
  /** Where the text starts. */
  place: Position;
  /** False for a subagent, which has no typed input and runs no snippet. */
  takesInput: boolean;
  takesPositions: boolean;
  arguments: string[];
  variables: string[];
}

export interface Span {
  start: number;
  end: number;
}

/** A command to run or a file to insert. Its text may hold placeholders. */
export interface Enclosure extends Span {
  inner: string;
  segmentsOf(parts: Segment[]): Segment[];
}

export interface SourceSyntax {
  /** Whether the text may also hold skillc's own `{{name}}` placeholders, `skillc:only` blocks and links to skills. */
  isNeutral: boolean;
  spellings: Record<string, Spelled>;
  /** Finds the words that may be other placeholders. Each starts with `$` or `{{`. */
  pattern?: RegExp;
  /** What such a word stands for, if anything. */
  placeholder?(text: string, word: Span, traits: BodyTraits): (Span & { segment: Segment }) | undefined;
  /** In the order of the text. */
  enclosures?(text: string, traits: BodyTraits): Iterable<Enclosure>;
}
