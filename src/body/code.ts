// Which parts of a Markdown text are code blocks, as a CommonMark parser sees them.
import type { default as MarkdownIt, Token } from "markdown-it";
import { lineFinder } from "../util/text.ts";

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** The lines that are code, each with the language that its fence names. */
function codeLinesOf(text: string): Map<number, string> {
  const lines = new Map<number, string>();
  if (!/```|~~~| {4}|\t/.test(text)) return lines;
  // Most sources never get here. With `require`, the bundle starts the library only when one does.
  // Skills use XML tags as headings, so HTML is off: a tag does not hide the fence that follows it.
  parser ??= new (require("markdown-it") as typeof MarkdownIt)({ html: false });
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);
  for (const { type, map, info } of tokens) {
    if (!map || (type !== "fence" && type !== "code_block")) continue;
    const language = /^\w*/.exec(info.trim())?.[0].toLowerCase() ?? "";
    // The line that opens a fence is not inside it.
    for (let line = map[0] + (type === "fence" ? 1 : 0); line < map[1]; line++) lines.set(line, language);
  }
  return lines;
}

/** Gives the language of the code block at an offset: "" if it names none, and undefined outside code. */
export function languageFinder(text: string): (offset: number) => string | undefined {
  const lineAt = lineFinder(text);
  let lines: Map<number, string> | undefined;
  return (offset) => {
    lines ??= codeLinesOf(text);
    return lines.get(lineAt(offset) - 1);
  };
}

/** Says whether an offset lies in a code block. The text is parsed at the first question. */
export function codeFinder(text: string): (offset: number) => boolean {
  const languageAt = languageFinder(text);
  return (offset) => languageAt(offset) !== undefined;
}

/** Whether an offset lies between backticks on its line. */
export function isInCodeSpan(text: string, offset: number): boolean {
  const line =
    text
      .slice(Math.max(0, offset - 1000), offset)
      .split("\n")
      .at(-1) ?? "";
  return (line.match(/`+/g)?.length ?? 0) % 2 === 1;
}
