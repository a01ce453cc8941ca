import type { HookDifferences } from "../../src/emit/hook-reports.ts";

export const DIFFERENCES: HookDifferences = {
  payloadFields: [],
  keys: [],
  words: {
    permission_mode: ["warning", "is always given `default` as the `permission_mode`"],
    continue: ["info", "ends the turn before the call runs, and not after it", ["PreToolUse"]],
  },
  events: {
    PreCompact: ["warning", "runs only for a typed /compress, and cannot block it"],
    Notification: ["warning", "runs only for `permission_prompt`"],
  },
};
