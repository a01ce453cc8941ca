// The neutral package: what every source is normalized to, and all that an adapter sees.
import type { Hook, InheritedVariable, Scoped, Server } from "./programs.ts";
import type { Resource } from "./resource.ts";
import type { Legend, Segment } from "./segment.ts";
import type { Skill } from "./skill.ts";

/** Text that the model has in every session. */
export interface Instructions extends Scoped {
  body: Segment[];
  file: string;
  /** The files of the package that it points at. */
  reached: Resource[];
  legend?: Legend;
}

/** The parts of a package that the model has no place for. Only the client of their format can take them. */
export interface NativeParts {
  format: string;
  /** Keys of its manifest, and files, that change what the client does. */
  fields: Record<string, unknown>;
  files: Resource[];
  /** Keys of its hooks file, beside the hooks, that change what the client does. */
  hookFields?: Record<string, unknown>;
  /** Keys that only name or show the package, and the pictures that they point at. */
  listing?: { fields: Record<string, unknown>; files: Resource[]; hookFields?: Record<string, unknown> };
  /** Keys of the marketplace that lists the package, and of its entry there. */
  marketplace?: { fields: Record<string, unknown>; entry: Record<string, unknown> };
  /** The keys of `listing` and `marketplace` that a note names for the other clients. */
  noted?: string[];
  /** The rest of a plugin's folder. Its client loads none of it, but any part of the plugin may open it. */
  otherFiles?: Resource[];
  /** Files of the source that these keys were read from, beyond the manifests. */
  readFrom?: string[];
  /** The keys and folders among those whose work a hook does in the other clients. */
  carried?: string[];
  /** The variables that its client gives to every hook and server, also to a hook in a header. */
  inherited?: InheritedVariable[];
  /** Its author made it for that client alone, beside the leading format. So the other clients lose nothing. */
  isPort?: boolean;
}

export type ComponentKind = "skills" | "commands" | "agents" | "hooks" | "servers";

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
  origin: "manifest" | "entry" | "folder" | "client-folder";
  /** The name in its manifest, where that is not `name`. Its own client puts that before the names of its items. */
  statedName?: string;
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
  /** Those among them that are a skill, a command, or a package with skills. A selection can do without them. */
  brokenSkills: { path: string; name?: string }[];
  /** The manifests and configs that it was read from. */
  manifests: string[];
}

export interface Selection {
  /** Ids, or `package/id`. `*` is every skill. */
  skills?: string[];
  /** A skill is chosen if it has one of these as a tag or as its category. */
  tags?: string[];
}
