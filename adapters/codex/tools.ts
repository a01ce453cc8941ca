import type { HookTables } from "../../src/emit/hooks.ts";

const EVENTS = [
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

export const WRITING = ["Edit", "Write", "MultiEdit"];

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
