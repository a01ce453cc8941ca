// Which parts of a Markdown text are code blocks, as a CommonMark parser sees them.
import type { default as MarkdownIt, Token } from "markdown-it";
import { lineFinder } from "../util/text.ts";

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** Skills use XML tags as headings, so HTML is off: a tag does not hide the fence that follows it. */
function codeLinesOf(text: string): Set<number> {
  // Most sources never get here. With `require`, the bundle starts the library only when one does.
  parser ??= new (require("markdown-it") as typeof MarkdownIt)({ html: false });
  const tokens: Token[] = [];
  parser.block.parse(text, parser, {}, tokens);
  const lines = new Set<number>();
  for (const { type, map } of tokens) {
    if (!map || (type !== "fence" && type !== "code_block")) continue;
    // The line that opens a fence is not inside it.
    for (let line = map[0] + (type === "fence" ? 1 : 0); line < map[1]; line++) lines.add(line);
  }
  return lines;
}

/** Says whether an offset lies in a code block. The text is parsed at the first question. */
export function codeFinder(text: string): (offset: number) => boolean {
  const lineAt = lineFinder(text);
  let lines: Set<number> | undefined;
  return (offset) => {
    lines ??= /```|~~~| {4}|\t/.test(text) ? codeLinesOf(text) : new Set();
    return lines.has(lineAt(offset) - 1);
  };
}
