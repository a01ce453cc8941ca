// Whether a shell command falls under a rule such as `git push *`.
import type { Command, CommandArgument, SyntaxNode, WordPart } from "unbash";
import { walkShell } from "./shell-syntax.ts";

/** Programs that run the command in their arguments. */
const WRAPPERS =
  /^(builtin|caffeinate|chrt|command|doas|env|exec|flock|ionice|ltrace|nice|nocorrect|noglob|nohup|pkexec|setsid|stdbuf|strace|sudo|taskset|time|timeout|unshare|watch|xargs)$/;

const SHELL_DEPTH = 8;

/** Claude Code does not look into these forms, and runs the hook. */
const OPAQUE = [
  "AnsiCQuoted",
  "BraceExpansion",
  "BraceGroup",
  "Case",
  "Coproc",
  "Function",
  "ParameterExpansion",
  "ProcessSubstitution",
  "Select",
];

/** `*` stands for any text, and `\*` for a star. The search never backtracks, so no pattern makes it slow. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = "", ...rest] = pattern.split(/(?<!\\)\*/).map((part) => part.replaceAll("\\*", "*"));
  const last = rest.pop();
  if (last === undefined) return text === first;
  let position = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return text.startsWith(first) && text.endsWith(last) && text.length - last.length >= position;
}

function isOpaque(node: SyntaxNode, above: SyntaxNode[]): boolean {
  if (node.type === "HereDoc") return !node.delimiter?.quoted;
  if (node.type !== "SimpleExpansion" || node.text === "$HOME") return OPAQUE.includes(node.type);
  return above.some(({ type }) => type === "DoubleQuoted" || type === "Redirect" || type === "For");
}

function isExpansion(part: WordPart): boolean {
  return part.type.endsWith("Expansion") && part.type !== "ArithmeticExpansion" && part.text !== "$HOME";
}

/** Whether a word could become any text at all, such as `$x` or `"$(date)"`. */
function isUnknown(word: CommandArgument): boolean {
  return (
    word.type === "Word" &&
    (word.parts ?? []).some((part) =>
      part.type === "DoubleQuoted"
        ? // `"$(cat <<'END' … END)"` is how a long text is quoted.
          part.parts.every((inner) => isExpansion(inner) && !/^\$\(cat <<-?\s*'/.test(inner.text))
        : isExpansion(part),
    )
  );
}

/** The words of a simple command, and those from each word after a wrapper. */
export function wordListsOf({ name, args }: Command): string[][] {
  const values = (name ? [name, ...args] : []).map((word) => (word.type === "Word" ? word.value : word.text));
  const isWrapped = WRAPPERS.test(values[0]?.replace(/.*\//, "") ?? "");
  return isWrapped ? values.slice(0, 32).map((_, index) => values.slice(index)) : [values];
}

/** The line that a command hands to another shell, as `bash -c` and `eval` do. */
function innerLineOf([name = "", ...args]: string[]): string | undefined {
  if (name === "eval") return args.join(" ");
  const option = /(^|\/)(ba|z|da|k)?sh$/.test(name) ? args.findIndex((word) => /^-[a-z]*c[a-z]*$/.test(word)) : -1;
  return option < 0 ? undefined : args.slice(option + 1).find((word) => !word.startsWith("-"));
}

/** Visits each node of a line, and of the lines that it hands to other shells. */
export function walkNestedShells(line: string, visit: (node: SyntaxNode) => void, depth = SHELL_DEPTH): void {
  walkShell(line, (node) => {
    visit(node);
    const inner = node.type === "Command" && depth > 0 ? wordListsOf(node).map(innerLineOf).find(Boolean) : undefined;
    if (inner) walkNestedShells(inner, visit, depth - 1);
  });
}

/** The ways to read one simple command: with its quotes and without, and from each word after a wrapper. */
function readingsOf(command: Command): string[] {
  const { name, args, prefix } = command;
  const lists = wordListsOf(command);
  const texts = (name ? [name, ...args] : []).map(({ text }) => text);
  const assignments = prefix.flatMap((node) => (node.type === "Assignment" ? node.text : []));
  return [...lists, texts, [...assignments, ...(lists[0] ?? [])]].map((reading) => reading.join(" "));
}

function patternOf(rule: string): string {
  return rule.replace(/\s+/g, " ").replace(/:\*$/, " *");
}

/** `git push *` also covers `git push` alone. */
function fits(pattern: string, text: string): boolean {
  return matchesWildcard(pattern, text) || matchesWildcard(pattern.replace(/ \*$/, ""), text);
}

/** Whether the line shows a command that falls under the rule. A program counts by its name, in whichever folder. */
export function runsCommand(rule: string, line: string): boolean {
  const readings = [line.trim()];
  walkNestedShells(line, (node) => {
    if (node.type === "Command") readings.push(...readingsOf(node));
  });
  return readings.some((text) => [text, text.replace(/^\S*\//, "")].some((form) => fits(patternOf(rule), form)));
}

/** In doubt, it does. */
export function matchesCommand(rule: string, line: string): boolean {
  const pattern = patternOf(rule);
  // Such a rule holds whatever the arguments are, so an unknown argument changes nothing.
  const namesProgramOnly = /^[^\s*]+ ?\*$/.test(pattern);
  let isMatch = false;
  const isValid = walkShell(line, (node, above) => {
    isMatch ||= isOpaque(node, above);
    if (isMatch || node.type !== "Command" || !node.name) return;
    const isDynamicName = node.name.parts?.some(isExpansion) || isUnknown(node.name);
    const hidesArguments = !namesProgramOnly || WRAPPERS.test(node.name.value);
    isMatch =
      isDynamicName ||
      (hidesArguments && node.args.some(isUnknown)) ||
      readingsOf(node).some((text) => fits(pattern, text));
  });
  return isMatch || !isValid;
}
