import type { Json } from "../../src/bridge/types.ts";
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

/** The source's name for each input field that Gemini names differently, by tool. */
export const FIELDS: Record<string, Record<string, string>> = {
  run_shell_command: { is_background: "run_in_background" },
  replace: { allow_multiple: "replace_all" },
  glob: { dir_path: "path" },
  grep_search: { dir_path: "path", include_pattern: "glob" },
  list_directory: { dir_path: "path" },
  activate_skill: { name: "skill" },
  invoke_agent: { agent_name: "subagent_type" },
};

export function renamed(input: Json, names: Record<string, string> = {}): Json {
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [names[key] ?? key, value]));
}

export function swapped(names: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(names).map(([from, to]) => [to, from]));
}

/** Names that Gemini still takes. */
export const LEGACY_NAMES: Record<string, string> = { search_file_content: "grep_search" };

function ownToolsOf(name: string): string[] {
  return Object.keys(HOOKS.tools).filter((tool) => HOOKS.tools[tool]?.includes(name));
}

/** Gemini's tools for each tool of the model, with those that can do the same work under another name. */
export const GEMINI_NAMES: Record<string, string[]> = {
  ...Object.fromEntries(
    Object.values(HOOKS.tools)
      .flat()
      .map((name) => [name, ownToolsOf(name)]),
  ),
  PowerShell: ["run_shell_command"],
  Monitor: ["run_shell_command"],
  NotebookEdit: ["write_file"],
};

export function geminiToolOf(name: string): string | undefined {
  return Object.hasOwn(GEMINI_NAMES, name) ? GEMINI_NAMES[name]?.[0] : undefined;
}

/** The event at which a guarded package checks for --acp. */
export const ACP_CHECK = "BeforeModel";
