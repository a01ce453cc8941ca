// Codex reads files through its shell. A subagent that may only read gets the commands below, and nothing around them.

/** Each command, with the arguments that would make it write or run something. */
const READERS: Record<string, RegExp | undefined> = {
  cat: undefined,
  cd: undefined,
  cut: undefined,
  grep: undefined,
  head: undefined,
  ls: undefined,
  nl: undefined,
  pwd: undefined,
  stat: undefined,
  tail: undefined,
  wc: undefined,
  find: /^-(delete|exec|ok|fprint|fls)/,
  rg: /^--(pre|hostname-bin)/,
  // Only a range of lines may be printed.
  sed: /^-(?!n$)/,
};

export const READER_NAMES = Object.keys(READERS);

/** A word, or an operator that joins commands. Nothing that expands, redirects or starts a subshell is a token. */
const TOKEN =
  /[ \t]*(?:(\|\|?|&&|;|\n)|2>(?:\/dev\/null|&1)(?=\s|$)|((?:'[^']*'|"[^"$`\\]*"|[\p{L}\p{N}_./:=,+@%~*?-])+))/uy;

function isReader([name = "", ...args]: string[]): boolean {
  if (!Object.hasOwn(READERS, name)) return false;
  const risky = READERS[name];
  if (!risky) return true;
  // A glob could expand to a file that is named like an option.
  if (args.some((word) => /[*?]/.test(word.replace(/'[^']*'|"[^"]*"/g, "")))) return false;
  const words = args.map((word) => word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"));
  return (
    !words.some((word) => risky.test(word)) &&
    (name !== "sed" || (words[0] === "-n" && /^\d+(,(\d+|\$))?p$/.test(words[1] ?? "")))
  );
}

export function onlyReads(line: string): boolean {
  const commands: string[][] = [[]];
  const text = line.trim();
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const token = TOKEN.exec(text);
    if (!token) return false;
    if (token[1]) commands.push([]);
    else if (token[2]) commands.at(-1)?.push(token[2]);
  }
  return commands.filter((words) => words.length > 0).every(isReader);
}
