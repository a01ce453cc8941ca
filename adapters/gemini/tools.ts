import type { HookTables } from "../../src/emit/hooks.ts";

export const HOOKS: HookTables = {
  events: {
    SessionStart: "SessionStart",
    SessionEnd: "SessionEnd",
    Notification: "Notification",
    UserPromptSubmit: "BeforeAgent",
    PreToolUse: "BeforeTool",
    PostToolUse: "AfterTool",
    PostToolUseFailure: "AfterTool",
    Stop: "AfterAgent",
    PreCompact: "PreCompress",
  },
  tools: {
    run_shell_command: ["Bash"],
    read_file: ["Read"],
    read_many_files: ["Read"],
    write_file: ["Write"],
    replace: ["Edit", "MultiEdit"],
    glob: ["Glob"],
    grep_search: ["Grep"],
    list_directory: ["LS", "Glob"],
    web_fetch: ["WebFetch"],
    google_web_search: ["WebSearch"],
    write_todos: ["TodoWrite"],
    invoke_agent: ["Agent", "Task"],
    activate_skill: ["Skill"],
    ask_user: ["AskUserQuestion"],
  },
  serverTools: "mcp_.*",
};

/** Gemini cuts a tool's name at the first underscore after the server's. */
export function serverName(id: string): string {
  return id.replace(/[^A-Za-z0-9]/g, "-");
}
