// Codex's tool calls in the source's terms.
import { resolve } from "node:path";
import { pluginName, serverToolNames } from "../../src/bridge/match.ts";
import { responseOf, shellError } from "../../src/bridge/responses.ts";
import type { Call, HookProgram, HookRun, Json } from "../../src/bridge/types.ts";
import { callsOfPatch } from "./patch.ts";
import { HOOKS, startsSubagent, WRITING } from "./tools.ts";
import { asksForTerminal, exitStatusOf } from "./transcript.ts";

/** The one form of a patch in the shell whose folder and files are certain. */
const PLAIN_PATCH =
  /^\s*(?:cd[ \t]+(?:'([^'\n]+)'|"([^"$`\n]+)"|([\w./][\w./-]*))[ \t]*&&\s*)?apply_?patch[ \t]*<<[ \t]*(['"])(\w+)\4\r?\n(?:(?!\5\r?\n).*\r?\n)*\5\s*$/;
const STARTS_PATCH =
  /(^|[;&|({`\n]|\b(then|do|else|env|exec|command|xargs|-l?c))[ \t"']*(\S*[/\\])?apply_?patch(\.\w+)?(?![\w-])/;
/** A shell or an interpreter with nothing to run waits for commands. */
const WAITS_FOR_COMMANDS =
  /(^|[;&\n]|\b(exec|env|sudo)\s)\s*(\S*[/\\])?((ba|z|da|k|fi|pw)?sh|powershell|cmd|python[\d.]*|node)(\.exe)?([ \t]+-[\w-]*)*\s*$/;

function patchCallsOfShell(command: string, cwd: string): Call[] {
  const plain = PLAIN_PATCH.exec(command);
  if (plain) return callsOfPatch(command, resolve(cwd, plain[1] ?? plain[2] ?? plain[3] ?? ""));
  const holdsPatch = command.includes("*** Begin Patch") && /apply_?patch/.test(command);
  const hidden = "A guard has to see which files change. Give this patch to the apply_patch tool, or run it alone.";
  return holdsPatch || STARTS_PATCH.test(command) ? [{ names: WRITING, input: {}, hidden }] : [];
}

function shellCalls(payload: Json, input: Json): Call[] {
  const command = String(input.command);
  if (payload.hook_event_name === "PostToolUse") {
    const status = exitStatusOf(payload);
    return [{ names: ["Bash"], input, error: status ? shellError(status, String(payload.tool_response)) : undefined }];
  }
  // No hook sees what `write_stdin` types, and only a command with a terminal takes such input.
  const isInteractive = asksForTerminal(payload) ?? WAITS_FOR_COMMANDS.test(command);
  const hidden = "A guard cannot see what is typed into a running program. Run each command by itself, without tty.";
  const typed = isInteractive ? [{ names: ["Bash", ...WRITING], input, hidden }] : [];
  return [{ names: ["Bash"], input }, ...patchCallsOfShell(command, String(payload.cwd)), ...typed];
}

function asCodexSpells(name: string): string {
  return name.replace(/\W/g, "_");
}

/** Codex writes each hyphen of a name as an underscore. These are the names that it may stand for, the likeliest first. */
function spellingsOf(name: string, known: string[] = []): string[] {
  const [first = "", ...rest] = name.split("_");
  const all =
    rest.length > 5
      ? [name, name.replaceAll("_", "-")]
      : rest.reduce((starts, word) => starts.flatMap((start) => [`${start}_${word}`, `${start}-${word}`]), [first]);
  return [...known.filter((other) => asCodexSpells(other) === name), ...all];
}

function serverNames(server: string, tool: string, { config }: HookRun, known?: string[]): string[] {
  const isOwn = Object.keys(config.servers).some((name) => asCodexSpells(name) === server);
  return spellingsOf(tool, known).flatMap((toolName) =>
    (isOwn ? [server] : spellingsOf(server, known)).flatMap((serverName) =>
      serverToolNames(serverName, toolName, config, asCodexSpells),
    ),
  );
}

function callsBefore(run: HookRun, program?: HookProgram): Call[] {
  const { payload, config } = run;
  const tool = String(payload.tool_name);
  const input = (payload.tool_input ?? {}) as Json;
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (server && name) return [{ names: serverNames(server, name, run, program?.hyphenatedNames), input }];
  if (tool === "Bash") return shellCalls(payload, input);
  if (tool === "apply_patch") return callsOfPatch(String(input.command), String(payload.cwd));
  const names = HOOKS.tools[tool] ?? [tool];
  if (tool === "view_image")
    return [{ names: ["Read"], input: { file_path: resolve(String(payload.cwd), String(input.path)) } }];
  if (!startsSubagent(tool)) return [{ names, input }];
  return [{ names, input: { ...input, subagent_type: pluginName(input.agent_type, config), prompt: input.message } }];
}

export function callsOf(run: HookRun, program?: HookProgram): Call[] {
  const calls = callsBefore(run, program);
  const result = run.payload.tool_response;
  if (result === undefined) return calls;
  const text = typeof result === "string" ? result : JSON.stringify(result);
  return calls.map((call) => ({
    ...call,
    response: (result as Json | null)?.content ?? responseOf(call.names[0], call.input, text),
  }));
}
