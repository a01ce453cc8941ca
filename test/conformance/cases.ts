// The table of conformance cases. kit.ts says what a case holds.
import { skill } from "../support/files.ts";
import { COMMANDS } from "./commands.ts";
import { EVENTS } from "./events.ts";
import { GUARDS } from "./guards.ts";
import { MATCHING } from "./matching.ts";
import { SUBAGENTS } from "./subagents.ts";

export const TOPICS = {
  "Starting a hook": COMMANDS,
  "A guard's answer": GUARDS,
  "Which calls a hook sees": MATCHING,
  "Other events and payloads": EVENTS,
  Subagents: SUBAGENTS,
};

export const CASES = Object.values(TOPICS).flat();

/** The case as a plugin named `pack`. `url` is the address of the case's own server. */
export function pluginOf({ hooks, files }, url = "http://127.0.0.1:9") {
  return {
    ".claude-plugin/plugin.json": JSON.stringify({ name: "pack", version: "1.0.0" }),
    "skills/hello/SKILL.md": skill("hello"),
    ...(hooks && { "hooks/hooks.json": JSON.stringify({ hooks: typeof hooks === "function" ? hooks(url) : hooks }) }),
    ...files,
  };
}
