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

/** The parameters of an address that are known to hold no secret. */
const PLAIN_PARAMETER = /^(ref|sha|tag|at|v|version|path|format|raw|dl|download|inline|tab|page|lang)(=|$)/i;

function addressWithoutCredentials(address: string): string {
  return (
    address
      // A user name may hold an @, and a password nearly anything. For ssh, the bare user name is needed.
      .replace(/(?<=^[^/]*\/\/)(?:[^/]*@|[^/:]+:(?!\d+\/)[^@]*@)/, (login) =>
        /^(git\+)?ssh:/.test(address) ? login.replace(/:.*@$/, "@") : "",
      )
      .replace(/\?([^#]*)/, (_, query: string) => {
        const kept = query.split("&").filter((parameter) => PLAIN_PARAMETER.test(parameter));
        return kept.length > 0 ? `?${kept.join("&")}` : "";
      })
  );
}

/** An address may hold a password, or a token under any parameter's name. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b[a-z+]{2,12}:\/\/\S+/gi, addressWithoutCredentials);
}

/** A source's text must not steer a terminal, nor a CI runner, which takes `::` at the start of a line for a command. */
export function harmless(text: string): string {
  return text
    .replace(/[^\P{Cc}\n\t]|[\u202A-\u202E\u2066-\u2069]/gu, "\uFFFD")
    .replace(/(?<=^|\n)([^\S\n]*):(?=:)|#(?=#\[)/g, "$1\uFFFD");
}

/** The same for a name, which has no business with a line end. */
export function harmlessName(name: string): string {
  return harmless(name.replaceAll("\n", "\uFFFD"));
}
