// Holds a tool call against Gemini CLI's policy rules, in a client that has none.
import { relative } from "node:path";
import { walkShell } from "../../src/bridge/shell-syntax.ts";
import { permissionAnswer } from "../../src/bridge/translator.ts";
import type { Json } from "../../src/bridge/types.ts";

/** A rule with its shorthands written out. The first rule of a list that matches decides. */
export interface Rule {
  /** A pattern for the whole of Gemini's name of the tool. */
  tool: string;
  /** A pattern for the arguments as Gemini prints them. */
  args?: string;
  ignoresCase?: boolean;
  subagent?: string;
  /** An `allow` only keeps the rules below it from applying. */
  decision: "allow" | "deny" | "ask_user";
  message: string;
}

/** Gemini sorts the keys, and puts a NUL character around each argument. */
function printArguments(input: Json): string {
  const pairs = Object.keys(input)
    .filter((key) => input[key] !== undefined)
    .sort()
    .map((key) => `\0${JSON.stringify(key)}:${JSON.stringify(input[key])}\0`);
  return `{${pairs.join(",")}}`;
}

/** Each command in a line, with those in a script that the line gives to a shell. */
function commandsIn(line: string): string[] {
  const commands: string[] = [];
  walkShell(line, (node) => {
    if (node.type !== "Command" || !node.name) return;
    const words = [node.name, ...node.args].map((word) => ("value" in word ? String(word.value) : ""));
    const script = /(^|\/)(ba|z|da)?sh$/.test(words[0] ?? "") && /^-\w*c$/.test(words[1] ?? "") ? words[2] : undefined;
    commands.push(words.join(" "), ...(script ? commandsIn(script) : []));
  });
  return commands;
}

/** The calls that one call amounts to. Each is given in every spelling that a Gemini model could have used. */
function readingsOf({ tool_name, tool_input, cwd }: Json): Json[][] {
  const input = tool_input as Json;
  const { command, file_path } = input;
  if (tool_name === "run_shell_command")
    return [String(command), ...commandsIn(String(command))].map((part) => [{ ...input, command: part }]);
  if (typeof file_path !== "string") return [[input]];
  return [[input, { ...input, file_path: relative(String(cwd), file_path).replaceAll("\\", "/") }]];
}

export function applyRules(given: unknown[], sent: Json, { agent_type }: Json): Json {
  const subagent = String(agent_type).replace(/^.*:/, "");
  const rules = (given as Rule[]).filter(
    (rule) =>
      new RegExp(rule.tool).test(String(sent.tool_name)) &&
      (rule.subagent === undefined || rule.subagent.replaceAll("_", "-") === subagent),
  );
  const matched = readingsOf(sent).flatMap((spellings) => {
    const printed = spellings.map(printArguments);
    const isMatch = ({ args, ignoresCase }: Rule): boolean =>
      args === undefined || printed.some((text) => new RegExp(args, ignoresCase ? "i" : "").test(text));
    return rules.find(isMatch) ?? [];
  });
  const denying = matched.find(({ decision }) => decision === "deny");
  const rule = denying ?? matched.find(({ decision }) => decision === "ask_user");
  return rule ? { hookSpecificOutput: permissionAnswer(denying ? "deny" : "ask", rule.message) } : {};
}
