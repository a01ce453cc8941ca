/** A file's text. A long body stays one part, shared by all targets, and is never copied into a joined string. */
export type Content = string | readonly string[];

let buffer = Buffer.allocUnsafe(64 * 1024);

/** The content as UTF-8, in a buffer that the next call reuses. */
export function borrowBytes(content: Content): Uint8Array {
  const parts = typeof content === "string" ? [content] : content;
  const most = parts.reduce((sum, part) => sum + 3 * part.length, 0);
  if (most > buffer.length) buffer = Buffer.allocUnsafe(most);
  return buffer.subarray(
    0,
    parts.reduce((end, part) => end + buffer.write(part, end), 0),
  );
}

export function joined(content: Content): string {
  return typeof content === "string" ? content : content.join("");
}

export function isSameContent(a: Content, b: Content): boolean {
  return typeof a === "string" || typeof b === "string"
    ? a === b
    : a.length === b.length && a.every((part, index) => part === b[index]);
}
