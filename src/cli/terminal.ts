import { isAbsolute, relative } from "node:path";
import picocolors from "picocolors";
import { harmlessName } from "../util/wording.ts";

function paletteFor(stream: NodeJS.WriteStream): ReturnType<typeof picocolors.createColors> {
  return picocolors.createColors(Boolean(stream.isTTY) && !process.env.NO_COLOR && process.env.TERM !== "dumb");
}

export const paint = paletteFor(process.stdout);
export const paintError = paletteFor(process.stderr);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

export function print(text: string): void {
  process.stdout.write(`${text}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** A path for display: relative to the current folder, if that is shorter. */
export function shown(path: string): string {
  const near = isAbsolute(path) ? relative(process.cwd(), path) || "." : path;
  return harmlessName(near.length < path.length ? near : path);
}

/** The columns that a text takes: two for a Chinese character, none for a colour code. */
function widthOf(text: string): number {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes start with one
  return [...text.replace(/\u001B\[\d+m/g, "").replace(/[\u2E80-\uD7A3\uFF00-\uFF60]/g, "  ")].length;
}

export function table(rows: string[][]): string {
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell + " ".repeat((widths[column] ?? 0) - widthOf(cell)))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

/** A progress line on stderr. It appears only after half a second. */
export class ProgressLine {
  private due = Date.now() + 500;
  private isShown = false;

  update(text: () => string): void {
    if (Date.now() < this.due) return;
    this.isShown = Boolean(process.stderr.isTTY);
    this.due = Date.now() + (this.isShown ? 100 : 2000);
    process.stderr.write(this.isShown ? `\r\u001B[K${text()}` : `${text()}\n`);
  }

  clear(): void {
    if (this.isShown) process.stderr.write("\r\u001B[K");
  }
}
