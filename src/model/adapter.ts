import type { User } from "./client.ts";
import type { Metadata, Package, ProviderSettings } from "./package.ts";
import type { Exposure, Plan } from "./plan.ts";

/**
 * What an output is for. A `build`, a `project` install and a published `plugin` can be moved or committed, so they
 * hold no machine paths. A `session` and a `user` install stay where they are.
 */
export type Layout = "build" | "session" | "project" | "user" | "plugin";

export interface TargetOptions {
  /** Defaults to the config's targets, and then to the default ones. */
  targets?: string[];
  /** Settings by target. They win over those of skillc.yaml. */
  providers?: Record<string, ProviderSettings>;
}

export interface Destination {
  layout: Layout;
  /** The absolute path of the output. Only the `session` and `user` layouts may use it. */
  root?: string;
  user?: User;
  /** The files of the last output that stay, as their sources have errors. */
  kept?: string[];
}

export interface PlanRequest extends Pick<Destination, "kept"> {
  /** Already filtered, named and overridden for this target. */
  packages: Package[];
  /** The metadata of the source as a whole. */
  metadata: Metadata;
  isCollection: boolean;
  settings: ProviderSettings;
  layout: Layout;
  /** The absolute path of the output, with forward slashes, in layouts that stay where they are. */
  root?: string;
  /** The user that an install is for. */
  user?: User;
}

/** A choice that the config takes as `providers.<id>.<name>`, and the command line as `--<id>-<name>`. */
export interface AdapterOption {
  name: string;
  values: readonly string[];
  description: string;
}

/** Where an install goes. */
export interface ClientFolders {
  /** The name of the client's folder in a project. */
  project: string;
  user(user: User): string;
  /** The files beside that folder that an install may add entries to. */
  beside?: readonly string[];
  /** Where the client looks for skills and commands, given such a folder and the project or home around it. */
  searched(folder: string, base: string): string[];
}

/**
 * `root` is the output that holds the hooks, and `home` the client's folder that records the trust in them. Both are
 * absolute.
 */
export interface TrustFolders {
  root: string;
  home: string;
  /** Fails for a file in `home` that must not be written. */
  guard?(file: string): void;
}

export interface HookTrust {
  /** Why the client will not load these hooks, even once they are trusted. */
  obstacle(folders: TrustFolders): string | undefined;
  /** Whether the plan has a hook that is not trusted yet. */
  isNeeded(folders: TrustFolders, plan: Pick<Plan, "entries">): boolean;
  /**
   * Runs `write`, which may add, move or remove hooks. Every hook that stays keeps its trust, and those of `granted`
   * gain it.
   */
  keep<T>(folders: TrustFolders, granted: Pick<Plan, "entries">, write: () => Promise<T>): Promise<T>;
}

/** How to use a built output. */
export interface Usage {
  env: Record<string, string>;
  command: string[];
}

export interface Published {
  name: string;
  /** The packages that this client's variant holds. */
  packages: string[];
  /** A git URL, or the path of a clone. */
  location: string;
  branch?: string;
}

/** How a client lists skills for its model. */
export interface Listing {
  entry(exposure: Exposure): string;
  /** The client cuts descriptions once the listing exceeds `size`. `taken` is the part that its built-in skills use. */
  budget?: { size: number; unit: string; taken: number; measure(entry: string): number; note: string };
}
