// A tool's result in the shape that Claude Code gives to a PostToolUse hook.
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

export function shellError(status: unknown, output: string): string {
  return `Exit code ${status}\n${output}`.trimEnd();
}
