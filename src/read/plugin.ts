// Reads one package: a plugin, or any folder of skills.

import type { Node, SourceTree } from "../files/tree.ts";
import { attempt, type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Config, Hook, Metadata, Package, Resource, Server } from "../model/package.ts";
import { defined, uniqueBy } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { readHooks, readServers } from "./components.ts";
import { findMarkdown, findSkills, kindOfFolder, type Search } from "./discover.ts";
import { type Document, type Found, readDocuments } from "./documents.ts";
import { follow, type Manifest, metadataOf, PLUGIN_MANIFESTS, readManifest, valuesOf } from "./manifests.ts";

/** One package as it was written. */
export interface PackageDocuments {
  metadata: Metadata;
  /** A manifest or the config gives its name, and not its folder. */
  isNamed: boolean;
  config: Config;
  folder: Node;
  documents: Document[];
  hooks: Hook[];
  servers: Server[];
  licenses: Resource[];
  foreign: Package["foreign"];
}

export interface Reading {
  tree: SourceTree;
  /** The providers that take ready-made skills. */
  readyMade: string[];
  diagnostics: Diagnostic[];
  broken: string[];
}

export interface PackagePlace {
  folder: Node;
  config?: Config;
  /** Its entry in a marketplace. */
  entry?: Manifest;
  /** The one file that is the whole source. */
  only?: Found;
}

const FOREIGN_FIELDS = ["lspServers", "userConfig", "channels", "outputStyles", "dependencies"];
const FOREIGN_PATHS = ["bin", ".lsp.json", "output-styles", "monitors", "settings.json"];

function discover(reading: Reading, home: Node, plugin: Manifest | undefined, entry: Manifest | undefined): Found[] {
  const { tree, diagnostics } = reading;
  const at = (name: string): Node[] => [tree.find(child(home.path, name)) ?? []].flat().filter((node) => node.isFolder);
  const listed = (manifest: Manifest | undefined, key: string): Node[] =>
    valuesOf(manifest, key).flatMap(
      (path) => follow(tree, home.path, String(path), manifest?.file ?? "", diagnostics) ?? [],
    );

  const ownKind = plugin ? undefined : kindOfFolder(home);
  if (ownKind && findSkills({ ...reading, home, skipped: new Set() }, home).every(({ folder }) => !folder))
    return findMarkdown(tree, home, ownKind);

  // A folder with a SKILL.md of its own is a skill that happens to be named for a client.
  const readyMade = reading.readyMade
    .flatMap(at)
    .filter((folder) => !tree.list(folder).some((node) => /^skill\.md$/i.test(node.name)));
  const search: Search = { ...reading, home, skipped: new Set(readyMade.map((folder) => folder.path)) };
  const isPicked = valuesOf(entry, "skills").length > 0;
  const usual = plugin && at("skills").length > 0 ? at("skills") : [home];
  const starts = isPicked ? listed(entry, "skills") : [...usual, ...listed(plugin, "skills")];
  const skills = starts.flatMap((start) => findSkills(search, start));
  const isOneSkill = !plugin && skills.length === 1 && skills[0]?.folder === home;
  if (isOneSkill) return skills;

  const markdown = (key: string, kind: "command" | "agent"): Found[] =>
    [...(isPicked && !plugin ? [] : at(key)), ...listed(plugin, key), ...listed(entry, key)].flatMap((start) =>
      findMarkdown(tree, start, kind),
    );
  const native = readyMade.flatMap((folder) =>
    findSkills(search, folder).flatMap((found) => (found.folder ? { ...found, readyMadeFor: folder.name } : [])),
  );
  return uniqueBy(
    [...skills, ...markdown("commands", "command"), ...markdown("agents", "agent"), ...native],
    (found) => found.file.path,
  );
}

export function readLicenses(tree: SourceTree, folder: Node): Resource[] {
  const files = tree.list(folder).filter((node) => !node.isFolder && /^(licen[cs]e|copying|notice)\b/i.test(node.name));
  return tree.ship(files, folder.path);
}

export function readPackage(reading: Reading, { folder, config = {}, entry, only }: PackagePlace): PackageDocuments {
  const { tree, diagnostics } = reading;
  const plugin = only ? undefined : readManifest(tree, folder.path, PLUGIN_MANIFESTS);
  const manifests = [plugin ?? [], entry ?? []].flat();
  // A package.json is often there for other tools, so it has the last word and may be malformed.
  const npm = only ? undefined : attempt([], () => metadataOf(readManifest(tree, folder.path, ["package.json"])));
  const stated: Partial<Metadata> = {
    ...npm,
    ...metadataOf(entry),
    ...metadataOf(plugin),
    ...metadataOf({ file: "", data: { ...config } }),
    ...defined<Partial<Metadata>>({ name: metadataOf(entry).name }),
  };

  const metadata = { name: only?.stem ?? folder.name, ...stated };

  const found = only ? [only] : discover(reading, folder, plugin, entry);
  const documents = found.flatMap((one) => {
    const read = attempt(diagnostics, () => readDocuments(tree, one, folder));
    if (!read) reading.broken.push(one.file.path);
    return read ?? [];
  });
  for (const { file, repairs } of documents) {
    for (const { key, line } of repairs) {
      diagnostics.push(
        diagnostic("header-repaired", `The value of ${key} was taken as typed. YAML would refuse or change it.`, {
          file: file.path,
          line,
        }),
      );
    }
  }

  const settings = only || plugin ? undefined : attempt([], () => readManifest(tree, folder.path, ["settings.json"]));
  if (settings?.data.hooks || settings?.data.permissions) {
    const hint = "Move the hooks into hooks/hooks.json, and a skill's limits into its header.";
    diagnostics.push(
      diagnostic("not-supported", "The hooks and permissions of a settings file are not compiled.", {
        file: settings.file,
        hint,
      }),
    );
  }
  const foreignNodes = plugin ? FOREIGN_PATHS.flatMap((path) => tree.find(child(folder.path, path)) ?? []) : [];
  const foreignFields = manifests
    .flatMap(({ data }) => Object.entries(data))
    .filter(([key]) => FOREIGN_FIELDS.includes(key));
  return {
    metadata,
    isNamed: stated.name !== undefined,
    config,
    folder,
    documents,
    hooks: only ? [] : readHooks(tree, folder.path, manifests, diagnostics),
    servers: only ? [] : readServers(tree, folder.path, manifests, diagnostics),
    licenses: only ? [] : readLicenses(tree, folder),
    foreign: {
      fields: Object.fromEntries(foreignFields),
      files: tree.ship(
        foreignNodes.flatMap((node) => tree.files(node)),
        folder.path,
      ),
    },
  };
}
