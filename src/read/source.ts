// The first stage: from files to documents.

import { basename, dirname } from "node:path";
import { patternsOf } from "../files/ignored.ts";
import type { Location } from "../files/locate.ts";
import { excludeUnnamed } from "../files/named.ts";
import { type Node, SourceTree, type TreeOptions } from "../files/tree.ts";
import { attempt, attemptOptional, type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import type { Config, Metadata } from "../model/package.ts";
import { below, isWithin } from "../util/paths.ts";
import { readConfig } from "./config.ts";
import { findSkills, kindOfFolder, stemOf } from "./discover.ts";
import type { Document } from "./documents.ts";
import { installedIn } from "./installed.ts";
import { metadataOf } from "./manifests.ts";
import { findPackages, hasManifest } from "./marketplace.ts";
import { type PackageDocuments, readPackage } from "./package.ts";
import type { PackageLocation, Reader, Reading } from "./reader.ts";

export interface SourceDocuments {
  tree: SourceTree;
  config: Config;
  metadata: Metadata;
  packages: PackageDocuments[];
  isCollection: boolean;
  isNamed: boolean;
  diagnostics: Diagnostic[];
  broken: string[];
}

export function hasContent({ documents, hooks, servers, instructions, native }: PackageDocuments): boolean {
  return (
    documents.length + hooks.length + servers.length + instructions.length > 0 ||
    native.some(({ fields }) => Object.keys(fields).length > 0)
  );
}

function hasSkills({ documents }: PackageDocuments): boolean {
  return documents.some(({ kind }) => kind !== "agent");
}

function exclude(tree: SourceTree, folder: string, isExcluded: (path: string) => boolean): void {
  tree.exclude(
    folder,
    (path) => isWithin(folder, path) && below(folder, path) !== "" && isExcluded(below(folder, path)),
  );
}

function applyIgnores(tree: SourceTree, folder: string, config: Config | undefined): void {
  if (config?.include) tree.include(folder, config.include);
  if (!config?.ignore) return;
  const rules = patternsOf(config.ignore);
  exclude(tree, folder, (path) => rules.ignores(path));
}

/** Leaves out what is private in a client's folder, and what skillc has installed there. */
function openClientFolder(tree: SourceTree, folder: Node, { clientFolder: { privatePaths } }: Reader): void {
  const { files } = installedIn(tree, folder);
  exclude(tree, folder.path, (path) => files.has(path) || privatePaths?.test(path) === true);
  tree.open(folder.path);
}

function readPackages(reading: Reading, locations: PackageLocation[], rootConfig: Config): PackageDocuments[] {
  const { tree } = reading;
  const packages = locations.flatMap((location) => {
    const { path } = location.folder;
    const read = attempt(reading.diagnostics, () => {
      if (location.client && path === "") openClientFolder(tree, location.folder, location.client);
      const own = path ? readConfig(tree, path) : undefined;
      applyIgnores(tree, path, own);
      // The root's instructions belong to the package that lies there, or to the only one.
      const ofRoot = path === "" ? { instructions: rootConfig.instructions } : own;
      return readPackage(reading, { ...location, config: locations.length === 1 ? { ...own, ...rootConfig } : ofRoot });
    });
    if (!read) reading.broken.push(path);
    return read ?? [];
  });
  // A package at the root also finds what belongs to the packages below it.
  const inner = locations.map(({ folder }) => folder.path).filter(Boolean);
  for (const outer of packages.filter(({ folder }) => folder.path === ""))
    outer.documents = outer.documents.filter(({ file }) => !inner.some((folder) => isWithin(folder, file.path)));
  if (rootConfig.instructions && locations.length > 1 && inner.length === locations.length)
    fail("invalid-config", "instructions: this source has several packages. Name the file in the skillc.yaml of one.");
  return packages;
}

/** What one package has and another lacks, by the files that hold it. */
function filesLackedBy(chosen: PackageDocuments, other: PackageDocuments): string[] {
  const stems = new Set(chosen.documents.map(({ stem }) => stem));
  const names = new Set(chosen.servers.map(({ name }) => name));
  return [
    ...other.documents.filter(({ stem }) => !stems.has(stem)).map(({ file }) => file.path),
    ...[...other.hooks, ...other.servers.filter(({ name }) => !names.has(name))].map(({ file }) => file),
  ];
}

/** A project's own skills are its private helpers. They count where its root has none. Of several clients' folders, one is read. */
function readProject(reading: Reading, atRoot: PackageDocuments[], config: Config): PackageDocuments[] {
  const { tree, readers } = reading;
  const opened = readers.filter((client) => {
    const folder = tree.find(client.clientFolder.name);
    const open = (): Node | undefined => {
      if (folder?.isFolder) openClientFolder(tree, folder, client);
      return folder?.isFolder ? folder : undefined;
    };
    return attemptOptional(reading.diagnostics, `So ${client.clientFolder.name} is not read.`, open);
  });
  const candidates = opened
    .toSorted((a, b) => Number(a.clientFolder.isShared ?? false) - Number(b.clientFolder.isShared ?? false))
    .flatMap((client) => {
      const folder = tree.find(client.clientFolder.name) as Node;
      const own: Reading = { ...reading, diagnostics: [], broken: [] };
      const [pkg] = readPackages(own, [{ folder, client }], config);
      const isShared = ({ file }: Document): boolean => !isWithin(folder.path, file.path);
      // The project's shared skills and context text alone do not make a client's folder a package.
      const hasOwn =
        pkg &&
        hasContent({ ...pkg, documents: pkg.documents.filter((document) => !isShared(document)), instructions: [] });
      return own.broken.length > 0 || hasOwn ? { ...own, pkg } : [];
    });
  const hasOnlyServers = atRoot.every(({ documents, hooks }) => documents.length + hooks.length === 0);
  const chosen =
    candidates.find(({ pkg, broken }) => broken.length > 0 || (pkg && hasSkills(pkg))) ??
    (hasOnlyServers ? candidates[0] : undefined);
  if (!chosen) return atRoot;
  reading.diagnostics.push(...chosen.diagnostics);
  reading.broken.push(...chosen.broken);
  const { pkg } = chosen;
  if (!pkg) return [];
  for (const other of [
    ...atRoot,
    ...candidates.flatMap((candidate) => (candidate !== chosen && candidate.pkg) || []),
  ]) {
    const [file] = filesLackedBy(pkg, other);
    if (file !== undefined)
      reading.diagnostics.push(
        diagnostic(
          "entry-skipped",
          `${pkg.folder.name} is the package, so what ${other.folder.name} holds is skipped.`,
          {
            file,
            severity: "warning",
            hint: "Name a client's folder as the source, to build it.",
          },
        ),
      );
  }
  return [pkg];
}

function noteUnlisted({ tree, diagnostics, broken }: Reading, packages: PackageDocuments[]): void {
  const documents = packages.flatMap((pkg) => pkg.documents);
  const known = new Set(documents.map(({ file }) => file.real));
  const skipped = new Set(documents.flatMap(({ folder }) => folder?.path ?? []));
  const search = { tree, home: tree.root, skipped, diagnostics: [], broken: [] };
  for (const { file, folder } of findSkills(search, tree.root)) {
    if (!folder || known.has(file.real) || broken.some((path) => isWithin(path, file.path))) continue;
    diagnostics.push(
      diagnostic("entry-skipped", "No manifest lists this skill, so it is skipped.", { file: file.path }),
    );
  }
}

function locationOfFile({ tree, diagnostics }: Reading, name: string): PackageLocation {
  tree.exclude("", excludeUnnamed(tree.root.real, name, tree.files, diagnostics));
  tree.include("", [`/${name.replace(/[^\w.]/gu, "\\$&")}`]);
  const file = tree.find(name) ?? fail("source-empty", `${name} is left out of every build.`);
  return {
    folder: tree.root,
    only: /^skill\.md$/i.test(name)
      ? { kind: "skill", file, folder: tree.root, stem: tree.root.name }
      : { kind: kindOfFolder(tree.root) ?? "skill", file, stem: stemOf(name) },
  };
}

/** A client's folder is no name for a package. The project around it has one. */
function nameAfterFolder({ metadata, folder, isNamed }: PackageDocuments, givenName: string | undefined): void {
  if (metadata.name !== folder.name || isNamed) return;
  const isGeneric = /^(\.\w+|plugin|skills|commands|agents)$/.test(folder.name);
  if (isGeneric) metadata.name = basename(dirname(folder.real));
  if (givenName && (isGeneric || folder.path === "")) metadata.name = givenName;
}

function clientNamesOf(readers: Reader[]): TreeOptions["clientNames"] {
  return {
    settings: readers.flatMap(({ names, clientFolder }) => [clientFolder.name, ...(names.settings ?? [])]),
    contextFiles: readers.flatMap(({ names }) => names.contextFiles ?? []),
    logins: readers.flatMap(({ names }) => names.logins ?? []),
  };
}

export function readSource(
  { root, file, env, folderName }: Location,
  formats: Pick<Reading, "readers" | "readyMade">,
  options: Omit<TreeOptions, "clientNames">,
): SourceDocuments {
  const tree = new SourceTree(root, { ...options, env, clientNames: clientNamesOf(formats.readers) });
  const reading: Reading = { ...formats, tree, diagnostics: [], broken: [] };
  const config = (file ? undefined : readConfig(tree, "")) ?? {};
  applyIgnores(tree, "", config);
  const { locations, marketplace } = file ? { locations: [locationOfFile(reading, file)] } : findPackages(reading);
  let packages = readPackages(reading, locations, config);
  // A project's MCP servers do not make it a plugin. A manifest does.
  const isPlugin = packages.some(hasContent) && (marketplace || hasManifest(reading, tree.root));
  if (!isPlugin && !packages.some(hasSkills) && reading.broken.length === 0)
    packages = readProject(reading, packages, config);
  const isOne = locations.length === 1;
  for (const pkg of packages) nameAfterFolder(pkg, isOne ? folderName : undefined);
  if (!file) noteUnlisted(reading, packages);
  const only = isOne ? packages[0] : undefined;
  return {
    tree,
    config: only?.config ?? config,
    metadata: {
      name: folderName ?? tree.root.name,
      ...only?.metadata,
      ...marketplace,
      ...metadataOf({ file: "", data: { ...config } }),
    },
    packages,
    isCollection: locations.length > 1,
    isNamed: Boolean(config.name ?? marketplace?.name ?? only?.isNamed),
    diagnostics: reading.diagnostics,
    broken: reading.broken,
  };
}
