// Codex reads files through its shell. A subagent that may only read gets the commands below, and nothing around them.
// That shell is PowerShell on Windows, so a line has to be harmless in both.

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
const POWERSHELL_READERS = [
  "Get-Content",
  "Get-ChildItem",
  "Get-Item",
  "Get-Location",
  "Set-Location",
  "Test-Path",
  "Resolve-Path",
  "Select-String",
  "Select-Object",
  "Sort-Object",
  "Measure-Object",
];

export const READER_NAMES = [...Object.keys(READERS), ...POWERSHELL_READERS];

const OPERATOR = /(\|\|?|&&|;|\n)/;
const DISCARDED_ERRORS = /2>(?:\/dev\/null|\$null|&1)(?=\s|$)/;
/** In double quotes, a `$` that ends a pattern and a backslash before most characters are plain text. */
const DOUBLE_QUOTED = /"(?:[^"$`\\]|\$(?=["|) ])|\\[^"$`])*"/;
const BARE = /[\p{L}\p{N}_./:=,+@%~*?-]|\\(?=[\p{L}\p{N}_.*])/u;
/** A word, or an operator that joins commands. Nothing that expands, redirects or starts a subshell is a token. */
const TOKEN = new RegExp(
  `[ \\t]*(?:${OPERATOR.source}|${DISCARDED_ERRORS.source}|((?:'[^']*'|${DOUBLE_QUOTED.source}|${BARE.source})+))`,
  "guy",
);
/** PowerShell takes these for quotes too. */
const CURLY_QUOTE = /[\u2018-\u201E]/;

function isReader([name = "", ...args]: string[]): boolean {
  if (POWERSHELL_READERS.some((reader) => reader.toLowerCase() === name.toLowerCase())) return true;
  if (!Object.hasOwn(READERS, name)) return false;
  const risky = READERS[name];
  if (!risky) return true;
  // A glob could expand to a file that is named like an option.
  if (args.some((word) => /[*?]/.test(word.replace(/'[^']*'|"[^"]*"/g, "")))) return false;
  const words = args.map((word) => word.replace(/'([^']*)'|"([^"]*)"|\\/g, "$1$2"));
  return (
    !words.some((word) => risky.test(word)) &&
    (name !== "sed" || (words[0] === "-n" && /^\d+(,(\d+|\$))?p$/.test(words[1] ?? "")))
  );
}

export function onlyReads(line: string): boolean {
  const text = line.trim();
  const tokens = [...text.matchAll(TOKEN)];
  if (CURLY_QUOTE.test(text) || tokens.map(([token]) => token).join("") !== text) return false;
  const commands: string[][] = [[]];
  for (const [, operator, word] of tokens) {
    if (operator) commands.push([]);
    else if (word) commands.at(-1)?.push(word);
  }
  return commands.filter((words) => words.length > 0).every(isReader);
}
