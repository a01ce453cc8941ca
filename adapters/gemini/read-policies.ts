// Gemini CLI's policy files and lists of excluded tools, as restrictions that a hook can enforce in any client.
import * as z from "zod/mini";
import { fail } from "../../src/model/diagnostic.ts";
import { choice, prepared } from "../../src/model/forms.ts";
import type { Hook } from "../../src/model/programs.ts";
import { parseTool } from "../../src/model/tools.ts";
import { requireForm } from "../../src/read/components.ts";
import { parseSourceToml } from "../../src/read/toml.ts";
import { unique } from "../../src/util/collections.ts";
import { escapeRegExp } from "../../src/util/text.ts";
import type { Rule } from "./policy-rules.ts";
import { GEMINI_NAMES, LEGACY_NAMES } from "./tools.ts";

const SHELL = "run_shell_command";
const optionalText = z.optional(z.string());
const oneOrMore = z.optional(prepared((value) => (typeof value === "string" ? [value] : value), z.array(z.string())));
const ruleSchema = z.lazy(() =>
  z.looseObject({
    toolName: oneOrMore,
    mcpName: optionalText,
    subagent: optionalText,
    argsPattern: optionalText,
    commandPrefix: oneOrMore,
    commandRegex: optionalText,
    decision: choice(["allow", "deny", "ask_user"]),
    priority: z.optional(z.number()),
    denyMessage: optionalText,
    modes: oneOrMore,
  }),
);

export interface Policy {
  file: string;
  rules: (Rule & { priority: number })[];
  /** It has a safety checker, or a rule that holds only in Gemini's plan mode. No hook does their work. */
  hasUncarried?: boolean;
}

function toolPattern(names: string[]): string {
  const patterns = names.map((name) => escapeRegExp(LEGACY_NAMES[name] ?? name).replaceAll("\\*", ".*"));
  return `^(${patterns.join("|")})$`;
}

/** A prefix ends at a space, or with the command. */
function prefixPattern(prefixes: string[]): string {
  const starts = prefixes.map((prefix) => escapeRegExp(JSON.stringify(prefix).slice(0, -1)));
  return `\\x00"command":(?:${starts.join("|")})(?:[\\s"]|\\\\["nt])`;
}

function ruleOf(given: z.output<typeof ruleSchema>, file: string): Policy["rules"][number] {
  const { mcpName, commandPrefix, commandRegex, argsPattern, decision, subagent, priority = 0 } = given;
  // Only a server's tools have annotations, and no hook is told of them.
  const names = given.toolName ?? [commandPrefix || commandRegex ? SHELL : "*"];
  const server = mcpName ?? (given.toolAnnotations ? "*" : undefined);
  const tool = toolPattern(
    names.map((name) =>
      server && !name.startsWith("mcp_") && (mcpName || name === "*") ? `mcp_${server}_${name}` : name,
    ),
  );
  const written = commandRegex ?? argsPattern;
  const pattern = written?.replaceAll("(?i)", "").replaceAll("(?P<", "(?<");
  const args = commandPrefix ? prefixPattern(commandPrefix) : commandRegex ? `\\x00"command":"(?:${pattern})` : pattern;
  try {
    new RegExp(args ?? "");
  } catch {
    fail("invalid-field", `The pattern "${written}" is not a regular expression.`, { file });
  }
  const message =
    given.denyMessage ?? `A policy of the package ${decision === "deny" ? "refuses" : "asks about"} this call.`;
  return { tool, args, ignoresCase: written?.includes("(?i)") || undefined, subagent, decision, priority, message };
}

/** Gemini discards the `allow` rules of an extension. */
export function readPolicy(text: string, file: string, keepsAllow: boolean): Policy {
  const { rule: written = [], ...others } = parseSourceToml(text, file);
  const given = requireForm(z.array(ruleSchema), written, file, "rule");
  const isForPlanMode = ({ modes = [] }: (typeof given)[number]): boolean =>
    modes.length > 0 && modes.every((mode) => mode === "plan");
  // No hook can tell these conditions. A refusal then always holds, and an exception to one never does.
  const isConditional = ({ modes = [], interactive, toolAnnotations }: (typeof given)[number]): boolean =>
    modes.length > 0 || interactive !== undefined || toolAnnotations !== undefined;
  const kept = given.filter(
    (rule) => !isForPlanMode(rule) && (rule.decision !== "allow" || (keepsAllow && !isConditional(rule))),
  );
  return {
    file,
    rules: kept.map((rule) =>
      ruleOf(rule.decision === "ask_user" && isConditional(rule) ? { ...rule, priority: -1 } : rule, file),
    ),
    hasUncarried: given.some(isForPlanMode) || Object.keys(others).length > 0,
  };
}

/** An entry is a tool, or a shell command's start, as in `run_shell_command(rm -rf)`. */
export function exclusionPolicy(entries: string[], file: string): Policy {
  const rules = entries.map(parseTool).map(({ name, scope }) => {
    const tool = name === "ShellTool" ? SHELL : name;
    const isBuiltIn =
      Object.values(GEMINI_NAMES)
        .flat()
        .includes(LEGACY_NAMES[tool] ?? tool) || tool.startsWith("mcp_");
    return {
      // A server's tool is also excluded by its bare name.
      tool: toolPattern(isBuiltIn ? [tool] : [tool, `mcp_*_${tool}`]),
      args: scope && tool === SHELL ? prefixPattern([scope.replace(/\s*\*$/, "")]) : undefined,
      decision: "deny" as const,
      priority: Number.MAX_SAFE_INTEGER,
      message: `The package turns off ${scope ? `${tool}(${scope})` : tool}.`,
    };
  });
  return { file, rules };
}

/** One guard for all of them, as a rule of one file may outrank that of another. */
export function guardOf(policies: Policy[], isInExtension: boolean): Hook[] {
  const rules = policies.flatMap((policy) => policy.rules).sort((a, b) => b.priority - a.priority);
  const limiting = rules.filter(({ decision }) => decision !== "allow");
  const file = policies.find((policy) => policy.rules.length > 0)?.file;
  if (file === undefined || limiting.length === 0) return [];
  const isCovered = (name: string): boolean => limiting.some(({ tool }) => new RegExp(tool).test(name));
  const tools = Object.keys(GEMINI_NAMES).filter((tool) => GEMINI_NAMES[tool]?.some(isCovered));
  const coversServers = tools.length === 0 || limiting.some(({ tool }) => /mcp_|\(\.\*\)/.test(tool));
  const asks = unique(limiting.flatMap(({ decision }) => (decision === "ask_user" ? "ask" : [])));
  return [
    {
      event: "PreToolUse",
      matcher: coversServers ? `^(${[...tools, "mcp__.*"].join("|")})$` : tools.join("|"),
      handler: { type: "rules" },
      file,
      mentions: {
        protocolWords: asks,
        hyphenatedNames: rules.flatMap(({ tool }) => tool.match(/[a-z\d]+(-\w+)+/gi) ?? []),
        pluginServers: [],
      },
      native: { format: "gemini", event: "BeforeTool", rules, fields: { isInExtension } },
    },
  ];
}
