// Estimates. docs/check.md states their error against a real tokenizer.
const ASCII_PER_TOKEN = 4.4;
const TOKENS_PER_WIDE = 0.88;

export function estimateTokens(text: string): number {
  // A character outside ASCII is mostly three bytes.
  const wide = (Buffer.byteLength(text) - text.length) / 2;
  return Math.ceil((text.length - wide) / ASCII_PER_TOKEN + wide * TOKENS_PER_WIDE);
}

/** For a file that has not been read. */
export function tokensInBytes(size: number): number {
  return Math.ceil(size / ASCII_PER_TOKEN);
}
