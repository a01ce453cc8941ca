// The parts of a parsed body.

/** The values that a client may fill in, other than the input and a package's folders. */
export type ContextName = "projectDir" | "dataDir" | "sessionId" | "effort";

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
  | { kind: "skillDir" | "packageDir"; path: string }
  /** `text` is the placeholder as it was written. */
  | { kind: "context"; name: ContextName; text: string }
  /** A relative link that leaves the skill's folder. `path` starts at the source's root. */
  | { kind: "link"; path: string; text: string }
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
