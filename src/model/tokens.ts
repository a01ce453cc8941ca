/** An estimate: no client publishes its tokenizer. docs/check.md states the measured error. */
export function estimateTokens(text: string): number {
  // A character outside ASCII is mostly three bytes, and close to one token.
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / 4.2 + wide * 0.85);
}
