// The first stage: from files to documents.

import { basename, dirname } from "node:path";
import type { Location } from "../files/locate.ts";
import { excludeUnnamed } from "../files/named.ts";
import { SourceTree, type TreeOptions } from "../files/tree.ts";
import { type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import type { Config, Metadata } from "../model/package.ts";
import { idOf } from "../util/ids.ts";
import { isWithin } from "../util/paths.ts";
import { findConfig, readConfig } from "./config.ts";
import { findSkills, kindOfFolder, stemOf } from "./discover.ts";
import { applyIgnores } from "./exclusions.ts";
import { metadataOf } from "./manifests.ts";
import { type FoundPackages, findPackages, hasManifest } from "./marketplace.ts";
import { hasContent, hasSkills, type PackageDocuments, readPackages } from "./package.ts";
import { readProject } from "./project.ts";
import type { PackageLocation, Reader, Reading } from "./reader.ts";

export interface SourceDocuments {
  tree: SourceTree;
  config: Config;
  metadata: Metadata;
  packages: PackageDocuments[];
  /** The manifests and configs that it was read from. */
  manifests: string[];
  isCollection: boolean;
  isNamed: boolean;
  diagnostics: Diagnostic[];
  broken: string[];
}

/** Names each skill that no package has, unless a diagnostic is about it already. */
function noteUnlisted({ tree, diagnostics, broken }: Reading, packages: PackageDocuments[], hasLists: boolean): void {
  const documents = packages.flatMap((pkg) => pkg.documents);
  const known = new Set(documents.map(({ file }) => file.real));
  const reported = new Set(diagnostics.map(({ file }) => file));
  const skipped = new Set(documents.flatMap(({ folder }) => folder?.path ?? []));
  const search = { tree, home: tree.root, skipped, diagnostics: [], broken: [] };
  for (const { file, folder } of findSkills(search, tree.root)) {
    if (!folder || known.has(file.real) || reported.has(file.path)) continue;
    if (broken.some((path) => isWithin(path, file.path))) continue;
    const isUnlisted =
      hasLists || packages.some((pkg) => pkg.origin === "manifest" && isWithin(pkg.folder.path, file.path));
    diagnostics.push(
      isUnlisted
        ? diagnostic("entry-skipped", "No manifest lists this skill, so it is skipped.", { file: file.path })
        : diagnostic("entry-skipped", "This skill looks like a copy, a fixture or an example, so it is skipped.", {
            file: file.path,
            hint: "To build it, move it into skills/, or name its folder as the source.",
          }),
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

/** A repository is often named for the plugin in it. The skills beside that plugin then need another name. */
function renameIfTaken(main: PackageDocuments, packages: PackageDocuments[]): void {
  if (packages.some((pkg) => pkg !== main && idOf(pkg.metadata.name) === idOf(main.metadata.name)))
    main.metadata.name += "-root";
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
  const { locations, marketplace, marketplaceFile }: FoundPackages = file
    ? { locations: [locationOfFile(reading, file)] }
    : findPackages(reading);
  let packages = readPackages(reading, locations, config);
  // A project's MCP servers do not make it a plugin. A manifest does.
  const isPlugin = packages.some(hasContent) && (marketplace || hasManifest(reading, tree.root));
  if (!isPlugin && !packages.some(hasSkills) && reading.broken.length === 0)
    packages = readProject(reading, packages, config);
  const isOne = locations.length === 1;
  const main = isOne ? packages[0] : packages.find(({ folder }) => locations[0]?.isMain && folder.path === "");
  for (const pkg of packages) nameAfterFolder(pkg, pkg === main ? folderName : undefined);
  const mainMetadata = { ...main?.metadata };
  if (main) renameIfTaken(main, packages);
  if (!file) noteUnlisted(reading, packages, marketplace !== undefined);
  return {
    tree,
    config: main?.config ?? config,
    metadata: {
      name: folderName ?? tree.root.name,
      ...mainMetadata,
      ...marketplace,
      ...metadataOf({ file: "", data: { ...config } }),
    },
    packages,
    manifests: [
      marketplaceFile ?? [],
      (file ? undefined : findConfig(tree, "")?.path) ?? [],
      packages.flatMap(({ manifests }) => manifests),
    ].flat(),
    isCollection: locations.length > 1,
    isNamed: Boolean(config.name ?? marketplace?.name ?? main?.isNamed),
    diagnostics: reading.diagnostics,
    broken: reading.broken,
  };
}
