// Reads each package, in whichever formats its folder has.
import type { Node, SourceTree } from "../files/tree.ts";
import { attempt, attemptOptional, diagnostic, fail } from "../model/diagnostic.ts";
import type { Config, Metadata, NativeParts, Package } from "../model/package.ts";
import type { Hook, Server } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { defined, uniqueBy } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { findConfig, readConfig } from "./config.ts";
import { type Document, readDocuments } from "./documents.ts";
import { applyIgnores, openClientFolder } from "./exclusions.ts";
import { type Combined, readFormats } from "./formats.ts";
import { configuredInstructions } from "./instructions.ts";
import { metadataOf, readManifest } from "./manifests.ts";
import type { Found, InstructionText, PackageLocation, Reading } from "./reader.ts";

/** One package as it was written. */
export interface PackageDocuments {
  metadata: Metadata;
  /** A manifest or the config gives its name, and not its folder. */
  isNamed: boolean;
  origin: Package["origin"];
  statedName?: string;
  config: Config;
  folder: Node;
  /** The manifests and the config that it was read from. */
  manifests: string[];
  /** With those that could not be read. */
  found: Found[];
  documents: Document[];
  hooks: Hook[];
  servers: Server[];
  instructions: InstructionText[];
  licenses: Resource[];
  native: NativeParts[];
}

export function hasContent({ documents, hooks, servers, instructions, native }: PackageDocuments): boolean {
  return (
    documents.length + hooks.length + servers.length + instructions.length > 0 ||
    native.some(({ fields, hookFields, files }) => Object.keys({ ...fields, ...hookFields }).length + files.length > 0)
  );
}

export function hasSkills({ documents }: PackageDocuments): boolean {
  return documents.some(({ kind }) => kind !== "agent");
}

export function readLicenses(tree: SourceTree, folder: Node): Resource[] {
  const files = tree.list(folder).filter((node) => !node.isFolder && /^(licen[cs]e|copying|notice)\b/i.test(node.name));
  return tree.ship(files, folder.path);
}

function statedMetadata(reading: Reading, location: PackageLocation, { manifest }: Combined): Partial<Metadata> {
  const { folder, config, entry, only } = location;
  // A package.json is often there for other tools, so every other file outranks it, and it may be malformed.
  const npm = attemptOptional(reading.diagnostics, "The package takes no metadata from this file.", () =>
    only ? undefined : metadataOf(readManifest(reading.tree, child(folder.path, "package.json"))),
  );
  return {
    ...npm,
    ...metadataOf(entry),
    ...metadataOf(manifest),
    ...metadataOf({ file: "", data: { ...config } }),
    ...defined<Partial<Metadata>>({ name: metadataOf(entry).name }),
  };
}

function readAllDocuments(reading: Reading, { found, readsBeside }: Combined, home: Node): Document[] {
  // A subagent that a port reads from the same file as the leader is that client's version of it.
  const keyOf = ({ file, kind, onlyFor, declared, stem }: Found): string =>
    `${file.path} ${kind === "agent" && onlyFor} ${declared && stem}`;
  const documents = uniqueBy(found, keyOf).flatMap((item) => {
    const read = attempt(reading.diagnostics, () => readDocuments(reading, item, home, readsBeside));
    if (!read) reading.broken.push(item.file.path);
    return read ?? [];
  });
  for (const { file, repairs } of documents) {
    for (const { key, line } of repairs) {
      const message = `The value of ${key} was taken as typed. YAML would refuse or change it.`;
      reading.diagnostics.push(diagnostic("header-repaired", message, { file: file.path, line }));
    }
  }
  return documents;
}

function readPackage(reading: Reading, location: PackageLocation): PackageDocuments {
  const { folder, config = {}, only, client } = location;
  const formats = readFormats(reading, location);
  const stated = statedMetadata(reading, location, formats);
  const configured = configuredInstructions(reading, folder, config);
  return {
    metadata: { name: only?.stem ?? folder.name, ...stated },
    isNamed: stated.name !== undefined,
    origin: client ? "client-folder" : formats.manifest ? "manifest" : location.entry ? "entry" : "folder",
    statedName: config.name === undefined ? metadataOf(formats.manifest).name : undefined,
    config,
    folder,
    manifests: [...formats.manifests, findConfig(reading.tree, folder.path)?.path ?? []].flat(),
    found: formats.found,
    documents: readAllDocuments(reading, formats, folder),
    hooks: formats.hooks,
    servers: formats.servers,
    instructions: uniqueBy([...configured, ...formats.instructions], ({ file }) => file),
    licenses: only ? [] : readLicenses(reading.tree, folder),
    native: formats.native,
  };
}

export function readPackages(reading: Reading, locations: PackageLocation[], rootConfig: Config): PackageDocuments[] {
  const { tree } = reading;
  const packages = locations.flatMap((location) => {
    const { path } = location.folder;
    const read = attempt(reading.diagnostics, () => {
      if (location.client && path === "") openClientFolder(tree, location.folder, location.client);
      const own = path ? readConfig(tree, path) : undefined;
      applyIgnores(tree, path, own);
      // The root's instructions belong to the package that lies there, or to the only one.
      const ofRoot = path === "" ? { instructions: rootConfig.instructions } : own;
      const config = locations.length === 1 || location.isMain ? { ...own, ...rootConfig } : ofRoot;
      const otherPackages = locations.filter((other) => other !== location).map(({ folder }) => folder.path);
      return readPackage(reading, { ...location, config, otherPackages });
    });
    if (!read) reading.broken.push(path);
    return read ?? [];
  });
  if (rootConfig.instructions && locations.length > 1 && locations.every(({ folder }) => folder.path !== ""))
    fail("invalid-config", "instructions: this source has several packages. Name the file in the skillc.yaml of one.");
  return packages;
}
