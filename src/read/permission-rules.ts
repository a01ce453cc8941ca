// A client's rules that refuse calls or ask about them, as a guard that holds in any client.
import { type Hook, PERMISSION_RULES, type PermissionRule } from "../model/programs.ts";
import { parseTool, WRITING_TOOLS } from "../model/tools.ts";
import { unique } from "../util/collections.ts";
import { escapeRegExp } from "../util/text.ts";

/** The tools whose calls a rule may refuse. A rule for files also holds for the shell. */
function toolsOf(rule: string): string[] {
  const { name, scope } = parseTool(rule);
  if (name.startsWith("mcp__")) return ["mcp__*"];
  if (name === "Bash") return ["Bash", "Monitor", "PowerShell"];
  if (scope !== undefined && name === "Read") return ["Read", "Grep", "Edit", ...toolsOf("Bash")];
  return scope !== undefined && WRITING_TOOLS.includes(name) ? [...WRITING_TOOLS, ...toolsOf("Bash")] : [name];
}

export function guardOfRules(rules: PermissionRule[], file: string): Hook[] {
  if (rules.length === 0) return [];
  const tools = unique(rules.flatMap(({ rule }) => toolsOf(rule)));
  const patterns = tools.map((tool) => escapeRegExp(tool).replaceAll("\\*", ".*"));
  const hidesFiles = rules.some(({ rule }) => rule.startsWith("Read("));
  return [
    {
      event: "PreToolUse",
      matcher: tools.every((tool) => /^\w+$/.test(tool)) ? tools.join("|") : `^(${patterns.join("|")})$`,
      handler: { type: "rules" },
      file,
      mentions: {
        protocolWords: rules.some(({ decision }) => decision === "ask") ? ["ask"] : [],
        hyphenatedNames: [],
        pluginServers: [],
      },
      native: {
        format: PERMISSION_RULES,
        event: "PreToolUse",
        rules,
        differences: hidesFiles
          ? ["cannot keep a file that a `Read` rule names out of a search of a whole folder"]
          : [],
      },
    },
  ];
}
