// Codex's `rules/*.rules`. They are Starlark, which is never run here: only calls with literal arguments are read.
import { type Diagnostic, diagnostic, fail } from "../../src/model/diagnostic.ts";
import type { PermissionRule } from "../../src/model/programs.ts";

type Literal = string | Literal[];

interface RuleCall {
  name: string;
  args: Record<string, Literal>;
}

const TOKEN = /#.*|r?(?:"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|\w+|\S/g;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\n": "" };
const DECISIONS: Record<string, PermissionRule["decision"]> = { forbidden: "deny", prompt: "ask" };
/** The names of arguments that are given by position. */
const POSITIONS = ["pattern", "decision"];

function stringOf(token: string): string | undefined {
  const [, raw, , text] = /^(r?)("""|'''|"|')([\s\S]*)\2$/.exec(token) ?? [];
  return raw ? text : text?.replace(/\\([\s\S])/g, (_, next: string) => ESCAPES[next] ?? next);
}

function parseCalls(text: string, file: string): RuleCall[] {
  const tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("#"));
  let position = 0;
  const peek = (ahead = 0): string => tokens[position + ahead]?.[0] ?? "";
  const take = (): string => tokens[position++]?.[0] ?? "";
  const takeIf = (token: string): boolean => peek() === token && take() === token;
  const refuse = (): never =>
    fail("invalid-config", "This rule is not written out in strings and lists, so it cannot be enforced.", {
      file,
      line: text.slice(0, tokens[position]?.index).split("\n").length,
      hint: "Write each rule as a call of prefix_rule with literal arguments, or list the file under `ignore` in skillc.yaml.",
    });
  const listUntil = <T>(end: string, item: (index: number) => T): T[] => {
    const items: T[] = [];
    while (!takeIf(end)) {
      items.push(item(items.length));
      if (!takeIf(",") && peek() !== end) refuse();
    }
    return items;
  };
  const constants = new Map<string, Literal>();
  const literal = (): Literal => {
    if (takeIf("[")) return listUntil("]", literal);
    const value = stringOf(peek()) ?? constants.get(peek()) ?? refuse();
    take();
    return value;
  };
  const argument = (index: number): [string, Literal] => {
    const name = peek(1) === "=" ? take() : undefined;
    takeIf("=");
    return [name ?? POSITIONS[index] ?? "", literal()];
  };
  const calls: RuleCall[] = [];
  while (position < tokens.length) {
    const name = take();
    if (takeIf("=")) constants.set(name, literal());
    else if (takeIf("(")) calls.push({ name, args: Object.fromEntries(listUntil(")", argument)) });
    else refuse();
  }
  return calls;
}

/** A word of a pattern may be a list of alternatives. */
function prefixesOf(pattern: Literal[]): string[] {
  return pattern.reduce<string[]>(
    (starts, word) =>
      starts.flatMap((start) => [word].flat().map((text) => `${start}${String(text).replaceAll("*", "\\*")} `)),
    [""],
  );
}

/** An `allow` is never carried. It makes no exception either, as the strictest rule that matches decides. */
export function readRules(text: string, file: string, diagnostics: Diagnostic[]): PermissionRule[] {
  if (!/forbidden|prompt|deny/.test(text)) return [];
  return parseCalls(text, file).flatMap(({ name, args: { pattern, decision: given = "allow", justification } }) => {
    if (given === "allow") return [];
    const decision = DECISIONS[String(given)];
    if (name === "prefix_rule" && decision && Array.isArray(pattern))
      return prefixesOf(pattern).map((prefix) => ({
        rule: `Bash(${prefix}*)`,
        decision,
        reason: justification?.toString(),
      }));
    const message = `A ${name} with the decision "${given}" is not compiled, so it does not hold in any output.`;
    diagnostics.push(diagnostic("not-supported", message, { file, hint: "Set it in each client." }));
    return [];
  });
}
