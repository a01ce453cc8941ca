// The second stage: from documents to the model.

import { parseBody } from "../body/parse.ts";
import type { Files } from "../files/files.ts";
import { attempt, type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import type { Config, Instructions, Package, Source } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { CONFIG_FILE } from "../read/config.ts";
import type { Document } from "../read/documents.ts";
import { hasContent, type PackageDocuments } from "../read/package.ts";
import type { DefaultReader, InstructionText } from "../read/reader.ts";
import type { SourceDocuments } from "../read/source.ts";
import { groupBy, uniqueBy } from "../util/collections.ts";
import { idOf } from "../util/ids.ts";
import { parentOf } from "../util/paths.ts";
import { resolveDuplicates } from "./duplicates.ts";
import { normalizeWithOwnData } from "./own-data.ts";
import { normalizeHooks, normalizeServer } from "./programs.ts";
import { type Provider, type ProviderNames, providerNames, reportUnmatchedProviders } from "./providers.ts";
import { withForkBase, withReadyMade } from "./relations.ts";
import type { SkillContext } from "./skill.ts";

/** A file that is reached by two paths is read from the one without a link. */
function withoutAliases(documents: Document[], diagnostics: Diagnostic[]): Document[] {
  return [...groupBy(documents, ({ file }) => file.real).values()].flatMap((group) => {
    const { file } =
      group.find((document) => document.file.real.replaceAll("\\", "/").endsWith(`/${document.file.path}`)) ?? group[0];
    for (const alias of uniqueBy(group, (document) => document.file.path).filter(
      (document) => document.file.path !== file.path,
    )) {
      diagnostics.push(
        diagnostic("duplicate-skill", `This is ${file.path} again, through a link. It is built once.`, {
          file: alias.file.path,
        }),
      );
    }
    return group.filter((document) => document.file.path === file.path);
  });
}

/** A watcher normalizes a document again only when it, its place or its files have changed. */
function normalizeOnce(document: Document, context: SkillContext, files: Files, diagnostics: Diagnostic[]): Skill {
  const { file, data, kind, resources } = document;
  const known = files.cached(
    file.real,
    `${file.path} ${kind} ${context.package} ${document.onlyFor} ${Object.keys(document.format?.syntax.spellings ?? {})}`,
    () => new Map<object, { resources: Resource[]; skill: Skill; found: Diagnostic[] }>(),
  );
  let result = known.get(data);
  if (!result || !isSameResources(result.resources, resources)) {
    const found: Diagnostic[] = [];
    result = { resources, skill: normalizeWithOwnData(document, context, found), found };
    known.set(data, result);
  }
  diagnostics.push(...result.found);
  return result.skill;
}

function isSameResources(a: Resource[], b: Resource[]): boolean {
  return (
    a.length === b.length &&
    a.every(
      ({ path, from, hash, executable }, index) =>
        path === b[index]?.path &&
        from === b[index].from &&
        hash === b[index].hash &&
        executable === b[index].executable,
    )
  );
}

function normalizeInstructions(
  { text, syntax, ...rest }: InstructionText,
  { providerNames }: SkillContext,
): Instructions {
  const traits = { takesInput: false, takesPositions: false, arguments: [], variables: [] };
  const { file } = rest;
  const body = parseBody(text, { ...traits, syntax, providerNames, place: { file }, base: parentOf(file) });
  return { ...rest, body, reached: [] };
}

function normalizePackage(
  read: PackageDocuments,
  shared: Omit<SkillContext, "package" | "home">,
  files: Files,
  diagnostics: Diagnostic[],
  broken: string[],
): Package {
  const { metadata, origin, statedName = "", licenses, native } = read;
  const hooks = normalizeHooks(read.hooks, diagnostics);
  const servers = read.servers.map(normalizeServer);
  const context = { ...shared, package: idOf(metadata.name), home: read.folder.path };
  const compiled: Skill[] = [];
  const readyMade: Skill[] = [];
  for (const document of withoutAliases(read.documents, diagnostics)) {
    const skill = attempt(diagnostics, () => normalizeOnce(document, context, files, diagnostics));
    if (skill) (document.readyMadeFor || document.onlyFor ? readyMade : compiled).push(skill);
    else broken.push(document.file.path);
  }
  const unique = (isAgent: boolean): Skill[] =>
    resolveDuplicates(
      compiled.filter(({ kind }) => (kind === "agent") === isAgent),
      diagnostics,
      broken,
      origin !== "folder",
    );
  const agents = withReadyMade(
    unique(true),
    readyMade.filter(({ kind }) => kind === "agent"),
  );
  const skills = withReadyMade(
    unique(false),
    readyMade.filter(({ kind }) => kind !== "agent"),
  ).map((skill) => withForkBase(skill, agents, diagnostics));
  return {
    ...metadata,
    name: context.package,
    folder: read.folder.path,
    origin,
    statedName: statedName !== context.package && /^[A-Za-z0-9][\w-]*$/.test(statedName) ? statedName : undefined,
    skills,
    agents,
    hooks,
    servers,
    instructions: read.instructions
      .filter(({ text }) => text !== "")
      .map((text) => normalizeInstructions(text, context)),
    files: [],
    licenses,
    native,
  };
}

function requireFreeName({ metadata, folder }: PackageDocuments, earlier: Package[]): void {
  const name = idOf(metadata.name);
  const first = earlier.find((pkg) => pkg.name === name);
  if (first)
    fail("duplicate-id", `The packages in ${first.folder || "."} and ${folder.path || "."} are both named "${name}".`, {
      file: folder.path || undefined,
    });
}

function normalizeConfig(config: Config, names: ProviderNames): Config {
  const providers = Object.entries(config.providers ?? {}).map(([name, settings]) => [
    names(name, "providers", { file: CONFIG_FILE }),
    settings,
  ]);
  return { ...config, providers: Object.fromEntries(providers) };
}

function brokenSkillsOf(packages: PackageDocuments[], broken: string[]): Source["brokenSkills"] {
  const paths = new Set(broken);
  return packages
    .flatMap(({ found }) => found)
    .filter(({ kind, file }) => kind !== "agent" && paths.has(file.path))
    .map(({ file, folder = file, stem }) => ({ path: folder.path || file.path, name: stem }));
}

export interface Normalized {
  source: Source;
  /** With those of reading. */
  diagnostics: Diagnostic[];
  /** It holds nothing to compile, and no error says why. */
  isEmpty: boolean;
  /** The packages in which nothing was found. */
  emptyPackages: Pick<Package, "name" | "folder">[];
}

export function normalizeSource(
  read: SourceDocuments,
  defaultReader: DefaultReader,
  adapters: readonly Provider[],
): Normalized {
  const [diagnostics, broken] = [[...read.diagnostics], [...read.broken]];
  const shared = {
    defaultReader,
    providerNames: providerNames(adapters),
    runnable: adapters.filter(({ client }) => client).map(({ id }) => id),
  };
  const packages: Package[] = [];
  for (const pkg of read.packages) {
    const normalized = attempt(diagnostics, () => {
      requireFreeName(pkg, packages);
      return normalizePackage(pkg, shared, read.tree.files, diagnostics, broken);
    });
    if (normalized) packages.push(normalized);
    else broken.push(pkg.folder.path);
  }
  diagnostics.push(...reportUnmatchedProviders(packages, adapters));
  const metadata = { ...read.metadata, name: idOf(read.metadata.name) };
  const source = {
    root: read.tree.root.real,
    metadata,
    config: normalizeConfig(read.config, shared.providerNames),
    packages,
    broken,
    brokenSkills: brokenSkillsOf(read.packages, broken),
    manifests: read.manifests,
    isCollection: read.isCollection,
    isNamed: read.isNamed,
  };
  const emptyPackages = read.packages
    .filter((pkg) => !hasContent(pkg) && pkg.found.length === 0)
    .map((pkg) => ({ name: pkg.metadata.name, folder: pkg.folder.path }));
  return { source, diagnostics, isEmpty: !read.packages.some(hasContent) && read.broken.length === 0, emptyPackages };
}
