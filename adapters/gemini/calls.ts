// Gemini CLI's tool calls in the source's terms.
import { existsSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { unescape as percentDecoded } from "node:querystring";
import { outputName, pluginName, serverToolNames, withNames } from "../../src/bridge/match.ts";
import { responseOf, shellError } from "../../src/bridge/responses.ts";
import type { Call, HookRun, Json } from "../../src/bridge/types.ts";
import { FIELDS, HOOKS, renamed, serverName, swapped } from "./tools.ts";

/** A subagent hands in its result with the first, and the second titles the conversation. Claude Code has neither. */
const BOOKKEEPING = ["complete_task", "update_topic"];

const NAMING = ["invoke_agent", "activate_skill"];

/** The input that a hook asks for, in Gemini's terms. */
export function inGeminiTerms(input: Json, { payload, config }: HookRun): Json {
  const named = NAMING.includes(String(payload.tool_name)) ? withNames(input, outputName, config) : input;
  return renamed(named, swapped(FIELDS[String(payload.tool_name)]));
}

/** The files that a path may mean. Gemini drops a leading `@` and decodes `%2E`. */
function filesOf(path: string, cwd: string): string[] {
  const clean = path.replaceAll("\0", "");
  const paths = [clean, clean.replace(/^@[/\\]*/, "")].flatMap((spelling) => [spelling, percentDecoded(spelling)]);
  return [...new Set(paths.map((spelling) => resolve(cwd, spelling)))];
}

function callsBefore({ payload, config }: HookRun): Call[] {
  const [tool, cwd] = [String(payload.tool_name), String(payload.cwd)];
  const input = renamed((payload.tool_input ?? {}) as Json, FIELDS[tool]);
  if (BOOKKEEPING.includes(tool)) return [];
  const [, server, name] = /^mcp_([^_]+)_(.+)$/.exec(tool) ?? [];
  if (server && name) {
    const { server_name = server, tool_name = name } = (payload.mcp_context ?? {}) as Record<string, string>;
    return [{ names: serverToolNames(server_name, tool_name, config, serverName), input }];
  }
  const names = HOOKS.tools[tool] ?? [tool];
  if (NAMING.includes(tool)) return [{ names, input: withNames(input, pluginName, config) }];
  const paths = [input.file_path ?? (tool === "read_many_files" ? input.include : undefined) ?? []].flat().map(String);
  const files = paths.flatMap((path) => filesOf(path, cwd));
  // Gemini searches the project for a file to edit that is not where the call says.
  if (tool === "replace" && input.old_string && !paths.some(isAbsolute) && !files.some(existsSync))
    return [
      { names, input, hidden: "There is no such file. A guard has to see which file changes, so give its full path." },
    ];
  const urls = tool === "web_fetch" ? (String(input.prompt).match(/https?:\/\/\S+/g) ?? []) : [];
  const inputs = [...files.map((file_path) => ({ ...input, file_path })), ...urls.map((url) => ({ ...input, url }))];
  return (inputs.length > 0 ? inputs : [input]).map((variant) => ({ names, input: variant }));
}

/** A result's text, without the tags that Gemini puts around it. */
function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  const text = typeof content === "string" ? content : String((content as Json | null)?.text ?? "");
  return text.replace(/^<untrusted_context>\n([\s\S]*)\n<\/untrusted_context>$/, "$1");
}

const SHELL_REPORT =
  /^Output: ([\s\S]*?)(?:\nExit Code: (-?\d+))?(?:\nSignal: .*)?(?:\nBackground PIDs: .*)?(?:\nProcess Group PGID: \d+)?$/;

export function callsOf(run: HookRun): Call[] {
  const calls = callsBefore(run);
  const result = run.payload.tool_response as Json | undefined;
  if (!result) return calls;
  const whole = textOf(result.llmContent);
  const [, printed = whole, status] = (run.payload.tool_name === "run_shell_command" && SHELL_REPORT.exec(whole)) || [];
  const text = printed === "(empty)" ? "" : printed;
  const error = status ? shellError(status, text) : ((result.error as Json | undefined)?.message as string | undefined);
  return calls.map((call) => ({ ...call, error, response: responseOf(call.names[0], call.input, text) }));
}
