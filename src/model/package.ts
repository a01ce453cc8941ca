// The neutral package: what every source is normalized to, and all that an adapter sees.

/** The values that a client may fill in, other than the input and a package's folders. */
export type ContextName = "projectDir" | "dataDir" | "sessionId" | "effort";

/** `inCode` marks a snippet, an inserted file or a folder that stands in a code block. */
export type Segment = { inCode?: boolean } & (
  | { kind: "text"; text: string }
  /** Written in a client's own syntax, and never escaped. */
  | { kind: "raw"; text: string }
  | { kind: "input" }
  | {
      kind: "argument";
      index: number;
      name?: string /** Otherwise a missing word leaves the placeholder as text. */;
      isEmptyIfMissing?: boolean;
    }
  | { kind: "variable"; name: string }
  /** `path` is what the text after the placeholder names in that folder, if anything. */
  | { kind: "skillDir" | "packageDir"; path: string }
  /** `text` is the placeholder as it was written. */
  | { kind: "context"; name: ContextName; text: string }
  /** A relative link that leaves the skill's folder. `path` starts at the source's root. */
  | { kind: "link"; path: string; text: string }
  /** A command whose output takes its place. `fenced` is the form of several lines. */
  | {
      kind: "shell";
      parts: Segment[];
      fenced: boolean /** The client that it was written for quotes the input in it. */;
      quotesInput?: boolean;
    }
  /** The path of a file in the user's project, whose content takes its place. */
  | { kind: "include"; parts: Segment[] }
  | { kind: "only"; providers: string[]; parts: Segment[] }
  /** In an orchestration: the result of an earlier step. */
  | { kind: "step"; name: string }
);

/** A file that ships unparsed. */
export interface Resource {
  /** Relative to the folder of its skill or package. */
  path: string;
  /** Where it is on disk. Empty for a file that is only in memory, which always has `bytes`. */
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

/** In a package with manifests for several clients, each of them may have its own version of a part. */
export interface Scoped {
  onlyFor?: string;
  notFor?: string[];
}

/** What one format says of an item, beyond the model's fields. Its own client gets that back. */
export interface NativeFields {
  format: string;
  fields: Record<string, unknown>;
  /** The keys that no other client has a form for. */
  uncarried?: string[];
}

/** A hook whose script speaks another protocol than the bridge's, as its own client knows it. */
export interface NativeHook {
  format: string;
  event: string;
  matcher?: string;
  /** Its entry as it was written, and more keys of the group around it. */
  fields?: Record<string, unknown>;
  groupFields?: Record<string, unknown>;
  /** The variables that its client gives the script. */
  env?: Record<string, string>;
  /** What it cannot do in other clients. */
  differences?: string[];
  /** In the place of a command: rules that refuse calls, in the format's own terms. */
  rules?: unknown[];
  /** No other client has such an event. A `restriction` takes something from the model. */
  unmatched?: "event" | "restriction";
}

export interface Hook extends Scoped {
  event: string;
  matcher?: string;
  handler: HookHandler;
  file: string;
  /** The id of the subagent whose header holds it. */
  agent?: string;
  /** What its command, and the files that the command names, hold. */
  mentions?: { protocolWords: string[]; hyphenatedNames: string[]; pluginServers: string[] };
  native?: NativeHook;
  /** In an output: the format whose translator this hook runs. */
  translatedFrom?: string;
  /** In an output: skillc added it, to print the package's instructions. */
  sendsInstructions?: boolean;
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

export interface Server extends Scoped {
  name: string;
  /** Its name in the output. It differs where packages share one. */
  id: string;
  config: ServerConfig;
  file: string;
  /** The folder that it starts in. Defaults to the project's. */
  cwd?: string;
  /** A `${NAME}` in its command is text. */
  isLiteral?: boolean;
  /** The names of the user's variables that it is given. */
  variables?: string[];
  /** Which of its tools the model gets, by the server's own names for them. */
  toolLimit?: { allow?: string[]; deny: string[] };
  native?: NativeFields;
}

/** Text that the model has in every session. */
export interface Instructions extends Scoped {
  body: Segment[];
  file: string;
  /** The files of the package that it points at. */
  reached: Resource[];
}

/** The parts of a package that the model has no place for. Only the client of their format can take them. */
export interface NativeParts {
  format: string;
  /** Keys of its manifest, and files, that change what the client does. */
  fields: Record<string, unknown>;
  files: Resource[];
  /** Keys that only name or show the package, and the pictures that they point at. */
  listing?: { fields: Record<string, unknown>; files: Resource[] };
  /** The keys and folders among those whose work a hook does in the other clients. */
  carried?: string[];
  /** Its author made it for that client alone, beside the leading format. So the other clients lose nothing. */
  isPort?: boolean;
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
  /** What makes the folder a package. A client's own folder also holds its user's private files. */
  origin: "manifest" | "folder" | "client-folder";
  /** Skills and commands. */
  skills: Skill[];
  agents: Skill[];
  hooks: Hook[];
  servers: Server[];
  instructions: Instructions[];
  /** The whole package, if it has a hook or a local server. */
  files: Resource[];
  licenses: Resource[];
  native: NativeParts[];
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
  /** Files of always-on text. */
  instructions?: string[];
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
