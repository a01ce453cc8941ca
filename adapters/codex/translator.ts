// The entry point of the script that runs a Codex hook in another client. The two protocols differ mostly in their tools.
import { textOfResult } from "../../src/bridge/decision.ts";
import { matches } from "../../src/bridge/match.ts";
import { replacedResult, splitShellError } from "../../src/bridge/responses.ts";
import type { ScriptResult } from "../../src/bridge/script.ts";
import { permissionAnswer, serverToolOf, type TranslatedHook, translate } from "../../src/bridge/translator.ts";
import type { Json } from "../../src/bridge/types.ts";
import { isRecord } from "../../src/util/collections.ts";
import { quote } from "../../src/util/shell.ts";
import { CODEX_NAMES } from "./tools.ts";

function patchOf(
  { file_path, notebook_path, content, new_source, old_string, new_string }: Json,
  isNew: boolean,
): string {
  const lines = (sign: string, text: unknown): string[] =>
    text
      ? String(text)
          .replace(/\n$/, "")
          .split("\n")
          .map((line) => sign + line)
      : [];
  const path = file_path ?? notebook_path;
  const hunk = isNew
    ? [`*** Add File: ${path}`, ...lines("+", content)]
    : [`*** Update File: ${path}`, "@@", ...lines("-", old_string), ...lines("+", new_string ?? new_source)];
  return ["*** Begin Patch", ...hunk, "*** End Patch"].join("\n");
}

/** Codex reads and searches through its shell, so that is where a guard of Codex's looks for both. */
function inputOf(name: string, input: Json): Json {
  const line = (program: string, ...words: unknown[]): string =>
    [program, ...words.flatMap((word) => (word ? quote(String(word), "posix") : []))].join(" ");
  if (name === "Read") return { command: line("cat", input.file_path) };
  if (name === "Grep") return { command: line("rg", input.pattern, input.path) };
  if (name === "Agent")
    return { ...input, agent_type: String(input.subagent_type).replace(/^.*:/, ""), message: input.prompt };
  return CODEX_NAMES[name]?.[0] === "apply_patch" ? { ...input, command: patchOf(input, name === "Write") } : input;
}

function payloadOf(payload: Json, { matcher }: TranslatedHook): Json | undefined {
  if (payload.tool_name === undefined) return payload;
  const name = String(payload.tool_name);
  const { server, tool } = serverToolOf(name) ?? {};
  const names = server ? [`mcp__${server}__${tool}`.replace(/\W/g, "_")] : (CODEX_NAMES[name] ?? [name]);
  if (!names.some((own) => matches(matcher, own))) return undefined;
  const { tool_input = {}, error } = payload;
  // Of the calls that fail, Codex shows a hook only the shell's.
  if (error !== undefined && names[0] !== "Bash") return undefined;
  const tool_response = error === undefined ? payload.tool_response : splitShellError(String(error)).output;
  return {
    ...payload,
    tool_name: names[0],
    tool_input: inputOf(name, tool_input as Json),
    tool_response: tool_response === undefined || server ? tool_response : textOfResult(tool_response),
  };
}

/** After a call, the reason for a block takes the place of the result. */
function blockOf(reason: unknown, { hook_event_name: hookEventName, tool_response }: Json): Json {
  if (hookEventName !== "PostToolUse") return { decision: "block", reason };
  const updatedToolOutput = replacedResult(tool_response, String(reason));
  // The result of a write holds no text that could be replaced.
  if (!textOfResult(updatedToolOutput).includes(String(reason))) return { decision: "block", reason };
  return { hookSpecificOutput: { hookEventName, updatedToolOutput } };
}

function answerOf({ status, stdout, stderr }: ScriptResult, payload: Json): Json | undefined {
  const hookEventName = String(payload.hook_event_name);
  const isBefore = hookEventName === "PreToolUse";
  if (status === 2 && stderr.trim()) {
    if (hookEventName === "PermissionRequest")
      return { hookSpecificOutput: { hookEventName, decision: { behavior: "deny", message: stderr.trim() } } };
    return isBefore ? { hookSpecificOutput: permissionAnswer("deny", stderr.trim()) } : blockOf(stderr.trim(), payload);
  }
  if (status !== 0) return undefined;
  if (!stdout.trim().startsWith("{")) {
    const isContext = stdout.trim() !== "" && /Start$|Submit$/.test(hookEventName);
    return isContext ? { hookSpecificOutput: { hookEventName, additionalContext: stdout.trim() } } : {};
  }
  const answer: Json = JSON.parse(stdout);
  if (!isBefore) {
    if (answer.decision !== "block") return answer;
    const { decision, reason, hookSpecificOutput, ...others } = answer;
    const block = blockOf(reason, payload);
    const specific = (hookSpecificOutput || block.hookSpecificOutput) && {
      ...Object(hookSpecificOutput),
      ...Object(block.hookSpecificOutput),
    };
    return { ...others, ...block, hookSpecificOutput: specific };
  }
  // Before a call, an approval grants nothing in Codex. It only carries a changed input.
  const specific = isRecord(answer.hookSpecificOutput) ? answer.hookSpecificOutput : undefined;
  const takesInput = /^(Bash$|mcp__)/.test(String(payload.tool_name));
  if (specific?.updatedInput && !takesInput)
    return {
      hookSpecificOutput: permissionAnswer(
        "deny",
        `A hook wants this call changed to ${JSON.stringify(specific.updatedInput)}.`,
      ),
    };
  if (specific?.permissionDecision === "allow") specific.permissionDecision = undefined;
  return { ...answer, decision: answer.decision === "approve" ? undefined : answer.decision };
}

translate({ payloadOf, answerOf });
