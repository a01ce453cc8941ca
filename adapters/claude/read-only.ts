// The commands that Claude Code runs without asking. It allows more, but a snippet that it refuses fails its whole
// command, so this lists only what the tests have seen it run.

/**
 * Each command with its options. One that ends in `=` takes any value there, and `N` stands for a number. Without
 * `operands`, the command takes no other word: `git branch x` would make a branch.
 */
export const READ_ONLY: Record<string, { options: string; operands?: "paths" | "text" }> = {
  cat: { options: "-n", operands: "paths" },
  date: { options: "-u +" },
  echo: { options: "-n", operands: "text" },
  false: { options: "" },
  find: { options: "-name -iname -type -maxdepth -not -path", operands: "paths" },
  grep: { options: "-r -n -rn -i -l -v -c -E -F", operands: "paths" },
  head: { options: "-n -N", operands: "paths" },
  ls: { options: "-l -a -la -al -lh -lah -1 -F -R -t", operands: "paths" },
  pwd: { options: "" },
  sort: { options: "-r -n -u" },
  tail: { options: "-n -N", operands: "paths" },
  true: { options: "" },
  uname: { options: "-a -s -m" },
  uniq: { options: "-c" },
  wc: { options: "-l -w -c", operands: "paths" },
  whoami: { options: "" },
  "git branch": { options: "--show-current -a -r -v -vv" },
  "git describe": { options: "--tags --always --abbrev=N" },
  "git diff": { options: "--staged --cached --stat --name-only --name-status --no-color --", operands: "paths" },
  "git log": {
    options: "--oneline --stat --graph --no-merges --name-only -p -n -N --pretty= --format= --since= --",
    operands: "paths",
  },
  "git ls-files": { options: "--others --exclude-standard", operands: "paths" },
  "git remote": { options: "-v" },
  "git rev-parse": { options: "--abbrev-ref --short --show-toplevel", operands: "paths" },
  "git show": { options: "--stat --name-only", operands: "paths" },
  "git status": { options: "-s -b -sb --short --branch --porcelain" },
};

/** An operator, a redirection of errors, or a word in which the shell expands nothing. */
const TOKEN =
  / *(?:(\|\|?|&&|;)|2>(?:\/dev\/null|&1)(?= |$)|((?:[\w./:=,+@%^-]|(?<=\w)~|'[^'\\\n]*'|"[^"$`!\\\n]*")+))/gy;
/** Claude Code asks before it reads outside the project. */
const LEAVES_PROJECT = /^[/~]|^\w:|(^|\/)\.\.(\/|$)/;
/** These options take the next word, which has to be a number. */
const TAKES_NUMBER = /^(head|tail|git log) -n$|^find -maxdepth$/;

function isListedOption(word: string, options: string): boolean {
  return options
    .split(" ")
    .some((option) =>
      /[=+]$/.test(option) ? word.startsWith(option) : option === word.replace(/\d+$/, "N") || option === word,
    );
}

function isListed(written: string[]): boolean {
  const length = written[0] === "git" ? 2 : 1;
  const name = written.slice(0, length).join(" ");
  const { options, operands } = (Object.hasOwn(READ_ONLY, name) && READ_ONLY[name]) || {};
  if (options === undefined) return false;
  const args = written.slice(length);
  return args.every((text, index) => {
    const word = text.replace(/'([^']*)'|"([^"]*)"/g, "$1$2");
    if (TAKES_NUMBER.test(`${name} ${word}`) && !/^\d+$/.test(args[index + 1] ?? "")) return false;
    // It takes quotes in the name of an option for a disguise. A format's `%G` would run a program.
    if (/^[-+]/.test(word))
      return /^(\+|["']\+|-[\w-]*(=|$))/.test(text) && !word.includes("%G") && isListedOption(word, options);
    return operands === "text" || (operands === "paths" && !LEAVES_PROJECT.test(word));
  });
}

export function runsUnasked(line: string): boolean {
  const tokens = [...line.matchAll(TOKEN)];
  if (tokens.map(([token]) => token).join("") !== line) return false;
  const commands: string[][] = [[]];
  for (const [, operator, word] of tokens) {
    if (operator) commands.push([]);
    else if (word) commands.at(-1)?.push(word);
  }
  return commands.every(isListed);
}
