// Runs the compiled guards of a build as each client would start them, without the clients.
import { join } from "node:path";
import { start } from "./compile.ts";
import { folder } from "./files.ts";

const CLIENTS = {
  claude: { file: "claude/hooks/hooks.json", event: "PreToolUse", shell: "Bash", home: "CLAUDE_PLUGIN_ROOT" },
  codex: { file: "codex/hooks.json", event: "PreToolUse", shell: "Bash", home: "CODEX_HOME" },
  gemini: {
    file: "gemini/.gemini/settings.json",
    event: "BeforeTool",
    shell: "run_shell_command",
    home: "GEMINI_CLI_HOME",
  },
};

function refusalIn({ status, stdout, stderr }) {
  if (status === 2) return stderr;
  const { decision, reason, hookSpecificOutput: specific } = JSON.parse(stdout || "{}");
  if (/deny|ask/.test(specific?.permissionDecision)) return specific.permissionDecisionReason;
  return /deny|block/.test(decision) ? reason : undefined;
}

/** Gives a function from a shell command to each client's reason for refusing it, if there is one. */
export function guardsOf({ files, out }, { cwd = folder({}, "other"), env = {}, targets = Object.keys(CLIENTS) } = {}) {
  const built = Object.entries(CLIENTS).filter(([target, { file }]) => targets.includes(target) && files[file]);
  const ask = async ([target, { file, event, shell, home }], command) => {
    const input = JSON.stringify({ hook_event_name: event, cwd, tool_name: shell, tool_input: { command } });
    const variables = { PATH: process.env.PATH, HOME: cwd, CLAUDE_PROJECT_DIR: cwd, [home]: join(out, target), ...env };
    for (const hook of JSON.parse(files[file]).hooks[event].flatMap((group) => group.hooks)) {
      const result = await start("sh", ["-c", hook.command], { cwd, input, env: variables });
      const refusal =
        result.status !== 0 && hook.onFailure === "block" ? `The hook failed. ${result.stderr}` : refusalIn(result);
      if (refusal !== undefined) return [target, refusal];
    }
    return [target, undefined];
  };
  return async (command) => Object.fromEntries(await Promise.all(built.map((client) => ask(client, command))));
}
