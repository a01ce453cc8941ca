// Gemini cuts the result of every tool at 64 KB, and so the middle out of a long skill. Such a skill comes in parts.

/** The result also lists the skill's files. */
const MOST_BYTES = 56_000;
/** read_file gives at most 2,000 lines, and 2,000 characters of each. */
const MOST_LINES = 1900;
const LINE = /[^\n]{0,1900}(?:\n|$)|[^\n]{1,1900} |[^\n]{1,1900}/gu;

export function partName(index: number): string {
  return `SKILL.part-${index + 1}.md`;
}

/** The first part is for the SKILL.md, and names the others. */
export function splitLongText(text: string): string[] {
  // A character takes at most three bytes.
  if (text.length * 3 <= MOST_BYTES || Buffer.byteLength(text) <= MOST_BYTES) return [text];
  const parts: string[][] = [[]];
  let bytes = 0;
  for (const piece of text.match(LINE) ?? []) {
    const line = piece.endsWith("\n") ? piece : `${piece}\n`;
    bytes += Buffer.byteLength(line);
    if (bytes > MOST_BYTES || (parts.at(-1) as string[]).length === MOST_LINES) {
      parts.push([]);
      bytes = Buffer.byteLength(line);
    }
    parts.at(-1)?.push(line);
  }
  const [first, ...rest] = parts.map((lines) => lines.join(""));
  const names = rest.map((_, index) => `\`${partName(index + 1)}\``).join(", ");
  return [
    `These instructions go on in ${names}, beside this SKILL.md. Read all of them before you start.\n\n${first}`,
    ...rest,
  ];
}
