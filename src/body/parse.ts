// Parses a body into segments, once. The neutral forms are here, and a reader's syntax gives those of its format.
import { posix } from "node:path";
import { fail, type Position } from "../model/diagnostic.ts";
import type { Segment } from "../model/segment.ts";
import { escapeRegExp, lineFinder } from "../util/text.ts";
import { codeFinder, isInCodeSpan } from "./code.ts";
import { mapSegments, pathAfter, text } from "./segments.ts";
import type { BodyTraits, SourceSyntax, Span, Spelled } from "./source-syntax.ts";

export interface BodyContext extends BodyTraits {
  syntax: SourceSyntax;
  /** The folder that its relative links start from. */
  base: string;
  /** In an orchestration: the names of its steps. */
  steps?: string[];
  /** Gives the id behind a provider's name. */
  providerNames(name: string, field: string, place: Position): string;
}

const ONLY_MARKER = /<!--\s*(?:skillc: ?only\s+([^<>]{1,200}?)|\/\s*skillc: ?only)\s*-->/g;
const RELATIVE_LINK = /(?<![\w./-])(?:\.\/)?(?:\.\.\/)+[\p{L}\p{N}_./%@+-]*[\p{L}\p{N}_/]/gu;
const BRACED = /\{\{[ \t]*[\p{L}\p{N}_.-][\p{L}\p{N}_ .-]{0,100}\}\}/u;

/** In a code block, these may be an example. Every other placeholder means the same there, so the parser is not asked. */
const MEANT_AS_EXAMPLE: Segment["kind"][] = ["shell", "include", "skillDir", "packageDir"];

interface Patterns {
  /** A quick test that most texts fail. */
  mayMatch: RegExp;
  placeholder: RegExp;
  placeholderOrLink: RegExp;
}

const patterns = new WeakMap<SourceSyntax, Patterns>();

function patternsOf(syntax: SourceSyntax): Patterns {
  const known = patterns.get(syntax);
  if (known) return known;
  const spellings = Object.keys(syntax.spellings).map(
    (spelling) => escapeRegExp(spelling) + (/\w$/.test(spelling) ? "(?![\\w-])" : ""),
  );
  const placeholder = [...spellings, syntax.pattern?.source ?? [], BRACED.source].flat().join("|");
  const made = {
    mayMatch: new RegExp(["\\$|\\{\\{|\\.\\./", ...spellings.filter((source) => !source.startsWith("\\$"))].join("|")),
    placeholder: new RegExp(placeholder, "gu"),
    placeholderOrLink: new RegExp(`${placeholder}|${RELATIVE_LINK.source}`, "gu"),
  };
  patterns.set(syntax, made);
  return made;
}

/** Where a relative link leads, from the source's root. */
export function linkTarget(base: string, link: string): string {
  return posix.join(base, link.replaceAll("%20", " ")).replace(/\/$/, "");
}

function spelledSegment(meaning: Spelled, source: string, { start, end }: Span): Segment {
  return meaning === "skillDir" || meaning === "packageDir"
    ? { kind: meaning, path: pathAfter(source.slice(end, end + 1024)) }
    : { kind: "context", name: meaning, text: source.slice(start, end) };
}

function bracedSegment(source: string, span: Span, context: BodyContext): Segment | undefined {
  const { start, end } = span;
  // ${{ x }} belongs to GitHub Actions, and {{{x}}} to Mustache.
  if ((source[start - 1] === "$" && source[start + 2] === " ") || (source[start - 1] === "{" && source[end] === "}"))
    return undefined;
  const name = source.slice(start + 2, end - 2).trim();
  if (context.takesInput && context.variables.includes(name)) return { kind: "variable", name };
  if (context.takesInput && (name === "user_input" || name === "input")) return { kind: "input" };
  if (name === "skill_dir") return spelledSegment("skillDir", source, span);
  if (name === "package_dir") return spelledSegment("packageDir", source, span);
  return context.steps && name.startsWith("steps.") ? { kind: "step", name: name.slice("steps.".length) } : undefined;
}

