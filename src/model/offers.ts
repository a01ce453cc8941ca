// What a real client offers from a source in its own format. `verify` compares that with what it offers from the output.
import type { Layout } from "./adapter.ts";
import type { Client } from "./client.ts";
import type { Skill } from "./skill.ts";

/** A user types a `command`, a model may load a `skill`, and a model may start a `subagent`. One file can be two of these. */
export const OFFER_KINDS = ["command", "skill", "subagent"] as const;

export interface Offer {
  kind: (typeof OFFER_KINDS)[number];
  /** Every name that the client reports for it. The first is its full name. */
  names: [string, ...string[]];
}

export interface Offered {
  offers: Offer[];
  /** What the client could not load, in its own words. */
  problems: string[];
}

/** Gives a file's text without anything that a client could start or fetch, or undefined to leave the file out. */
export type Disarm = (text: string) => string | undefined;

/** A plugin in a copy, with its marketplace entry if it has one. */
export interface PluginInCopy {
  /** From the copy's root, with forward slashes. */
  folder: string;
  /** The name that its manifest gives it, or else its entry. */
  name?: string;
  entry?: Record<string, unknown>;
}

/** A disarmed copy of a source or of an output. */
export interface InertCopy {
  /** Absolute. */
  root: string;
  /** Undefined where the copy holds the client's own folder, under the name that it has in a project. */
  plugins?: PluginInCopy[];
}

export interface ClientCall {
  args: string[];
  env?: Record<string, string>;
  input?: string;
  /** As for `runProcess`. */
  respond?(line: string): string | null | undefined;
}

/** Runs a client that has a throw-away home and a stand-in model. */
export interface ClientRunner {
  client: Client;
  home: string;
  /** `sent` is the text of the first request to the model. It throws if the client fails. */
  run(call: ClientCall): Promise<{ stdout: string; stderr: string; sent: string }>;
}

/** How a client loads a source in its own format. It shares no discovery with the adapter's reader, which it checks. */
export interface OwnFormat {
  /** The path of a plugin's manifest in its folder. */
  manifest: string;
  /** The path of a marketplace's manifest. */
  marketplace?: string;
  /** The layout in which skillc writes plugins for this client. */
  pluginLayout: Layout;
  /** The paths in the client's own folder that decide what it offers. No other path in it is read. */
  folderParts: string[];
  /** Only a file whose name has a `Disarm` is copied. The name alone decides, as a link can put a file in any folder. */
  disarmerFor(fileName: string): Disarm | undefined;
  /** `startClient` gives a new home at each call. */
  offers(copy: InertCopy, startClient: () => ClientRunner): Promise<Offered>;
  /** Where the client itself offers a source's command under another name or not at all: that name, and why. */
  convertedCommand?(command: Skill): { name?: string; reason: string };
}
