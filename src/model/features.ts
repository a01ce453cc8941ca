/** What a package can use, as the support table names it. */
export const FEATURES = {
  commands: "Commands",
  input: "The user's input",
  positions: "Arguments by position or name",
  variables: "Declared variables",
  shell: "Shell snippets",
  includes: "Inserted files",
  folders: "Skill and package folders",
  userOnly: "`disable-model-invocation`",
  modelOnly: "`user-invocable: false`",
  allowedTools: "`allowed-tools`",
  disallowedTools: "`disallowed-tools`",
  fork: "`context: fork` and `agent`",
  model: "A skill's `model` and `effort`",
  paths: "`paths`",
  skillHooks: "A skill's `hooks`",
  orchestration: "Orchestrations",
  hooks: "Hooks",
  servers: "MCP servers",
  agents: "Subagents",
  instructions: "Instructions",
  native: "Another client's own parts, such as language servers",
} as const;

export type Feature = keyof typeof FEATURES;

export interface Support {
  level: "native" | "emulated" | "none";
  /** What happens instead. It is also the text of the diagnostic. */
  note?: string;
  /** The loss is a convenience, so it is a note and no warning. */
  isMinor?: boolean;
}

export type SupportTable = Record<Feature, Support>;

export const NATIVE: Support = { level: "native" };

export function emulated(note: string): Support {
  return { level: "emulated", note };
}

export function unavailable(note: string, isMinor = false): Support {
  return { level: "none", note, isMinor };
}
