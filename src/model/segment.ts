// The parts of a parsed body.
import type { Resource } from "./resource.ts";

/** The values that a client may fill in, other than the input and a package's folders. */
export type ContextName = "projectDir" | "dataDir" | "sessionId" | "effort";

/** A relative link that leaves its folder, or another path into a skill. `path` starts at the source's root. */
export interface LinkSegment {
  kind: "link";
  path: string;
  text: string;
  /** It has to hold in any working folder, as in a command. */
  isAbsolute?: boolean;
  /** The other skill among the package's files, and the providers that it is limited to. */
  copy?: { path: string; files: Resource[]; providers?: string[] };
}

/** A name for an item of the source. For a server, `text` is the start of the name of one of its tools. */
export interface NameSegment {
  kind: "name";
  text: string;
  /** `maybeTyped` is a bare `/name`, which may as well be a path. */
  use: "called" | "typed" | "maybeTyped";
  /** `native` is something to type that only the package's own client has, such as a workflow. */
  of: "skill" | "command" | "agent" | "server" | "native";
  package: string;
  id: string;
}

/** What a target adds to the legend of a text. */
export interface Legend {
  notes: string[];
  /** Other clients' words, each group with what it means here. */
  words: { words: string; advice: string }[];
  /** The placeholders that the files of the text hold in words. */
  terms: Segment[];
}

/** `inCode` marks a snippet, an inserted file or a folder that stands in a code block. */
export type Segment = { inCode?: boolean } & (
  | { kind: "text"; text: string }
  /** Written in a client's own syntax, and never escaped. */
  | { kind: "raw"; text: string }
  | { kind: "input" }
  | {
      kind: "argument";
      index: number;
      name?: string /** Otherwise a missing word leaves the placeholder as text. */;
      isEmptyIfMissing?: boolean;
    }
  | { kind: "variable"; name: string }
  /** `path` is what the text after the placeholder names in that folder, if anything. */
  | { kind: "skillDir" | "packageDir"; path: string /** The source has a file there. */; isFile?: boolean }
  /** `text` is the placeholder as it was written. */
  | { kind: "context"; name: ContextName; text: string }
  | LinkSegment
  | NameSegment
  /** A command whose output takes its place. `fenced` is the form of several lines. */
  | {
      kind: "shell";
      parts: Segment[];
      fenced: boolean /** The client that it was written for quotes the input in it. */;
      quotesInput?: boolean;
    }
  /** The path of a file in the user's project, whose content takes its place. */
  | { kind: "include"; parts: Segment[] }
  | { kind: "only"; providers: string[]; parts: Segment[] }
  /** In an orchestration: the result of an earlier step. */
  | { kind: "step"; name: string }
);
