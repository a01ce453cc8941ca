import { TOOL_EVENTS } from "../../src/bridge/match.ts";
import type { HookDifferences } from "../../src/emit/hook-reports.ts";

export const DIFFERENCES: HookDifferences = {
  payloadFields: ["agent_id", "agent_type", "model", "permission_mode", "tool_use_id"],
  keys: ["statusMessage"],
  words: {
    continue: ["warning", "cannot end the turn, so the model is asked to end it", TOOL_EVENTS],
    updatedInput: ["info", "cannot change a patch, so the model is asked to make the changed call"],
    updatedToolOutput: [
      "warning",
      "cannot replace what a long command prints before it ends. A model that calls tools from JavaScript gets a replaced result as an error",
      ["PostToolUse"],
    ],
  },
  events: {
    PostToolUseFailure: ["warning", "runs only after a shell command"],
  },
};
