import { basename, dirname } from "node:path";
import { patternsOf } from "../files/ignored.ts";
import type { Location } from "../files/locate.ts";
import { excludeUnnamed } from "../files/named.ts";
import { SourceTree, type TreeOptions } from "../files/tree.ts";
import { reportIgnored } from "../gather/needs.ts";
import { attempt, type Diagnostic, diagnostic, fail, SkillcError } from "../model/diagnostic.ts";
import type { Config, Metadata } from "../model/package.ts";
import { below, isWithin } from "../util/paths.ts";
import { readConfig } from "./config.ts";
import { findSkills, kindOfFolder, stemOf } from "./discover.ts";
import { metadataOf, PLUGIN_MANIFESTS } from "./manifests.ts";
import { findPackages } from "./marketplace.ts";
import { type PackageDocuments, type PackagePlace, type Reading, readPackage } from "./plugin.ts";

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

/** A project's own skills are its private helpers. They count when named, or when there is nothing else. */
const PROJECT_FOLDERS = [".claude", ".agents"];

function hasContent({ documents, hooks, servers, foreign }: PackageDocuments): boolean {
  return documents.length + hooks.length + servers.length + Object.keys(foreign.fields).length > 0;
}

function applyIgnores(tree: SourceTree, folder: string, config: Config | undefined): void {
  if (config?.include) tree.include(folder, config.include);
  if (!config?.ignore) return;
  const rules = patternsOf(config.ignore);
  tree.exclude(
    folder,
    (path) => isWithin(folder, path) && below(folder, path) !== "" && rules.ignores(below(folder, path)),
  );
}

function readPackages(reading: Reading, places: PackagePlace[], rootConfig: Config): PackageDocuments[] {
  const packages = places.flatMap((place) => {
    const read = attempt(reading.diagnostics, () => {
      const own = place.folder.path ? readConfig(reading.tree, place.folder.path) : undefined;
      applyIgnores(reading.tree, place.folder.path, own);
      const config = places.length === 1 ? { ...own, ...rootConfig } : own;
      return readPackage(reading, { ...place, config });
    });
    if (!read) reading.broken.push(place.folder.path);
    return read ?? [];
  });
  // A package at the root also finds what belongs to the packages below it.
  for (const outer of packages.filter(({ folder }) => folder.path === "")) {
    const inner = places.map(({ folder }) => folder.path).filter(Boolean);
    outer.documents = outer.documents.filter(({ file }) => !inner.some((folder) => isWithin(folder, file.path)));
  }
  return packages;
}

function noteUnlisted(reading: Reading, packages: PackageDocuments[]): void {
  const { tree } = reading;
  const documents = packages.flatMap((one) => one.documents);
  const known = new Set(documents.map(({ file }) => file.real));
  const skipped = new Set(documents.flatMap(({ folder }) => folder?.path ?? []));
  for (const { file, folder } of findSkills(
    { tree, home: tree.root, skipped, diagnostics: [], broken: [] },
    tree.root,
  )) {
    if (!folder || known.has(file.real) || reading.broken.some((path) => isWithin(path, file.path))) continue;
    reading.diagnostics.push(
      diagnostic("entry-skipped", "No manifest lists this skill, so it is skipped.", { file: file.path }),
    );
  }
}

function placeOfFile(tree: SourceTree, name: string): PackagePlace {
  const file = tree.find(name) ?? fail("source-empty", `${name} is left out of every build.`);
  return {
    folder: tree.root,
    only: /^skill\.md$/i.test(name)
      ? { kind: "skill", file, folder: tree.root, stem: tree.root.name }
      : { kind: kindOfFolder(tree.root) ?? "skill", file, stem: stemOf(name) },
  };
}

export function readSource(
  { root, file, env, folderName }: Location,
  readyMade: string[],
  options: TreeOptions,
): SourceDocuments {
  const tree = new SourceTree(root, { ...options, env });
  const reading: Reading = { tree, readyMade, diagnostics: [], broken: [] };
  if (file) {
    tree.exclude("", excludeUnnamed(root, file, tree.memory, reading.diagnostics));
    tree.include("", [`/${file.replace(/[^\w.]/gu, "\\$&")}`]);
  }
  const config = (file ? undefined : readConfig(tree, "")) ?? {};
  applyIgnores(tree, "", config);
  const { places, marketplace } = file ? { places: [placeOfFile(tree, file)] } : findPackages(reading);
  let packages = readPackages(reading, places, config);
  const hasSkills = (found: PackageDocuments[]): boolean =>
    found.some(({ documents }) => documents.some(({ kind }) => kind !== "agent"));
  for (const folder of PROJECT_FOLDERS.flatMap((name) => tree.find(name) ?? [])) {
    // A project's .mcp.json does not make it a plugin. A manifest does.
    const isPlugin = packages.some(hasContent) && (marketplace || PLUGIN_MANIFESTS.some((path) => tree.find(path)));
    if (!folder.isFolder || isPlugin || hasSkills(packages) || reading.broken.length > 0) continue;
    const own = readPackages(reading, [{ folder }], config);
    if (hasSkills(own) || !packages.some(hasContent)) packages = own;
  }
  if (!packages.some(hasContent) && reading.broken.length === 0) {
    const message = `Found nothing to compile in ${root}. Looked for SKILL.md at any depth, lone .md and .json skills, commands/, agents/, hooks/hooks.json, .mcp.json, plugins/ and .claude/.`;
    throw new SkillcError([
      ...tree.diagnostics,
      ...reportIgnored(tree, []),
      ...reading.diagnostics,
      diagnostic("source-empty", message),
    ]);
  }
  // A client's folder is no name for a package. The project around it has one.
  for (const { metadata, folder, isNamed } of packages) {
    if (metadata.name !== folder.name || isNamed) continue;
    const isGeneric = /^(\.\w+|plugin|skills|commands|agents)$/.test(folder.name);
    if (isGeneric) metadata.name = basename(dirname(folder.real));
    if (folderName && places.length === 1 && (isGeneric || folder === tree.root)) metadata.name = folderName;
  }
  if (!file) noteUnlisted(reading, packages);
  const own = places.length === 1 ? packages[0]?.metadata : undefined;
  const metadata = {
    name: folderName ?? tree.root.name,
    ...own,
    ...marketplace,
    ...metadataOf({ file: "", data: { ...config } }),
  };
  return {
    tree,
    config: places.length === 1 ? (packages[0]?.config ?? config) : config,
    metadata,
    packages,
    isCollection: places.length > 1,
    isNamed: Boolean(config.name ?? marketplace?.name) || (places.length === 1 && packages[0]?.isNamed === true),
    diagnostics: reading.diagnostics,
    broken: reading.broken,
  };
}
