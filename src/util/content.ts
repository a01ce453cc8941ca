/** A file's text. A long body stays one part, shared by all targets, and is joined only to be hashed or written. */
export type Content = string | readonly string[];

export function joined(content: Content): string {
  return typeof content === "string" ? content : content.join("");
}

export function isSameContent(a: Content, b: Content): boolean {
  return typeof a === "string" || typeof b === "string"
    ? a === b
    : a.length === b.length && a.every((part, index) => part === b[index]);
}
