import { byText } from "../util/collections.ts";
import { type Content, joined } from "../util/content.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { Resource } from "./resource.ts";
import type { Skill } from "./skill.ts";

interface Owned {
  /** Relative to the output's root. */
  path: string;
  /** The source file or package folder that it is made from. */
  owner: string;
}

/** A file that is wholly ours. */
export type PlannedFile = Owned & { /** It repeats settings, which may hold a token. */ isSensitive?: boolean } & (
    | { content: Content }
    | { copy: Resource }
  );

/** Our part of a file that the user and the client also write to. */
export type Entry = Owned &
  (
    | { kind: "key"; at: string[]; value: unknown }
    | { kind: "item"; at: string[]; value: unknown }
    /** A paragraph of the one marked block in a text file. */
    | { kind: "text"; value: string }
  );

/** How a skill, a command or a subagent appears in a client. */
export interface Exposure {
  skill: Skill;
  /** The name that the client lists it under. */
  name: string;
  /** What the model is shown before it is used: a description, the whole text, or nothing. */
  listing: "description" | "text" | "hidden";
  description: string;
  /** What a user types to call it in a run without a terminal, if that works. */
  typed?: string;
  /** The file that the client is given when it is used. */
  path: string;
  /** The files that the model is told to read for the rest of the text. Absolute in an output that stays where it is. */
  continuedIn?: string[];
}

export interface Plan {
  /** In a published tree: the packages that this client can install. */
  packages: string[];
  exposed: Exposure[];
  files: PlannedFile[];
  entries: Entry[];
  diagnostics: Diagnostic[];
  /** Lines for the summary. */
  notes: string[];
  /** Settings that the client's user should make. They reach beyond our own skills, so we do not. */
  advice: string[];
}

/** Entries are written by owner, whichever of them this run made. */
export function inOrder(entries: Entry[]): Entry[] {
  return entries.toSorted((a, b) => byText(a.owner, b.owner));
}

/** Looks up the text that a client is given for a skill: its file, or its paragraph of a block. */
export function givenText({ files, entries }: Plan): (exposure: Exposure) => string {
  const texts = new Map(files.flatMap((file) => ("content" in file ? [[file.path, file.content] as const] : [])));
  return ({ path, skill }) =>
    joined(
      texts.get(path) ??
        String(entries.find((entry) => entry.path === path && entry.owner === skill.file)?.value ?? ""),
    );
}

export function emptyPlan(): Plan {
  return { packages: [], exposed: [], files: [], entries: [], diagnostics: [], notes: [], advice: [] };
}

/** Marks a folder as skillc's output, and records what in it is ours. */
export const MANIFEST_FILE = ".skillc-manifest.json";
/** That file, or one that holds a package's part of it. */
export const MANIFEST_NAME = /^\.skillc-manifest(\.[a-z0-9-]+)?\.json$/;
/** Holds locks and staged files while the writer works. */
export const WORK_FOLDER = ".skillc-work";
/** The lines that open and close our block. No paragraph of the block may hold one. */
export const BLOCK_MARKER = /(?<=^\uFEFF?)<!-- skillc:(begin|end)\b.*-->/gm;
