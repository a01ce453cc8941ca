// The entry point of the guard that enforces rules such as `Bash(git push *)` and `Read(./.env)`, as Claude Code's
// `permissions` do. Unlike a hook's `if`, a rule refuses only what it sees: in doubt, the call goes on.
import { resolve } from "node:path";
import type { PermissionRule } from "../model/programs.ts";
import { parseTool, WRITING_TOOLS } from "../model/tools.ts";
import { matchesWildcard, runsCommand } from "./command-rule.ts";
import { matchesPath } from "./conditions.ts";
import { type FileAccess, filesOfCommand } from "./shell-files.ts";
import { permissionAnswer, serverToolOf, translate } from "./translator.ts";
import type { Json } from "./types.ts";
import { FOLDER_VARIABLES } from "./variables.ts";

const SHELLS = ["Bash", "Monitor", "PowerShell"];
/** The field of a tool's input that a rule's scope is held against. */
const SUBJECTS: Record<string, string> = { Agent: "subagent_type", Skill: "skill", WebSearch: "query" };

function filesOf(tool: string, input: Json, cwd: string): FileAccess {
  if (SHELLS.includes(tool)) return filesOfCommand(String(input.command), cwd);
  const path = input.file_path ?? input.notebook_path ?? input.path;
  const files = typeof path === "string" ? [resolve(cwd, path)] : [];
  const isWriting = WRITING_TOOLS.includes(tool);
  // An edit shows what the file holds.
  return { read: tool === "Write" ? [] : files, written: isWriting ? files : [] };
}

function coversFile(scope: string, file: string, cwd: string): boolean {
  const project = process.env[FOLDER_VARIABLES.project] ?? cwd;
  // In a refusal, `secrets/**` names a folder at any depth.
  const rule = scope.replace(/^(?:\.\/)?([^/~]+\/\*\*)$/, "**/$1");
  return matchesPath(rule, file, project) || (rule.endsWith("/**") && matchesPath(rule, resolve(file, "x"), project));
}

/** A client may write each hyphen of a name as an underscore, and put a plugin's name before the server's. */
function coversServerTool(name: string, tool: string): boolean {
  const spell = (text: string): string => {
    const { server, tool: own } = serverToolOf(text) ?? {};
    return (server ? `mcp__${server}__${own}` : text).replace(/[^\w*]/g, "_");
  };
  return [name, `${name}__*`].some((pattern) => matchesWildcard(spell(pattern), spell(tool)));
}

function coversScope(scope: string, tool: string, input: Json): boolean {
  if (SHELLS.includes(tool)) return runsCommand(scope, String(input.command));
  const [, field = "", value = ""] = /^(\w+):(.*)$/s.exec(scope) ?? [];
  if (tool === "WebFetch" && field === "domain") {
    const url = String(input.url);
    return !URL.canParse(url) || matchesWildcard(value.toLowerCase(), new URL(url).hostname.replace(/\.$/, ""));
  }
  if (Object.hasOwn(input, field)) return matchesWildcard(value, String(input[field]));
  const subject = input[SUBJECTS[tool] ?? ""];
  // A scope that cannot be checked refuses the whole tool.
  if (subject === undefined) return tool !== "Agent";
  const pattern = scope.replace(/[: ]\*$/, "");
  return [String(subject), String(subject).replace(/^[^:]*:/, "")].some((name) => matchesWildcard(pattern, name));
}

function covers({ rule, except = [] }: PermissionRule, tool: string, input: Json, cwd: string): boolean {
  const { name, scope } = parseTool(rule);
  if (scope !== undefined && (name === "Read" || WRITING_TOOLS.includes(name)))
    return filesOf(tool, input, cwd)[name === "Read" ? "read" : "written"].some(
      (file) => coversFile(scope, file, cwd) && !except.some((pattern) => coversFile(pattern, file, cwd)),
    );
  const isForTool = tool.startsWith("mcp__")
    ? coversServerTool(name, tool)
    : matchesWildcard(name, tool) || (name === "Bash" && SHELLS.includes(tool));
  return isForTool && (scope === undefined || coversScope(scope, tool, input));
}

function applyRules(rules: unknown[], { tool_name, tool_input = {}, cwd }: Json): Json {
  const met = (rules as PermissionRule[]).filter((rule) =>
    covers(rule, String(tool_name), tool_input as Json, String(cwd)),
  );
  const first = met.find(({ decision }) => decision === "deny") ?? met[0];
  if (!first) return {};
  const { rule, decision, reason } = first;
  const usual = `The rule ${rule} ${decision === "deny" ? "refuses" : "asks about"} this call.`;
  return { hookSpecificOutput: permissionAnswer(decision, reason ?? usual) };
}

translate({ payloadOf: (payload) => payload, applyRules });
