import matter from "gray-matter";
import { fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { lineAt } from "../util/text.ts";
import { type Header, parseHeader } from "./header.ts";

export interface Frontmatter extends Header {
  body: string;
  /** The line of the file at which the body starts. */
  bodyLine: number;
}

// Passing options turns gray-matter's cache off. The engine does nothing, as parseHeader needs the raw text.
const SPLIT_ONLY = { engines: { yaml: (): object => ({}) } };

function withoutBlankLines(text: string): string {
  const start = text.search(/\S/);
  return start < 0 ? "" : text.slice(text.lastIndexOf("\n", start) + 1);
}

/** Splits a Markdown file, given as clean text, into its header and its body. */
export function parseFrontmatter(text: string, file: string): Frontmatter {
  // A licence comment may stand before the header. It becomes the start of the body.
  const comment = /^<!--(?:(?!-->)[\s\S]){0,4000}-->(?=\s*\n---[ \t]*\n[\w-]+:)/.exec(text.trimStart())?.[0] ?? "";
  const start = text.trimStart().slice(comment.length).trimStart();
  const line = lineAt(text, text.length - start.length);
  const [opening, language = ""] = /^---[ \t]*([A-Za-z]*)[ \t]*(?=\n|$)/.exec(start) ?? [];
  let header: Header = { data: {}, lines: {}, repairs: [] };
  let rest = text;
  if (opening) {
    if (!/^(ya?ml)?$/i.test(language))
      fail("invalid-header", `The header is written in "${language}". Only YAML is read, and nothing is evaluated.`, {
        file,
        line,
      });
    const close = start.indexOf("\n---");
    if (close < 0) fail("invalid-header", "The header has no closing `---` line.", { file, line });
    if (close > LIMITS.headerBytes)
      fail("limit-exceeded", `The header is over the limit of ${LIMITS.headerBytes / 1024} KB.`, { file, line });
    // gray-matter copies all that it is given, so it does not get the body.
    const end = close + 1 + (/^-+/.exec(start.slice(close + 1, close + 200))?.[0].length ?? 0);
    header = parseHeader(matter(`---${start.slice(opening.length, end)}`, SPLIT_ONLY).matter.slice(1), file, line + 1);
    rest = start.slice(end);
  }
  const body = withoutBlankLines(rest);
  return {
    ...header,
    body: comment ? `${comment}\n\n${body.trimEnd()}` : body.trimEnd(),
    bodyLine: lineAt(text, text.length - body.length),
  };
}
