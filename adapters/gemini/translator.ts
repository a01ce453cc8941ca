// The entry point of the script that runs a Gemini CLI hook, or its policy rules, in another client.
import { textOfResult } from "../../src/bridge/decision.ts";
import { replacedResult, splitShellError } from "../../src/bridge/responses.ts";
import type { ScriptResult } from "../../src/bridge/script.ts";
import { permissionAnswer, serverToolOf, type TranslatedHook, translate } from "../../src/bridge/translator.ts";
import type { Json } from "../../src/bridge/types.ts";
import { isRecord } from "../../src/util/collections.ts";
import { applyRules } from "./policy-rules.ts";
import { FIELDS, geminiToolOf, renamed, swapped } from "./tools.ts";

/** Gemini's word for each of the bridge's. It has no SessionStart after a compaction, and one kind of notification. */
const SUBJECTS: Record<string, [field: string, words: Record<string, string>, keepsOthers: boolean]> = {
  SessionStart: ["source", { startup: "startup", resume: "resume", clear: "clear" }, false],
  SessionEnd: ["reason", { other: "exit" }, true],
  Notification: ["notification_type", { permission_prompt: "ToolPermission" }, false],
  PreCompress: ["trigger", {}, true],
};

function callOf({ tool_name, tool_input }: Json): Json {
  const [name, input] = [String(tool_name), (tool_input ?? {}) as Json];
  const { server, tool } = serverToolOf(name) ?? {};
  if (server)
    return {
      tool_name: `mcp_${server}_${tool}`,
      tool_input: input,
      mcp_context: { server_name: server, tool_name: tool },
    };
  const own = geminiToolOf(name) ?? name;
  const more: Record<string, Json> = {
    NotebookEdit: { file_path: input.notebook_path, content: input.new_source },
    WebFetch: { prompt: `${input.url} ${input.prompt ?? ""}` },
    Skill: { name: String(input.skill).replace(/^.*:/, "") },
    Agent: { agent_name: String(input.subagent_type).replace(/^.*:/, "") },
  };
  return { tool_name: own, tool_input: { ...renamed(input, swapped(FIELDS[own])), ...more[name] } };
}

/** Gemini takes a command that fails for a result like any other, which ends with its status. */
function resultOf({ tool_response, error }: Json): Json {
  const { status, output } = splitShellError(String(error));
  const text = status ? `Output: ${output}\nExit Code: ${status}` : textOfResult(tool_response);
  const failure = error !== undefined && !status ? { message: error } : undefined;
  return { llmContent: text, returnDisplay: status ? output : text, error: failure };
}

function payloadOf(payload: Json, { event, matcher }: TranslatedHook): Json | undefined {
  const { tool_name, tool_response, last_assistant_message } = payload;
  const common = { ...payload, hook_event_name: event, timestamp: new Date().toISOString() };
  const matchesAll = !matcher || matcher === "*";
  if (tool_name !== undefined) {
    const call = callOf(payload);
    const response = tool_response === undefined ? undefined : resultOf(payload);
    return matchesAll || new RegExp(matcher).test(String(call.tool_name))
      ? { ...common, ...call, tool_response: response }
      : undefined;
  }
  const subject = SUBJECTS[event];
  if (!subject) return { ...common, prompt_response: last_assistant_message };
  const [field, words, keepsOthers] = subject;
  const word = words[String(payload[field])] ?? (keepsOthers ? payload[field] : undefined);
  return word !== undefined && (matchesAll || matcher === word) ? { ...common, [field]: word } : undefined;
}

/** Gemini reads JSON whatever the exit status is. Plain text is a refusal with any status above 1. */
function outputOf({ status = 0, stdout, stderr }: ScriptResult): Json {
  const text = stdout.trim() || stderr.trim();
  try {
    const parsed = JSON.parse(text);
    return isRecord(parsed) ? parsed : {};
  } catch {
    return text === "" ? {} : status > 1 ? { decision: "deny", reason: text } : { systemMessage: text };
  }
}

function answerOf(result: ScriptResult, payload: Json): Json {
  const output = outputOf(result);
  const { additionalContext, tool_input, hookEventName, ...others } = (output.hookSpecificOutput ?? {}) as Json;
  const event = String(payload.hook_event_name);
  const reason = String(output.reason ?? output.stopReason ?? "A hook refused this.");
  const isRefused = output.decision === "deny" || output.decision === "block";
  const lost = Object.keys(others).map((name) => `A hook's ${name} has no effect in this client.`);
  const answer: Json = { systemMessage: [output.systemMessage ?? [], lost].flat().join("\n") || undefined };
  const specific: Json = { additionalContext: /ToolUse|Submit|Start/.test(event) ? additionalContext : undefined };
  if (output.continue === false && event !== "SessionStart")
    Object.assign(answer, { continue: false, stopReason: reason });
  if (event === "PreToolUse") {
    // An `allow` approves nothing in Gemini, so it approves nothing here.
    if (isRefused || output.continue === false) Object.assign(specific, permissionAnswer("deny", reason));
    else if (output.decision === "ask") Object.assign(specific, permissionAnswer("ask", reason));
    if (isRecord(tool_input)) {
      const changed = renamed(tool_input, FIELDS[geminiToolOf(String(payload.tool_name)) ?? ""]);
      specific.updatedInput = { ...(payload.tool_input as Json), ...changed };
    }
  } else if (isRefused && event === "PostToolUse")
    specific.updatedToolOutput = replacedResult(payload.tool_response, reason);
  else if (isRefused && /Submit|Stop/.test(event)) Object.assign(answer, { decision: "block", reason });
  const hasSpecific = Object.values(specific).some((value) => value !== undefined);
  return { ...answer, hookSpecificOutput: hasSpecific ? { hookEventName: event, ...specific } : undefined };
}

translate({ payloadOf, answerOf, applyRules });
