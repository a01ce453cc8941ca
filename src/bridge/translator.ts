// A translator ships with a hook whose script speaks another client's protocol. To the client that runs it, or to the
// bridge, it is a hook like any other. Its one argument is the key of a file beside it that describes the script.

import { text } from "node:stream/consumers";
import { asciiJson } from "./ascii.ts";
import { readJson } from "./files.ts";
import { runScript, type ScriptResult, TIMED_OUT } from "./script.ts";
import type { HookProgram, Json } from "./types.ts";
import { FOLDER_VARIABLES } from "./variables.ts";

export interface TranslatedHook {
  package: string;
  /** In the terms of the script's own client. */
  event: string;
  matcher?: string;
  /** Either a script, or rules that refuse calls. */
  program?: HookProgram;
  rules?: unknown[];
}

/** How one client speaks to its hooks, seen from the side of the bridge's protocol. */
export interface Translation {
  /** What the script's own client would send. Undefined where it would not run the script. */
  payloadOf(payload: Json, hook: TranslatedHook): Json | undefined;
  /** The script's result, as an answer to `payload`. Undefined where its client takes it for a failure. */
  answerOf?(result: ScriptResult, payload: Json): Json | undefined;
  applyRules?(rules: unknown[], sent: Json, payload: Json): Json;
}

/** The server's and the tool's own names in a name such as `mcp__plugin_kit_db__query`. */
export function serverToolOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool] = /^mcp__(?:plugin_[^_]+_)?(.+?)__(.+)$/.exec(name) ?? [];
  return server && tool ? { server, tool } : undefined;
}

export function permissionAnswer(permissionDecision: "deny" | "ask", reason: unknown): Json {
  return { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason: String(reason) };
}

async function runTranslated(translation: Translation): Promise<Json> {
  const hook = readJson<TranslatedHook>(__dirname, `${process.argv.at(-1)}.json`);
  if (!hook) throw new Error("This hook is out of date. Restart the client.");
  const payload: Json = JSON.parse(await text(process.stdin));
  const sent = translation.payloadOf(payload, hook);
  if (!sent) return {};
  if (!hook.program) return translation.applyRules?.(hook.rules ?? [], sent, payload) ?? {};
  const run = {
    payload,
    config: { package: hook.package, servers: {}, packageDir: ".." },
    folder: __dirname,
    project: process.env[FOLDER_VARIABLES.project] ?? process.cwd(),
  };
  const result = await runScript(hook.program, sent, run, hook.program.timeout * 1000);
  // A script that cannot start is skillc's failure. One that fails lets the call through in its own client too.
  if (result.failure && result.failure !== TIMED_OUT) throw new Error(result.failure);
  // A client may read the output of status 1 as a mere message.
  const hasFailed = result.failure !== undefined || (hook.program.blocksOnFailure && result.status === 1);
  const answer = hasFailed ? undefined : translation.answerOf?.(result, payload);
  if (answer) return answer;
  const problem = result.failure ?? (result.stderr.trim() || `It ended with status ${result.status}.`);
  if (hook.program.blocksOnFailure) throw new Error(problem);
  return { systemMessage: `A ${hook.event} hook failed: ${problem}` };
}

/** A failure ends with status 1. The hook of a guard is set to take that for a refusal. */
export function translate(translation: Translation): void {
  runTranslated(translation).then(
    (json) => process.stdout.write(asciiJson(json)),
    ({ message }: Error) => {
      process.stderr.write(`${message}\n`);
      process.exitCode = 1;
    },
  );
}
