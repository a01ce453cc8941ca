// How to launch and probe a client. Unlike its compiler, this part of an adapter may read the user's files.
import type { Diagnostic } from "./diagnostic.ts";
import type { OwnFormat } from "./offers.ts";
import type { Exposure, Plan } from "./plan.ts";

export type Env = Record<string, string | undefined>;

export interface Launch {
  env: Record<string, string>;
  args: string[];
}

export interface ToolCall {
  name: string;
  input: unknown;
  /** For an API that groups its tools. */
  namespace?: string;
}

/** What the stand-in model answers: text, or calls to tools. */
export type Reply = string | ToolCall[];

export interface HttpReply {
  type: "application/json" | "text/event-stream";
  body: string;
}

/** The minimal part of a model API that the stand-in must serve for a client. */
export interface Protocol {
  isTurn(url: string): boolean;
  turn(reply: Reply, id: number, request: Record<string, unknown>): HttpReply;
  /** A side call, such as a token count. Undefined gives a 404. */
  other?(url: string): HttpReply | undefined;
}

export interface TokenUsage {
  input: number;
  output: number;
}

/** What a run without a terminal reported about itself. */
export interface Transcript {
  answer: string;
  toolCalls: ToolCall[];
  usage?: TokenUsage;
  /** Why the run failed, in the client's words. */
  error?: string;
  /** What the client could not load. */
  problems: string[];
}

export type ClientEvent = Record<string, unknown>;

/** The user whose settings and login a command works with. */
export interface User {
  home: string;
  env: Env;
  cwd: string;
}

/** A file or a folder of the user's, and its path in a session's home. */
export interface CarriedPath {
  from: string;
  to: string;
}

/** What a session's home needs beside the compiled skills. */
export interface SessionSetup extends Launch {
  /** The initial text of files, by path. The plan's entries are then added to them. */
  seeds: Record<string, string>;
  /** Copied if they exist, so that the session cannot change them. */
  copies: CarriedPath[];
  /** Linked, for the client to read. */
  links: CarriedPath[];
  /** Linked, so that what the session writes outlasts it. If the client replaces a link, the file is copied back. */
  kept: (CarriedPath & { kind: "file" | "log" | "folder" })[];
  /** Absolute paths, for an SDK that takes plugins. */
  plugins?: string[];
  diagnostics: Diagnostic[];
}

/** Why a client would not run hooks. */
export interface HooksOff {
  problem: string;
  /** The argument, or the settings file, that causes it. */
  flag?: string;
  file?: string;
  /** The problem arises only if the caller later adds a certain argument. */
  isHypothetical?: boolean;
}

export interface Client {
  command: string;
  installCommand: string;
  protocol: Protocol;
  /** Points the client at a stand-in, with a dummy key and telemetry off. `files` go into a throw-away user's home. */
  offline(url: string): Launch & { files?: Record<string, string> };
  /** The setup's arguments end with `args`, the user's own. A flag that competes with the session's is merged into it. */
  session(home: string, user: User, plan: Plan, args: string[]): SessionSetup;
  /** `args` is undefined where a caller starts the client, with arguments that skillc never sees. */
  hooksOff(user: User, args?: string[]): HooksOff | undefined;
  /** The arguments for one prompt, read from standard input, with events as JSON lines. */
  headless: string[];
  transcript(events: ClientEvent[], stderr: string): Transcript;
  /** Whether a call that the client reported is its model loading this skill. */
  loads(call: ToolCall, exposure: Exposure): boolean;
  /** The variables that let the client work in a scratch folder that skillc has just made. */
  scratchEnv?: Record<string, string>;
  /** The text that introduces a skill in the model's listing, up to its description. */
  listed(name: string): string;
  /** The prompt and the model's calls that load these skills in one run, if the client can. `laterCalls` take a second turn. */
  loadTogether(
    exposures: Exposure[],
    input: string,
  ): { prompt: string; calls: ToolCall[]; laterCalls?: ToolCall[]; loaded: Exposure[] };
  /** The most skills that one such run is given. */
  mostLoadedTogether: number;
  /** Loaded only by `verify`. */
  ownFormat(): Promise<OwnFormat>;
}
