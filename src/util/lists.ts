/** Splits a list at commas and spaces. Brackets keep an entry such as `Bash(git add *)` whole. */
export function splitList(text: string, atSpaces: boolean): string[] {
  const entries: string[] = [];
  let depth = 0;
  let start = 0;
  for (let index = 0; index <= text.length; index++) {
    const character = text[index];
    if (character === "(" || character === "{") depth++;
    else if (character === ")" || character === "}") depth = Math.max(0, depth - 1);
    else if (character === undefined || (depth === 0 && (atSpaces ? /[\s,，、]/ : /[\n,，、]/).test(character))) {
      entries.push(text.slice(start, index).trim());
      start = index + 1;
    }
  }
  return entries.filter(Boolean);
}
