// The bridge ships with an output, and runs a package's programs for a client that they were not written for.
// Everything in this folder is bundled into one script with no dependencies.

export type Json = Record<string, unknown>;

export interface Command {
  command: string;
  /** With arguments, the command runs without a shell. */
  args?: string[];
  env?: Record<string, string>;
}

export interface HookProgram extends Command {
  kind: "hook";
  /** In the source's terms, as are `matcher` and `condition`. */
  event: string;
  matcher?: string;
  condition?: string;
  /** Seconds. */
  timeout: number;
}

/** Runs a command as it is, with the package's variables. */
export interface PlainProgram extends Command {
  kind: "plain";
  /** It is a server, so `${VAR}` is filled in. */
  isServer?: boolean;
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
  /** The source's name of each server, by the name that it has in the output. */
  servers: Record<string, string>;
}

/** A client's tool call in the source's terms. A hook gets the first of the names that its matcher accepts. */
export interface Call {
  names: string[];
  input: Json;
}

/** What a hook decided. An approval has no place here: the bridge never waives a client's own question. */
export interface Verdict {
  block?: string;
  /** The reason for ending the session. */
  stop?: string;
  context?: string;
  input?: Json;
  message?: string;
}

export interface Answer {
  output?: Json;
  /** Goes to stderr, with exit status 2. */
  refusal?: string;
}

/** How one client speaks to its hooks. */
export interface Dialect {
  /** One call of the client's may be several of the source's. */
  calls(payload: Json, config: BridgeConfig): Call[];
  /** The payload's other fields that the source names differently. */
  fields?(payload: Json): Json;
  answer(verdict: Verdict, event: string, payload: Json, config: BridgeConfig): Answer;
  /** Answers an `OwnProgram`. `read` gives a JSON file of the bridge's folder, if it is there. */
  own(payload: Json, config: BridgeConfig, read: <T>(path: string) => T | undefined): Verdict;
}
