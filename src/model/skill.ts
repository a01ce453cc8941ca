// A skill, a command or a subagent.
import type { Hook, NativeFields } from "./programs.ts";
import type { Resource } from "./resource.ts";
import type { Legend, Segment } from "./segment.ts";

export interface Variable {
  name: string;
  description?: string;
  required?: boolean;
  defaultValue?: string;
  type?: "text" | "select" | "multiline";
  options?: string[];
}

export interface Step {
  name: string;
  /** A provider's id, or undefined for the caller's provider. */
  provider?: string;
  prompt: Segment[];
  dependsOn: string[];
}

export interface Orchestration {
  /** Each step comes after those it depends on. */
  steps: Step[];
  mergeStrategy: "concatenate" | "last";
  outputFormat?: string;
}

/** The fields that pass through normalizing as the author gave them. */
export interface Traits {
  whenToUse?: string;
  category?: string;
  tags?: string[];
  version?: string;
  author?: unknown;
  license?: string;
  compatibility?: string;
  metadata?: Record<string, unknown>;
  allowedTools?: string[];
  disallowedTools?: string[];
  /** A subagent's whole tool set. Undefined means every tool. */
  tools?: string[];
  disableModelInvocation?: boolean;
  userInvocable?: boolean;
  argumentHint?: string;
  arguments?: string[];
  context?: string;
  agent?: string;
  model?: string;
  effort?: string;
  permissionMode?: string;
  paths?: string[];
  inputVariables?: Variable[];
  requiredMcps?: string[];
  /** Codes of the diagnostics that are silenced for this skill. */
  skillcIgnore?: string[];
  /** False keeps other clients' words out of the legend. */
  skillcVocabulary?: boolean;
}

/** A skill, a command (a skill that is meant to be typed) or a subagent. */
export interface Skill extends Traits {
  kind: "skill" | "command" | "agent";
  type: "prompt" | "native" | "orchestration";
  id: string;
  /** Its id in its package, where the output gives it another. */
  sourceId?: string;
  /** The names that its source gives it: by its path, and in its header. */
  written: { stem: string; name?: string };
  /** In an output that keeps the names of the source: the name of its folder there, if that is not its id. */
  folderName?: string;
  /** The display name, in any script. */
  name: string;
  description: string;
  /** The description, if it names items of the source. */
  descriptionParts?: Segment[];
  /** What the user types after the slash. A colon separates groups. */
  slash?: string;
  package: string;
  /** The ids of the providers it is limited to. Undefined means all. */
  providers?: string[];
  enabled: boolean;
  body: Segment[];
  orchestration?: Orchestration;
  hooks: Hook[];
  /** Keys that skillc does not know, as written. */
  extras: Record<string, unknown>;
  /** Set for a command or a subagent of a client's own format. */
  native?: NativeFields;
  /** The skill as it is for one provider, where that differs. */
  variants: Record<string, Skill>;
  /** The fields that such a variant sets itself. */
  overrides: string[];
  /** The package's subagent that `agent` names, whichever providers it is for. */
  forkBase?: Skill;
  /** For a subagent that skillc made: the id of the skill that it carries out. */
  runs?: string;
  /** For a subagent: the names of the skills whose texts it starts with. */
  preloads?: Segment[];
  /** In an output whose client cannot load them: those skills. */
  preloaded?: Skill[];
  /** In an output: the ids of the skills beside it that it links to. */
  linksTo?: string[];
  /** In an output: what the target adds to its legend. */
  legend?: Legend;
  /** In an output: what it points at in its package is copied into its folder. */
  hasOwnCopy?: boolean;
  resources: Resource[];
  /** Set where its scripts need other files of the package: its folder among those. */
  scriptsFolder?: string;
  /** The files of other packages' skills that its scripts call, from the folder of all skills. */
  neighbours?: Resource[];
  /** The files of the package that its text points at. */
  reached: Resource[];
  file: string;
  /** Its own folder. A lone file has none. */
  folder?: string;
  /** The line of each header field. */
  lines: Record<string, number>;
}
