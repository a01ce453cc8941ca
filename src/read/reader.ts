// What an adapter gives, to read its client's format as a source.

import type { MapText } from "../body/commands.ts";
import type { SourceSyntax } from "../body/source-syntax.ts";
import type { ClientNames, Node, SourceTree } from "../files/tree.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Config, NativeParts } from "../model/package.ts";
import type { Hook, NativeFields, Server } from "../model/programs.ts";
import type { FieldName } from "../model/schemas.ts";
import type { Skill } from "../model/skill.ts";
import type { Frontmatter } from "./frontmatter.ts";
import type { Manifest } from "./manifests.ts";

/** One run of the read stage. */
export interface Reading {
  tree: SourceTree;
  /** By rank. The first is the default reader. */
  readers: [DefaultReader, ...Reader[]];
  /** The providers that take ready-made skills. */
  readyMade: string[];
  diagnostics: Diagnostic[];
  /** The files and folders that have errors. */
  broken: string[];
}

/** A file's header under skillc's field names, and its text. */
export interface ParsedFile extends Frontmatter {
  /** Takes the place of the name that its path gives it. */
  stem?: string;
  native?: NativeFields;
}

export interface DocumentFormat {
  syntax: SourceSyntax;
  /** Header fields that grant or run something elsewhere, and that this format's client ignores. */
  ignoredFields?: FieldName[];
  /** Defaults to Markdown with a YAML header, or a JSON skill. */
  parse?(text: string, file: string): ParsedFile;
}

/** Where discovery found a skill, a command or a subagent. */
export interface Found {
  kind: Skill["kind"];
  file: Node;
  /** A skill's own folder. */
  folder?: Node;
  /** The name that its path gives it. The folders of a command are joined by colons. */
  stem: string;
  /** Defaults to the default reader's. */
  format?: DocumentFormat;
  /** The provider that it is ready-made for. Its text is not parsed. */
  readyMadeFor?: string;
  /** It is one client's own version, in a package with several manifests. */
  onlyFor?: string;
  /** What a manifest says of it. `fields` outrank its header. With `text`, the manifest is its `file`. */
  declared?: { fields: Record<string, unknown>; text?: string };
}

/** A package's always-on text, as it was written. */
export interface InstructionText {
  file: string;
  text: string;
  syntax: SourceSyntax;
  onlyFor?: string;
  notFor?: string[];
}

/** What one format has in a package's folder. A list is undefined where the format says nothing, and empty where it says "none". */
export interface Components {
  found: Found[];
  hooks?: Hook[];
  /** Guards that enforce lists of tools or rules. They replace no hook of another format. */
  restrictions?: Hook[];
  servers?: Server[];
  instructions?: InstructionText[];
  native?: Omit<NativeParts, "format">;
}

export interface PackageLocation {
  folder: Node;
  config?: Config;
  /** Its entry in a marketplace, that marketplace, and its reader. */
  entry?: Manifest;
  marketplace?: Manifest;
  listedBy?: Reader;
  /** Set where the folder is a client's own, in a project or as a home. */
  client?: Reader;
  /** The one file that is the whole source. */
  only?: Found;
  /** It is the source's own package, and the others only lie in it. So the source has its name and its config. */
  isMain?: boolean;
  /** The folder of each other package of the source. One may be this package's too, or lie in it. */
  otherPackages?: string[];
}

export interface ReadRequest extends Pick<PackageLocation, "folder" | "entry" | "marketplace" | "otherPackages"> {
  /** This format's manifest. A client's own folder has none, and nor has a plain folder of skills. */
  manifest?: Manifest;
  isClientFolder: boolean;
  /** The reader whose format leads. If that is another one, it has read the skills and the files that both formats use. */
  leader: Reader;
}

export interface Reader {
  /** The id of its adapter. */
  id: string;
  /** Where a folder has several manifests, the reader with the lowest rank leads. */
  rank: number;
  names: Partial<ClientNames>;
  /** The path of this format's manifest, if a folder has one. */
  findManifest(tree: SourceTree, folder: string): string | undefined;
  /** The path of a marketplace's manifest, from the source's root. */
  marketplace?: string;
  /** The client's own folder in a project. */
  clientFolder: {
    name: string;
    /** Paths in it that hold logins, history or other people's packages. They are never read. */
    privatePaths?: RegExp;
    /** Several clients read the skills in it. */
    isShared?: boolean;
    /** Recognizes a home under another name. */
    isHome?(tree: SourceTree): boolean;
  };
  read(reading: Reading, request: ReadRequest): Components;
  /** Header fields that this client keeps in another file of a skill's folder. */
  fieldsBeside?(reading: Reading, skillFolder: Node): Record<string, unknown> | undefined;
}

/** Reads a folder that has no manifest, and gives the syntax of a plain SKILL.md. */
export interface DefaultReader extends Reader {
  syntax: SourceSyntax;
  /** Puts skillc's placeholders for the folders into a command or a tool's scope. */
  withPlaceholders: MapText;
  /** Paths that show a folder to be a package. */
  packageSigns: string[];
}
