// Parses a body into segments, once. What is not one of the forms below is text.
import { posix } from "node:path";
import { fail, type Place } from "../model/diagnostic.ts";
import type { Segment } from "../model/package.ts";
import type { ProviderNames } from "../normalize/providers.ts";
import { lineFinder } from "../util/text.ts";
import { mapSegments, pathAfter, text } from "./segments.ts";

export interface BodyContext {
  /** Where the text starts. */
  place: Place;
  /** The folder that its relative links start from. */
  base: string;
  /** False for a subagent, which has no typed input and runs no snippet. */
  takesInput: boolean;
  takesPositions: boolean;
  arguments: string[];
  variables: string[];
  steps?: string[];
  providerNames: ProviderNames;
}

const CONTEXT_VALUES: Record<string, string> = {
  "${CLAUDE_PROJECT_DIR}": "the project's root folder",
  "${CLAUDE_PLUGIN_DATA}": "a lasting folder for this package's data, which the user may have to name",
  "${CLAUDE_SESSION_ID}": "an id for this session",
  "${CLAUDE_EFFORT}": "your reasoning effort",
};

const ONLY_MARKER = /<!--\s*(?:skillc: ?only\s+([^<>]{1,200}?)|\/\s*skillc: ?only)\s*-->/g;
const SHELL = /```![ \t]*\n([\s\S]*?)\n?[ \t]*```|```!([^`]+)```|(?<=^|\s)!`([^`]+)`/g;
export const RELATIVE_LINK = /(?<![\w./-])(?:\.\/)?(?:\.\.\/)+[\p{L}\p{N}_./%@+-]*[\p{L}\p{N}_/]/gu;
const PLACEHOLDER =
  /\$\{CLAUDE_(?:SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SESSION_ID|EFFORT)\}|\$(?:ARGUMENTS\[\d+\]|\w[\w-]*)|\{\{[ \t]*[\p{L}\p{N}_.-][\p{L}\p{N}_ .-]{0,100}\}\}/gu;
const PLACEHOLDER_OR_LINK = new RegExp(`${PLACEHOLDER.source}|${RELATIVE_LINK.source}`, "gu");

/** Whether an offset lies in a fenced code block. Offsets must be asked for in order. */
export function fenceTracker(body: string): (offset: number) => boolean {
  const fences = body.matchAll(/^[ \t]*(`{3,}|~{3,})(.*)$/gm);
  let next = fences.next().value;
  let open: string | undefined;
  return (offset) => {
    for (; next && next.index + next[0].length < offset; next = fences.next().value) {
      const [, fence = "", rest = ""] = next;
      if (!open) open = rest.includes("`") ? undefined : fence;
      else if (fence.startsWith(open) && rest.trim() === "") open = undefined;
    }
    return open !== undefined;
  };
}

/** Where a relative link leads, from the source's root. */
export function linkTarget(base: string, link: string): string {
  return posix.join(base, link.replaceAll("%20", " ")).replace(/\/$/, "");
}

function bracedSegment(name: string, rest: () => string, context: BodyContext): Segment | undefined {
  if (context.takesInput && context.variables.includes(name)) return { kind: "variable", name };
  if (context.takesInput && (name === "user_input" || name === "input")) return { kind: "input" };
  if (name === "skill_dir") return { kind: "skillDir", path: pathAfter(rest()) };
  if (name === "package_dir") return { kind: "packageDir", path: pathAfter(rest()) };
  return context.steps && name.startsWith("steps.") ? { kind: "step", name: name.slice("steps.".length) } : undefined;
}

/** A `$` placeholder at the start of `word`, and how much of the word it takes. */
function dollarSegment(
  word: string,
  before: string,
  after: string,
  context: BodyContext,
): [Segment, number] | undefined {
  const indexed = /^ARGUMENTS\[(\d+)\]$/.exec(word);
  if (indexed)
    return context.takesPositions ? [{ kind: "argument", index: Number(indexed[1]) }, word.length] : undefined;
  const [head = ""] = word.split("-");
  // $ARGUMENTS_FILE is a shell variable, and $ARGUMENTS_v2 the input with an ending.
  if (head.startsWith("ARGUMENTS") && !/^ARGUMENTS_[A-Z]/.test(head)) return [{ kind: "input" }, "ARGUMENTS".length];
  const name = [word, head].find((candidate) => context.arguments.includes(candidate));
  if (name) return [{ kind: "argument", index: context.arguments.indexOf(name), name }, name.length];
  // $100, $1.50 and awk's {print $1} are text, as they are in the syntax that this one follows.
  const isPosition =
    context.takesPositions && /^\d$/.test(head) && !/^([.,]\d|\})/.test(after) && !/\{\s*print[^}\n]*$/.test(before);
  return isPosition ? [{ kind: "argument", index: Number(head) }, 1] : undefined;
}

function parsePlaceholders(source: string, context: BodyContext): Segment[] {
  if (!/\$|\{\{|\.\.\//.test(source)) return source ? [text(source)] : [];
  const segments: Segment[] = [];
  let done = 0;
  const put = (start: number, end: number, segment: Segment): void => {
    if (start > done) segments.push(text(source.slice(done, start)));
    segments.push(segment);
    done = end;
  };
  for (const { 0: token, index } of source.matchAll(source.includes("../") ? PLACEHOLDER_OR_LINK : PLACEHOLDER)) {
    const end = index + token.length;
    if (index < done) continue;
    if (token.startsWith(".")) {
      // An import in example code is about the user's project.
      const isImport = /(from|import|require)[ (]+["']$/.test(source.slice(Math.max(0, index - 12), index));
      if (!isImport && token.length < 1000)
        put(index, end, { kind: "link", path: linkTarget(context.base, token), text: token });
    } else if (CONTEXT_VALUES[token]) {
      put(index, end, { kind: "context", text: token, meaning: CONTEXT_VALUES[token] });
    } else if (token.endsWith("}")) {
      const name =
        { "${CLAUDE_SKILL_DIR}": "skill_dir", "${CLAUDE_PLUGIN_ROOT}": "package_dir" }[token] ??
        token.slice(2, -2).trim();
      // ${{ x }} belongs to GitHub Actions, and {{{x}}} to Mustache.
      const isForeign =
        token.startsWith("{") &&
        ((source[index - 1] === "$" && token[2] === " ") || (source[index - 1] === "{" && source[end] === "}"));
      const segment = isForeign ? undefined : bracedSegment(name, () => source.slice(end, end + 1024), context);
      if (segment) put(index, end, segment);
    } else if (context.takesInput) {
      const word = token.slice(1);
      const isEscaped = source[index - 1] === "\\" && source[index - 2] !== "\\";
      const found = dollarSegment(
        word,
        source.slice(Math.max(0, index - 60), index),
        source.slice(end, end + 2),
        context,
      );
      if (isEscaped && (found || /^(\d|ARGUMENTS)/.test(word))) put(index - 1, end, text(token));
      else if (found) put(index, index + 1 + found[1], found[0]);
    }
  }
  if (done < source.length) segments.push(text(source.slice(done)));
  return segments;
}

function parseSnippets(source: string, context: BodyContext): Segment[] {
  if (!context.takesInput || !(source.includes("!`") || source.includes("`!")))
    return parsePlaceholders(source, context);
  const isInFence = fenceTracker(source);
  const segments: Segment[] = [];
  let done = 0;
  for (const match of source.matchAll(SHELL)) {
    const parts = parsePlaceholders(match[1] ?? match[2] ?? match[3] ?? "", context);
    for (const segment of parsePlaceholders(source.slice(done, match.index), context)) segments.push(segment);
    segments.push({ kind: "shell", parts, fenced: match[3] === undefined, example: isInFence(match.index) });
    done = match.index + match[0].length;
  }
  return segments.concat(parsePlaceholders(source.slice(done), context));
}

export function parseBody(source: string, context: BodyContext): Segment[] {
  const pieces: Segment[][] = [];
  const lineAt = lineFinder(source);
  let open: { providers: string[]; place: Place } | undefined;
  let done = 0;
  for (const match of source.includes("skillc:") ? source.matchAll(ONLY_MARKER) : []) {
    let end = match.index + match[0].length;
    // A marker in backticks is being talked about.
    if (source[match.index - 1] === "`" && source[end] === "`") continue;
    const place = { ...context.place, line: (context.place.line ?? 1) + lineAt(match.index) - 1 };
    const parts = parseSnippets(source.slice(done, match.index), context);
    if (match[1] === undefined) {
      if (!open) fail("invalid-body", "This /skillc:only marker closes nothing.", place);
      pieces.push([{ kind: "only", providers: open.providers, parts }]);
      open = undefined;
    } else {
      if (open) fail("invalid-body", "A skillc:only marker is inside another.", place);
      pieces.push(parts);
      const names = match[1].split(/[\s,，、]+/).filter(Boolean);
      open = { providers: names.map((name) => context.providerNames(name, "skillc:only", place)), place };
    }
    // A marker on a line of its own takes that line with it.
    if ((source[match.index - 1] ?? "\n") === "\n")
      end += /^[ \t]*\n/.exec(source.slice(end, end + 80))?.[0].length ?? 0;
    done = end;
  }
  if (open) fail("invalid-body", "This skillc:only marker is never closed.", open.place);
  return mapSegments([...pieces, parseSnippets(source.slice(done), context)].flat(), (segment) => segment);
}
