// The bridge ships with an output, and runs a package's programs for a client that they were not written for.
// This folder is bundled into scripts that need nothing but Node.

import type { HookNeeds } from "../model/programs.ts";

export type Json = Record<string, unknown>;

export interface Environment {
  env?: Record<string, string>;
  needs?: HookNeeds;
}

export interface Command extends Environment {
  command: string;
  /** With arguments, the command runs without a shell. */
  args?: string[];
  /** `system` is bash, and PowerShell on Windows. */
  shell?: "bash" | "powershell" | "system";
  /** Defaults to the folder that the bridge was started in. */
  cwd?: string;
}

/** A hook that posts its payload to an address. */
export interface HttpRequest extends Environment {
  url: string;
  headers?: Record<string, string>;
  /** The variables that the headers may name. */
  allowedEnvVars?: string[];
}

export type HookProgram = (Command | HttpRequest) & {
  kind: "hook";
  /** In the source's terms, as are `matcher` and `condition`. */
  event: string;
  matcher?: string;
  condition?: string;
  /** Seconds. */
  timeout: number;
  /** A failure of the hook counts as a refusal. */
  blocksOnFailure?: boolean;
  /** Nothing waits for it, so it cannot block. */
  isAsync?: boolean;
  /** A PostToolUse hook that also runs after a failed call. It gets the error both as such and as the result. */
  seesFailures?: boolean;
  /** The id of the subagent whose header holds the hook. */
  agent?: string;
  /** Names as the hook spells them, for a client that drops the hyphens of a server's tool. */
  hyphenatedNames?: string[];
};

/** Runs a command as it is, with the package's variables. */
export interface PlainProgram extends Command {
  kind: "plain";
  /** It is a server, so `${VAR}` is filled in. */
  isServer?: boolean;
  /** The client is set to refuse a call if the bridge fails. A failure of the command itself must not look like that. */
  hidesFailure?: boolean;
  /** It refuses the call where one of its `needs` is not met. */
  isGuard?: boolean;
  /** A failure of the command counts as a refusal. */
  blocksOnFailure?: boolean;
  /** It is a hook whose answer the client reads itself. Its payload is translated, and held against this matcher. */
  hook?: { event: string; matcher?: string };
}

/** The tools of one subagent, as the source names them. */
export interface ToolLimit {
  allow?: string[];
  deny: string[];
}

/** A hook that the dialect answers itself, to make up for something that its client lacks. */
export interface OwnProgram {
  kind: "own";
  event: string;
}

export type Program = HookProgram | PlainProgram | OwnProgram;

/** bridge.json, beside the script. Each program has a file of its own, so that it can outlast the others. */
export interface BridgeConfig {
  package: string;
  /** The package's folder, from the bridge's. Defaults to `package`. */
  packageDir?: string;
  /** The source's name of each server, by the name that it has in the output. */
  servers: Record<string, string>;
  /** What stands before the names of the package's items, if not its name. */
  prefix?: string;
  /** The name in the source for each subagent and skill of the output. */
  agents?: Record<string, string>;
  skills?: Record<string, string>;
  /** Other plugins' servers that the package may know, as `plugin_<plugin>_<server>`. */
  otherServers?: string[];
}

/** One run of the bridge for a hook. */
export interface HookRun {
  /** What the client sent, in its own terms. */
  payload: Json;
  config: BridgeConfig;
  /** The folder that holds the bridge. */
  folder: string;
  project: string;
}

/** A client's tool call in the source's terms. A hook gets the first of the names that its matcher accepts. */
export interface Call {
  names: string[];
  input: Json;
  /** After the call: its result, in the shape that the source's client gives it. */
  response?: unknown;
  /** After the call: why it failed, if it did. */
  error?: string;
  /** The client hides a part of what this call does. A guard that covers it refuses it, with this advice. */
  hidden?: string;
}

/** What a hook decided. */
export interface Decision {
  /** The reason for refusing the call or the prompt. For a Stop hook, the reason for going on. */
  block?: string;
  /** The reason for ending the turn. */
  stop?: string;
  /** For the model. */
  context?: string;
  /** For the user. */
  message?: string;
  /** Replaces the call's input. */
  input?: Json;
  /** Replaces the call's result. */
  output?: string;
  /** The script's valid JSON answer as it was, for a client that reads it natively. */
  original?: Json;
}

/** How one client speaks to its hooks. */
export interface Dialect {
  /** One call of the client's may be several of the source's. */
  calls(run: HookRun, program?: HookProgram): Call[];
  /** The payload in the source's terms. Undefined where the source's client would not run the hook. */
  translate(run: HookRun, program: Pick<HookProgram, "event" | "agent">): Json | undefined;
  /** The JSON to print. The exit status is always 0, because PowerShell turns every other into 1. */
  answer(decision: Decision, run: HookRun, program: HookProgram | OwnProgram): Json;
  own?(run: HookRun, program: OwnProgram): Decision;
  /** Holds text for the model's next request. A client that has no background hooks gives this. */
  postpone?(text: string, run: HookRun): void;
}
