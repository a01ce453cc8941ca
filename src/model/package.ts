// The neutral package: what every source is normalized to, and all that an adapter sees.
import type { ProtocolWord } from "../bridge/protocol-words.ts";

export type Segment =
  | { kind: "text"; text: string }
  /** Written in a client's own syntax, and never escaped. */
  | { kind: "raw"; text: string }
  | { kind: "input" }
  | { kind: "argument"; index: number; name?: string }
  | { kind: "variable"; name: string }
  /** `path` is what the text after the placeholder names in that folder, if anything. */
  | { kind: "skillDir" | "packageDir"; path: string }
  /** A value that the source format's own client fills in, such as the project's folder. `text` is its placeholder. */
  | { kind: "context"; text: string; meaning: string }
  /** A relative link that leaves the skill's folder. `path` starts at the source's root. */
  | { kind: "link"; path: string; text: string }
  /** `example` is true inside a code block. `fenced` is the form of several lines. */
  | { kind: "shell"; parts: Segment[]; fenced: boolean; example: boolean }
  | { kind: "only"; providers: string[]; parts: Segment[] }
  /** In an orchestration: the result of an earlier step. */
  | { kind: "step"; name: string };

/** A file that ships unparsed. */
export interface Resource {
  /** Relative to the folder of its skill or package. */
  path: string;
  /** Where it is on disk. Empty for a file that skillc adds, which always has `bytes`. */
  from: string;
  executable: boolean;
  size: number;
  hash: string;
  /** For a text with Windows line ends: its hash without them, which is the same in every clone. */
  textHash?: string;
  /** Its content, while there is room. A large file is never held in memory. */
  bytes?: Uint8Array;
  /** It is Markdown that may link out of its folder. */
  mayLink?: boolean;
}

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

export interface HookHandler {
  type: string;
  command?: string;
  args?: string[];
  /** Seconds. */
  timeout?: number;
  shell?: "bash" | "powershell";
  if?: string;
  onFailure?: "continue" | "block";
  async?: boolean;
  asyncRewake?: boolean;
  url?: string;
  headers?: Record<string, string>;
  allowedEnvVars?: string[];
  [key: string]: unknown;
}

export interface Hook {
  event: string;
  matcher?: string;
  handler: HookHandler;
  file: string;
  /** The id of the subagent whose header holds it. */
  agent?: string;
  /** What its command, and the files that the command names, hold. */
  mentions?: { protocolWords: ProtocolWord[]; hyphenatedNames: string[]; pluginServers: string[] };
}

export interface ServerConfig {
  type?: string;
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  url?: string;
  headers?: Record<string, string>;
  [key: string]: unknown;
}

export interface Server {
  name: string;
  /** Its name in the output. It differs where packages share one. */
  id: string;
  config: ServerConfig;
  file: string;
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
}

/** A skill, a command (a skill that is meant to be typed) or a subagent. */
export interface Skill extends Traits {
  kind: "skill" | "command" | "agent";
  type: "prompt" | "native" | "orchestration";
  id: string;
  /** Its id in its package, where the output gives it another. */
  sourceId?: string;
  /** The display name, in any script. */
  name: string;
  description: string;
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
  /** The skill as it is for one provider, where that differs. */
  variants: Record<string, Skill>;
  /** The fields that such a variant sets itself. */
  overrides: string[];
  /** The package's subagent that `agent` names, whichever providers it is for. */
  forkBase?: Skill;
  /** For a subagent that skillc made: the id of the skill that it carries out. */
  runs?: string;
  resources: Resource[];
  /** The files of the package that its text points at. */
  reached: Resource[];
  file: string;
  /** Its own folder. A lone file has none. */
  folder?: string;
  /** The line of each header field. */
  lines: Record<string, number>;
}

export interface Author {
  name: string;
  email?: string;
  url?: string;
}

export interface Metadata {
  name: string;
  version?: string;
  description?: string;
  author?: Author;
  homepage?: string;
  repository?: string;
  license?: string;
  keywords?: string[];
}

export interface Package extends Metadata {
  folder: string;
  /** Skills and commands. */
  skills: Skill[];
  agents: Skill[];
  hooks: Hook[];
  servers: Server[];
  /** The whole package, if it has a hook or a local server. */
  files: Resource[];
  licenses: Resource[];
  /** Plugin components that the model has no place for. Only the format they came from can carry them. */
  foreign: { fields: Record<string, unknown>; files: Resource[] };
}

export interface ProviderSettings {
  /** Ids to build even where a restriction cannot be enforced. */
  unrestricted?: string[];
  /** The provider's model for each model name of the source. */
  models?: Record<string, string>;
  /** An adapter's own options. */
  [option: string]: unknown;
}

export interface Config extends Partial<Metadata> {
  targets?: string[];
  ignore?: string[];
  /** What ships although git ignores it, or it looks like a credential file. */
  include?: string[];
  providers?: Record<string, ProviderSettings>;
  severity?: Record<string, "off" | "info" | "warning" | "error">;
}

/** Exactly which state of a remote source was fetched. */
export interface Pin {
  commit?: string;
  version?: string;
  integrity?: string;
}

export interface Source {
  /** Absolute, with links resolved. */
  root: string;
  metadata: Metadata;
  config: Config;
  packages: Package[];
  /** It has several packages, counting the broken ones. */
  isCollection: boolean;
  /** A manifest or the config gives its name, and not its folder. */
  isNamed: boolean;
  /** Files and folders that have errors. What was built from them before is kept. */
  broken: string[];
}

export interface Selection {
  /** Ids, or `package/id`. */
  skills?: string[];
  /** A skill is chosen if it has one of these as a tag or as its category. */
  tags?: string[];
}
