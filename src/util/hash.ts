import { hash } from "node:crypto";

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content);
}

/** The hash that a text file has before git gives it Windows line ends. */
export function hashWithoutCrlf(bytes: Buffer): string {
  return sha256(Buffer.from(bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"));
}

export function hashesOf(bytes: Buffer): { hash: string; textHash: string | undefined } {
  const isCrlfText = bytes.includes("\r\n") && !bytes.includes(0);
  return { hash: sha256(bytes), textHash: isCrlfText ? hashWithoutCrlf(bytes) : undefined };
}
