import { distance } from "fastest-levenshtein";

/** The known word that `word` is probably a slip for. */
export function nearMiss(word: string, known: Iterable<string>): string | undefined {
  let best: string | undefined;
  let limit = word.length > 4 ? 2 : 1;
  for (const candidate of known) {
    const steps = distance(word.toLowerCase(), candidate.toLowerCase());
    if (steps > limit) continue;
    best = candidate;
    limit = steps - 1;
  }
  return best;
}

/** A sentence to append to a message, or nothing. */
export function didYouMean(word: string, known: Iterable<string>): string {
  const match = nearMiss(word, known);
  return match ? ` Did you mean "${match}"?` : "";
}

export function grouped(amount: number): string {
  return String(amount).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function count(amount: number, noun: string): string {
  return `${grouped(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Cuts between characters, never inside one. */
export function shorten(text: string, length: number): string {
  const characters = [...text];
  return characters.length <= length
    ? text
    : `${characters
        .slice(0, length - 1)
        .join("")
        .trimEnd()}…`;
}

/** A URL may hold a password, or a token among its parameters. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/(https?:\/\/)[^/\s@]+@/g, "$1")
    .replace(/(?<=[?&])[\w-]*(token|key|sig|signature|secret|password|credential)=[^&#\s]*&?/gi, "")
    .replace(/[?&](?=#|$)/, "");
}