function linkSegment(source: string, { start, end }: Span, { base }: Pick<BodyContext, "base">): Segment | undefined {
  // An import in example code is about the user's project.
  const isImport = /(from|import|require)[ (]+["']$/.test(source.slice(Math.max(0, start - 12), start));
  const link = source.slice(start, end);
  return isImport || link.length >= 1000 ? undefined : { kind: "link", path: linkTarget(base, link), text: link };
}

/** A Markdown file in which only the relative links count. `base` is its folder. */
export function linksIn(source: string, base: string): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  for (const { 0: word, index: start } of source.includes("../") ? source.matchAll(RELATIVE_LINK) : []) {
    const link = linkSegment(source, { start, end: start + word.length }, { base });
    if (!link) continue;
    segments.push(text(source.slice(done, start)), link);
    done = start + word.length;
  }
  return [...segments, text(source.slice(done))];
}

/** What a matched word stands for, if anything. */
function placeholderAt(source: string, span: Span, context: BodyContext): (Span & { segment: Segment }) | undefined {
  const { syntax } = context;
  const word = source.slice(span.start, span.end);
  const meaning = syntax.spellings[word];
  if (meaning) return { ...span, segment: spelledSegment(meaning, source, span) };
  if (!syntax.isNeutral || word.startsWith("$")) return syntax.placeholder?.(source, span, context);
  const segment = word.startsWith(".") ? linkSegment(source, span, context) : bracedSegment(source, span, context);
  return segment && { ...span, segment };
}

class BodyParser {
  private readonly body: string;
  private readonly context: BodyContext;
  private readonly isInCode: (offset: number) => boolean;

  constructor(body: string, context: BodyContext) {
    this.body = body;
    this.context = context;
    this.isInCode = codeFinder(body);
  }

  /** `offset` is where the source starts in the body. */
  private placeholders(source: string, offset: number): Segment[] {
    const { syntax } = this.context;
    const { mayMatch, placeholder, placeholderOrLink } = patternsOf(syntax);
    if (!mayMatch.test(source)) return source ? [text(source)] : [];
    const segments: Segment[] = [];
    let done = 0;
    const pattern = syntax.isNeutral && source.includes("../") ? placeholderOrLink : placeholder;
    for (const { 0: word, index } of source.matchAll(pattern)) {
      const found = index >= done && placeholderAt(source, { start: index, end: index + word.length }, this.context);
      if (!found) continue;
      if (found.start > done) segments.push(text(source.slice(done, found.start)));
      segments.push(this.located(found.segment, offset + index));
      done = found.end;
    }
    if (done < source.length) segments.push(text(source.slice(done)));
    return segments;
  }

  private located(segment: Segment, offset: number): Segment {
    return MEANT_AS_EXAMPLE.includes(segment.kind) && this.isInCode(offset) ? { ...segment, inCode: true } : segment;
  }

  private span({ start, end }: Span): Segment[] {
    const source = this.body.slice(start, end);
    const pieces: Segment[][] = [];
    let done = 0;
    for (const enclosure of this.context.syntax.enclosures?.(source, this.context) ?? []) {
      const offset = start + enclosure.start;
      pieces.push(
        this.placeholders(source.slice(done, enclosure.start), start + done),
        enclosure
          .segmentsOf(this.placeholders(enclosure.inner, offset))
          .map((segment) => this.located(segment, offset)),
      );
      done = enclosure.end;
    }
    return [...pieces, this.placeholders(source.slice(done), start + done)].flat();
  }

  parse(): Segment[] {
    const { body, context } = this;
    const pieces: Segment[][] = [];
    const lineAt = lineFinder(body);
    let open: { providers: string[]; place: Position } | undefined;
    let done = 0;
    for (const match of context.syntax.isNeutral && body.includes("skillc:") ? body.matchAll(ONLY_MARKER) : []) {
      let end = match.index + match[0].length;
      // A marker in code is being talked about.
      if (this.isInCode(match.index) || isInCodeSpan(body, match.index)) continue;
      const place = { ...context.place, line: (context.place.line ?? 1) + lineAt(match.index) - 1 };
      const parts = this.span({ start: done, end: match.index });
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
      if ((body[match.index - 1] ?? "\n") === "\n") end += /^[ \t]*\n/.exec(body.slice(end, end + 80))?.[0].length ?? 0;
      done = end;
    }
    if (open) fail("invalid-body", "This skillc:only marker is never closed.", open.place);
    return mapSegments([...pieces, this.span({ start: done, end: body.length })].flat(), (segment) => segment);
  }
}

export function parseBody(body: string, context: BodyContext): Segment[] {
  return new BodyParser(body, context).parse();
}
