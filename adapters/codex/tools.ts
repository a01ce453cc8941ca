import type { HookTables } from "../../src/emit/hooks.ts";
import { WRITING_TOOLS } from "../../src/model/tools.ts";

export const EVENTS = [
  "SessionStart",
  "SessionEnd",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PermissionRequest",
  "Stop",
  "PreCompact",
  "PostCompact",
  "SubagentStart",
  "SubagentStop",
];

export const OPENAI_YAML = "agents/openai.yaml";
/** The levels of reasoning effort that every client has. */
export const EFFORTS = ["low", "medium", "high"];

/** The tools that a patch stands for. A notebook is no text to patch. */
export const WRITING = WRITING_TOOLS.filter((name) => name !== "NotebookEdit");

const PATCH_NAMES = ["apply_patch", "Edit", "Write"];
/** The names by which a Codex hook's matcher knows each tool of the model. Its payload has the first. */
export const CODEX_NAMES: Record<string, string[]> = {
  ...Object.fromEntries(["Bash", "PowerShell", "Monitor", "Read", "Grep"].map((name) => [name, ["Bash"]])),
  ...Object.fromEntries(WRITING_TOOLS.map((name) => [name, PATCH_NAMES])),
  Agent: ["spawn_agent", "Agent"],
  TodoWrite: ["update_plan"],
};

export function startsSubagent(tool: unknown): boolean {
  return HOOKS.tools[String(tool)]?.includes("Agent") ?? false;
}

export const HOOKS: HookTables = {
  events: { ...Object.fromEntries(EVENTS.map((event) => [event, event])), PostToolUseFailure: "PostToolUse" },
  // The shell takes a patch too.
  tools: {
    Bash: ["Bash", ...WRITING],
    apply_patch: WRITING,
    spawn_agent: ["Agent", "Task"],
    // The same tool on newer models, with its namespace in front.
    collaborationspawn_agent: ["Agent", "Task"],
    update_plan: ["TodoWrite"],
  },
  serverTools: "mcp__.*",
};

/** The feature that turns hooks on. Codex still takes its first name. */
export const HOOK_FEATURES = ["hooks", "codex_hooks"];
