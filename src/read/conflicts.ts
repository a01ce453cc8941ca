// Git's conflict markers.

const MARKER = /^(<{7}|\|{7}|={7}|>{7})(?=[ \r\n]|$)/;

export const RESOLVE_HINT = "Run `skillc install` with no arguments, which resolves it.";

export function hasConflict(text: string): boolean {
  return text.includes("<<<<<<<") && /^<{7}(?=[ \r\n])/m.test(text) && /^>{7}(?=[ \r\n]|$)/m.test(text);
}

/** The text with each conflict decided for our side, and then for theirs. A text with no conflict is its only side. */
export function sidesOf(text: string): [string, ...string[]] {
  if (!hasConflict(text)) return [text];
  const [ours, theirs]: [string[], string[]] = [[], []];
  // The last marker says whose lines these are: `<` ours, `|` the common ancestor's, `=` theirs, and `>` everyone's.
  let part = ">";
  for (const line of text.split(/(?<=\n)/)) {
    const marker = MARKER.exec(line)?.[0][0];
    if (marker && (part === ">") === (marker === "<")) part = marker;
    else {
      if (part === ">" || part === "<") ours.push(line);
      if (part === ">" || part === "=") theirs.push(line);
    }
  }
  return [ours.join(""), theirs.join("")];
}
