// The files that a shell command reads and writes, as far as its words show them.
import { existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { matchesWildcard, walkNestedShells, wordListsOf } from "./command-rule.ts";

export interface FileAccess {
  read: string[];
  written: string[];
}

const READS =
  /^(ls|tree|find|du|stat|file|tar|zip|comm|join|column|fold|rev|(md5|sha\d+)sum|cat|tac|nl|head|tail|less|more|sed|awk|[ef]?grep|rg|cut|sort|uniq|paste|wc|diff|cmp|strings|xxd|od|hexdump|base64|jq|yq|cp|mv|source|\.|Get-Content|Select-String)$/i;
const WRITES = /^(touch|tee|rm|rmdir|mkdir|mv|truncate|chmod|Set-Content|Add-Content|Out-File|Remove-Item)$/i;
/** The first argument of these is a pattern or a program, unless an option gives that. */
const TAKES_PATTERN = /^(sed|awk|[ef]?grep|rg|jq|yq)$/;

/** Git's commands that show what a file holds. */
const GIT_READS = /^(diff|grep|show|log|blame|annotate|cat-file|hash-object|archive)$/;
/** Options whose value is the next word, and is no file that is read. */
const TAKES_VALUE = /^(--exclude(-dir)?|--author|--grep)$/;

/** The files that a word names. A `*` counts in its last part. */
function expand(word: string, cwd: string): string[] {
  const path = resolve(cwd, word.replace(/^(~|\$HOME|\$\{HOME\})(?=\/|$)/, homedir).replace(/^\$\{?PWD\}?(?=\/)/, "."));
  const [folder, pattern] = [dirname(path), basename(path)];
  if (!pattern.includes("*") || !existsSync(folder) || !statSync(folder).isDirectory()) return [path];
  return readdirSync(folder)
    .filter((name) => matchesWildcard(pattern, name) && (pattern.startsWith(".") || !name.startsWith(".")))
    .map((name) => join(folder, name));
}

function gitOperandsOf(args: string[]): FileAccess {
  const start = args.findIndex((word, index) => !word.startsWith("-") && !/^-[Cc]$/.test(args[index - 1] ?? ""));
  const [command = "", ...rest] = args.slice(start);
  const folder = join(".", ...args.slice(0, start).filter((_, index) => args[index - 1] === "-C"));
  const { read } = operandsOf(command === "grep" ? "grep" : "cat", GIT_READS.test(command) ? rest : []);
  // `HEAD:a` is the file `a` of a commit.
  return { read: read.flatMap((word) => [word, join(folder, word.replace(/^[^:]*:/, ""))]), written: [] };
}

function operandsOf(program: string, given: string[]): FileAccess {
  if (program === "git") return gitOperandsOf(given);
  // From its first test on, the words of `find` are patterns.
  const end = program === "find" ? given.findIndex((word) => /^(-[a-z]{2}|[(!])/.test(word)) : -1;
  const args = given.filter((_, index) => (end < 0 || index < end) && !TAKES_VALUE.test(given[index - 1] ?? ""));
  const hasPattern = TAKES_PATTERN.test(program) && !args.some((word) => /^(-[ef]|--(regexp|file|expr))/.test(word));
  const operands = args.filter((word) => !word.startsWith("-")).slice(hasPattern ? 1 : 0);
  const editsInPlace = program === "sed" && args.some((word) => /^(-\w*i|--in-place)/.test(word));
  if (program === "cp") return { read: operands.slice(0, -1), written: operands.slice(-1) };
  return { read: READS.test(program) ? operands : [], written: WRITES.test(program) || editsInPlace ? operands : [] };
}

export function filesOfCommand(line: string, start: string): FileAccess {
  const files: FileAccess = { read: [], written: [] };
  // A `cd` may fail, or hold only in a subshell. So a word counts from each folder so far.
  const folders = [start];
  const add = (kind: keyof FileAccess, words: string[]): void =>
    void files[kind].push(...words.flatMap((word) => folders.flatMap((folder) => expand(word, folder))));
  walkNestedShells(line, (node) => {
    if (node.type === "Redirect" && node.target && !node.operator.endsWith("&"))
      add(node.operator.includes(">") ? "written" : "read", [node.target.value]);
    if (node.type !== "Command") return;
    for (const [name = "", ...args] of wordListsOf(node)) {
      const { read, written } = operandsOf(basename(name), args);
      add("read", read);
      add("written", written);
      if (name === "cd" && args[0]) folders.push(...expand(args[0], folders.at(-1) as string));
    }
  });
  return files;
}
