// What an adapter gives, to write for its client: tables, and small printers that the one loop calls.
import type { Layout, Listing, PlanRequest, Published, Usage } from "../model/adapter.ts";
import type { SupportTable } from "../model/features.ts";
import type { Instructions, Package } from "../model/package.ts";
import type { Hook, Server } from "../model/programs.ts";
import type { Skill } from "../model/skill.ts";
import type { Namespaces } from "../resolve/target.ts";
import type { Bridge } from "./bridge.ts";
import type { Draft } from "./draft.ts";
import type { HookGroup } from "./hooks.ts";
import type { Abilities } from "./restrictions.ts";

/** The file that takes a package's hooks, or its servers. */
export interface SettingsFile {
  /** From the package's folder in the output. */
  path: string | ((request: PlanRequest) => string);
  /** The user and the client write to it too, so skillc owns only its entries. */
  isShared: boolean;
}

/** How a target differs from one layout to another. */
export interface LayoutTable extends Namespaces {
  /** Where a package goes in the output. Defaults to the root. */
  folderOf?(pkg: Package, request: PlanRequest): string;
  /** Undefined where the client has a field for every restriction. */
  abilities?: Abilities;
  /** Without a file, the target's `finish` places them. */
  hooks?: SettingsFile;
  servers?: SettingsFile & { key: string };
  /** The client reads no file of always-on text from this output, so a hook hands it over as a session starts. */
  sendsInstructionsByHook?: boolean;
  /** The package's own files lie in its folder, so the bridge needs no copy of them. */
  holdsPackageFiles?: boolean;
  /** Where a package's files go if its texts name some, and cannot reach the usual folder. */
  textFilesFolderOf?(pkg: Package): string;
  /** A skill may be unable to reach a file outside its own folder. */
  prefersOwnCopies?: boolean;
  /** The client may take a SKILL.md in such a copy for one more skill. */
  searchesOwnCopies?: boolean;
  /** The client fills in a folder for the package's data. */
  hasDataFolder?: boolean;
}

/** One package on its way into the output. */
export interface PackageOutput {
  pkg: Package;
  folder: string;
  bridge: Bridge;
  hooks: HookGroup[];
  servers: [name: string, settings: unknown][];
  /** The servers that those entries are for. */
  builtServers: Server[];
  /** The index of its first file in the plan. */
  firstFile: number;
}

/** Where a target has no printer for something, the loop reports what its support table says. */
export interface Printers {
  skill(skill: Skill, output: PackageOutput): void;
  agent?(agent: Skill, output: PackageOutput): void;
  hooks?(hooks: Hook[], output: PackageOutput): HookGroup[];
  /** Undefined if the server is left out. */
  server?(server: Server, output: PackageOutput): PackageOutput["servers"][number] | undefined;
  instructions?(instructions: Instructions[], output: PackageOutput): void;
  /** After all of a package's parts. */
  package?(output: PackageOutput): void;
  /** After all packages. */
  finish?(outputs: PackageOutput[]): void;
}

/** The names that things really have in an output. Texts that name them are rewritten to these. */
export interface Naming {
  /** What the model calls a skill, a command or a subagent. */
  called(item: Skill, pkg: Package, draft: Draft): string;
  /** What the user types for a skill or a command. */
  typed(item: Skill, pkg: Package, draft: Draft): string;
  /** The start of the name of each of a server's tools. */
  serverTools?(server: Server, pkg: Package, draft: Draft): string;
  /** The model cannot start a command. */
  hidesCommands?: boolean;
  /** A subagent's header can list skills for the client to load. */
  preloadsSkills?: boolean;
}

export interface Target {
  id: string;
  naming: Naming;
  support: SupportTable;
  layouts: Record<Layout, LayoutTable>;
  listing: Listing;
  /** The script that runs hooks and servers for this client. */
  bridgeScript?: string;
  /** Its printers place or report the native parts of its own format. */
  takesNativeParts?: boolean;
  /** Whether the client's own files in this output do a hook's work. */
  replacesHook?(hook: Hook, layout: Layout): boolean;
  /** `packages` have their restrictions in a form that the client has. */
  printers(draft: Draft, packages: Package[]): Printers;
  /** The commands with which a user installs a published tree. */
  installCommands(published: Published): string[][];
  usage(root: string, isCollection: boolean): Usage | undefined;
}
