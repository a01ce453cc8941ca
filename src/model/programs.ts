// Hooks and MCP servers.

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

/** The `format` of a guard whose `rules` are of the type below. No adapter has it. */
export const PERMISSION_RULES = "permissions";

export interface PermissionRule {
  /** A tool, with or without a scope, as in `Bash(git push *)`. */
  rule: string;
  decision: "deny" | "ask";
  reason?: string;
  /** Patterns of files that a rule for files does not hold for. */
  except?: string[];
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

/** A variable that a client's settings give to every program that it starts. */
export interface InheritedVariable {
  name: string;
  /** Undefined where it may be a secret. The user then has to set the variable. */
  value?: string;
  /** It configures the client itself, so only a program that names it gets it. */
  isClientSetting?: boolean;
}

/** A variable whose value a hook takes from the user's environment. */
export interface UserVariable {
  name: string;
  /** Its name in the user's environment. */
  from: string;
  fallback?: string;
  isRequired: boolean;
}

/** What a hook needs, and no output can hold. Without it, the hook does not start, and a guard refuses the call. */
export interface HookNeeds {
  variables?: UserVariable[];
  /** From the project's root. */
  projectFiles?: string[];
}

export interface Hook extends Scoped {
  event: string;
  matcher?: string;
  handler: HookHandler;
  /** More keys of the group around it, in the default format. Only that client gets them back. */
  groupFields?: Record<string, unknown>;
  file: string;
  /** The id of the subagent whose header holds it. */
  agent?: string;
  /** What its command, and the files that the command names, hold. */
  mentions?: {
    protocolWords: string[];
    hyphenatedNames: string[];
    pluginServers: string[];
    optionVariables?: string[];
  };
  native?: NativeHook;
  /** As a reader found them. The gather stage turns them into `env` and `needs`. */
  inherited?: InheritedVariable[];
  env?: Record<string, string>;
  needs?: HookNeeds;
  /** A PostToolUse hook that also runs after a failed call, and may replace its output. */
  seesFailures?: boolean;
  /** In an output: the format whose translator this hook runs. */
  translatedFrom?: string;
  /** In an output: the rules that this hook enforces. A client that has such rules may also be given them. */
  permissionRules?: PermissionRule[];
  /** In an output: skillc added it, to print the package's instructions. */
  sendsInstructions?: boolean;
}

/** A hook that has to refuse the call where it lacks something. */
export function mustHold({ event, handler }: Hook): boolean {
  return !handler.async && !handler.asyncRewake && (event === "PreToolUse" || handler.onFailure === "block");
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
