// A tool's result in the shape that Claude Code gives to a PostToolUse hook.
import { isRecord } from "../util/collections.ts";
import type { Json } from "./types.ts";

/** `text` is what the client's model would read. */
export function responseOf(tool: string | undefined, input: Json, text: string): unknown {
  const filePath = input.file_path;
  if (tool?.startsWith("mcp__")) return [{ type: "text", text }];
  switch (tool) {
    case "Bash":
      return { stdout: text.trimEnd(), stderr: "", interrupted: false, isImage: false };
    case "Read":
      return { type: "text", file: { filePath, content: text } };
    case "Write":
      return { type: "create", filePath, content: input.content };
    case "Edit":
      return { filePath, oldString: input.old_string, newString: input.new_string };
    case "Agent":
      return { content: [{ type: "text", text }] };
    case "Grep":
      return { content: text };
    default:
      return { result: text };
  }
}

/** A failed call's error, in the shape of a result that a hook can replace. */
export function failedResponse(tool: string | undefined, error: string): unknown {
  return responseOf(tool === "Bash" || tool?.startsWith("mcp__") ? tool : undefined, {}, error);
}

/** The two parts of a `shellError`. */
export function splitShellError(error: string): { status?: string; output: string } {
  const [, status, output = error] = /^Exit code (-?\d+)(?:\n|$)([\s\S]*)/.exec(error) ?? [];
  return { status, output };
}

export function shellError(status: unknown, output: string): string {
  return `Exit code ${status}\n${output}`.trimEnd();
}

/** The fields of a result that hold what the model reads. */
const OUTPUT_FIELD = /^(stdout|stderr|content|text|result|output|filenames)$/;

/** A result of the same shape that says only `reason`. A client refuses a replacement of another shape. */
export function replacedResult(result: unknown, reason: string, key = "text"): unknown {
  if (Array.isArray(result))
    return key === "filenames" ? [reason] : result.map((item) => replacedResult(item, reason, key));
  if (isRecord(result))
    return Object.fromEntries(
      Object.entries(result).map(([name, value]) => [name, replacedResult(value, reason, name)]),
    );
  return typeof result === "string" && OUTPUT_FIELD.test(key) ? (key === "stderr" ? "" : reason) : result;
}
