import matter from "gray-matter";
import { fail, type Position } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { lineAt } from "../util/text.ts";
import { type Header, parseHeader } from "./header.ts";

export interface Frontmatter extends Header {
  body: string;
  /** The line of the file at which the body starts. */
  bodyLine: number;
}

const DELIMITER = "---";
const skipParsing = (): object => ({});
// Passing options turns gray-matter's cache off. Our engines do nothing: parseHeader needs the raw text for its repairs,
// and gray-matter's own JavaScript engine would evaluate it.
const SPLIT_ONLY = { engines: { yaml: skipParsing, javascript: skipParsing } };
/** gray-matter copies all that it is given, so it gets the start of the file: first as much as most headers need. */
const PREFIX_LENGTHS = [1024, LIMITS.headerBytes + `\n${DELIMITER}`.length];

function withoutBlankLines(text: string): string {
  const start = text.search(/\S/);
  return start < 0 ? "" : text.slice(text.lastIndexOf("\n", start) + 1);
}

/** The raw header at the start of a text, and all that follows it. Undefined if the text has no header. */
function splitHeader(text: string, place: Position): { header: string; rest: string } | undefined {
  if (!matter.test(text)) return undefined;
  // gray-matter misreads a first line that has no line end, so each of its inputs gets one.
  const language = matter.language(text.includes("\n") ? text : `${text}\n`);
  // A longer rule, or one that prose follows, is Markdown.
  if (!/^[ \t]*([A-Za-z]+[ \t]*)?$/.test(language.raw)) return undefined;
  if (!/^(ya?ml)?$/i.test(language.name))
    fail(
      "invalid-header",
      `The header is written in "${language.name}". Only YAML is read, and nothing is evaluated.`,
      place,
    );

  for (const length of PREFIX_LENGTHS) {
    const prefix = `${text.slice(0, length)}\n`;
    const block = matter(prefix, SPLIT_ONLY).matter;
    const end = DELIMITER.length + (language.name ? language.raw.length : 0) + block.length;
    // Without a closing line, gray-matter takes all of its input as the header.
    if (end < prefix.length)
      return { header: block.replace(/^[ \t]*\n?/, ""), rest: text.slice(end + 1).replace(/^-+/, "") };
  }
  return text.includes(`\n${DELIMITER}`)
    ? fail("limit-exceeded", `The header is over the limit of ${LIMITS.headerBytes / 1024} KB.`, place)
    : fail("invalid-header", "The header has no closing `---` line.", place);
}

/** Splits a Markdown file, given as clean text, into its header and its body. */
export function parseFrontmatter(text: string, file: string): Frontmatter {
  // A licence comment may stand before the header. It becomes the start of the body.
  const comment = /^<!--(?:(?!-->)[\s\S]){0,4000}-->(?=\s*\n---[ \t]*\n[\w-]+:)/.exec(text.trimStart())?.[0] ?? "";
  const start = text.trimStart().slice(comment.length).trimStart();
  const line = lineAt(text, text.length - start.length);
  const split = splitHeader(start, { file, line });
  const header = split ? parseHeader(split.header, file, line + 1) : { data: {}, lines: {}, repairs: [] };
  const body = withoutBlankLines(split?.rest ?? text);
  return {
    ...header,
    body: comment ? `${comment}\n\n${body.trimEnd()}` : body.trimEnd(),
    bodyLine: lineAt(text, text.length - body.length),
  };
}
