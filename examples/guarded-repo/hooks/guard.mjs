// Catches slips. It is no sandbox: a shell has many other ways to write a file.
import { readFileSync } from "node:fs";

const { tool_name: tool, tool_input: input } = JSON.parse(readFileSync(0, "utf8"));

if (tool === "Bash" && /\bgit\s+(push\b.*\s(-f|--force)(\s|$)|reset\s+--hard)/.test(input.command)) {
  console.error("This command destroys history. Ask the user to run it.");
  process.exit(2);
}

if (tool !== "Bash" && /\.env(\.local)?$/.test(input.file_path)) {
  const decision = { permissionDecision: "deny", permissionDecisionReason: "Only the user edits .env files." };
  console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } }));
}
