// What a plugin has beyond the model: the keys and files that only Claude Code understands, and the rest of its folder.
import { posix } from "node:path";
import type { Node } from "../../src/files/tree.ts";
import { METADATA } from "../../src/model/schemas.ts";
import type { Table } from "../../src/read/components.ts";
import { follow, type Manifest, valuesOf } from "../../src/read/manifests.ts";
import { readOtherFiles } from "../../src/read/other-files.ts";
import type { Components, Found, Reading, ReadRequest } from "../../src/read/reader.ts";
import { defined, isRecord, otherKeys, unique, uniqueBy } from "../../src/util/collections.ts";
import { below, child, isWithin, parentOf } from "../../src/util/paths.ts";
import { HOOKS_FILE, isPlugin, MARKETPLACE } from "./plugin-paths.ts";
import { isServerBundle } from "./read-programs.ts";

type Fields = Record<string, unknown>;

/** The model has these. */
const COMPILED_KEYS = ["$schema", ...Object.keys(METADATA), "skills", "commands", "agents", "hooks", "mcpServers"];
/** These say where an entry's plugin comes from, and the output has it elsewhere. */
const SOURCE_KEYS = ["source", "strict", "headers", "headersHelper"];
/** These work in an entry as in a manifest. They move to the manifest, as not every output has a marketplace. */
const PLUGIN_KEYS = ["lspServers", "userConfig", "channels", "outputStyles", "dependencies", "defaultEnabled"];
/** Keys that change nothing but how the plugin is shown. */
const LISTING_KEYS = ["displayName", "category", "tags", "icon"];

/** What Claude Code loads by its place. Authors use the last two names for other things too, so the content decides. */
const OWN_PATHS: [path: string, holds?: RegExp][] = [
  ["bin"],
  [".lsp.json"],
  ["output-styles"],
  ["monitors"],
  ["settings.json"],
  ["workflows", /\.[cm]?js$/],
  ["themes", /\.json$/],
];
/**
 * From the plugin's folder: the places of compiled files and of files that start programs, and the manifests of this
 * and of other clients. Letter case does not count, as it does not on every disk.
 */
const RESERVED_PLACES = [
  /(skills\/([^/]+\/)?)?SKILL\.md|(commands|agents)\/.*\.md|hooks\/hooks\.json|\.mcp\.json/,
  // Claude Code does not load this file from a plugin, and its strict validation refuses one.
  /CLAUDE(\.local)?\.md/,
  /bin|monitors|\.lsp\.json|settings\.json/,
  /\.claude-plugin\/(plugin|marketplace)\.json|\.(?!claude-)[a-z]+-plugin/,
];
const RESERVED_PLACE = new RegExp(`^(${RESERVED_PLACES.map(({ source }) => source).join("|")})$`, "i");

function onlyKeys(table: Fields, keys: string[]): Fields {
  return Object.fromEntries(Object.entries(table).filter(([key]) => keys.includes(key)));
}

/** The keys for the output's manifest. Those of the entry outrank the manifest's. */
function manifestFields({ tree }: Reading, request: ReadRequest): Fields {
  const { folder, manifest, entry } = request;
  const data = manifest?.data ?? {};
  // A bare plugin.json may be another program's, so its unknown keys stay behind.
  const own = manifest?.file.includes(".claude-plugin/") ? otherKeys(data, COMPILED_KEYS) : onlyKeys(data, PLUGIN_KEYS);
  const bundles = valuesOf(manifest ?? entry, "mcpServers").filter(isServerBundle);
  // An entry's styles add to the plugin's, while a manifest's replace the usual folder.
  const usualStyles = tree.find(child(folder.path, "output-styles")) ? ["./output-styles"] : [];
  const styles = entry?.data.outputStyles && unique([own.outputStyles ?? usualStyles, entry.data.outputStyles].flat());
  return {
    ...own,
    ...onlyKeys(entry?.data ?? {}, [...PLUGIN_KEYS, "displayName"]),
    ...defined({ outputStyles: styles, mcpServers: bundles.length > 0 ? bundles : undefined }),
  };
}

/** The keys around the hooks. The output has one hooks file, and a module's path starts at that. */
function hookFileFields(home: Node, tables: Table[]): Fields {
  const fromOutput = (path: unknown, { file }: Table): unknown => {
    const [from, to] = [parentOf(child(home.path, HOOKS_FILE)), parentOf(file)];
    return typeof path === "string" && from !== to ? posix.relative(`/${from}`, posix.join("/", to, path)) : path;
  };
  const modules = tables.flatMap((table) => [table.beside.modules ?? []].flat().map((path) => fromOutput(path, table)));
  return Object.assign({}, ...tables.map(({ beside }) => beside), modules.length > 0 && { modules });
}

function marketplaceFields({ data }: Manifest): Fields {
  const metadata = isRecord(data.metadata) ? otherKeys(data.metadata, [...COMPILED_KEYS, "pluginRoot"]) : {};
  return {
    ...otherKeys(data, [...COMPILED_KEYS, "owner", "plugins", "metadata"]),
    ...(Object.keys(metadata).length > 0 && { metadata }),
  };
}

/** Each text in a value that is a path from the plugin's folder. */
function pathsIn(value: unknown): string[] {
  if (typeof value === "string") return value.startsWith("./") ? [value] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(pathsIn) : [];
}

/** The files of the components that only Claude Code has: at their usual places, and where `fields` point. */
function ownFiles({ tree }: Reading, home: Node, fields: Fields): Node[] {
  const usual = OWN_PATHS.flatMap(([path, holds]) => {
    const node = tree.find(child(home.path, path));
    const files = node ? tree.filesIn(node) : [];
    return !holds || files.some(({ name }) => holds.test(name)) ? files : [];
  });
  const named = pathsIn(fields)
    .flatMap((path) => follow(tree, home.path, path, "", []) ?? [])
    .filter((node) => node !== home && isWithin(home.path, node.path))
    .flatMap((node) => tree.filesIn(node));
  return uniqueBy([...usual, ...named], ({ path }) => path);
}

export function readNative(
  reading: Reading,
  request: ReadRequest,
  found: Found[],
  hookTables: Table[],
): Components["native"] {
  const { tree } = reading;
  const { folder: home, manifest, entry, marketplace } = request;
  const all = manifestFields(reading, request);
  const [fields, listed] = [otherKeys(all, LISTING_KEYS), onlyKeys(all, LISTING_KEYS)];
  const { description, ...hookFields } = hookFileFields(home, hookTables);
  const shop =
    entry && marketplace?.file === MARKETPLACE
      ? {
          fields: marketplaceFields(marketplace),
          // A marketplace needs `defaultEnabled` before it has fetched the plugin.
          entry: {
            ...otherKeys(entry.data, [...COMPILED_KEYS, ...SOURCE_KEYS, ...PLUGIN_KEYS]),
            ...onlyKeys(entry.data, ["defaultEnabled"]),
          },
        }
      : undefined;
  // In a plain folder, files of these names may be anybody's.
  const hasOwnFolder = manifest !== undefined || isPlugin(request);
  const files = hasOwnFolder ? ownFiles(reading, home, { ...fields, entry: shop?.entry }) : [];
  const readFrom = hookTables.filter(({ beside }) => Object.keys(beside).length > 0).map(({ file }) => file);
  const ownPaths = new Set(files.map(({ path }) => path));
  const isLoaded = (node: Node): boolean => {
    const path = below(home.path, node.path);
    return (
      RESERVED_PLACE.test(path) ||
      ownPaths.has(node.path) ||
      node.path === manifest?.file ||
      (parentOf(path) === "skills" && tree.find(child(node.path, "SKILL.md")) !== undefined)
    );
  };
  return {
    fields,
    files: tree.ship(files, home.path),
    hookFields,
    listing: { fields: listed, files: [], hookFields: defined({ description }) },
    marketplace: shop,
    noted: Object.keys({ ...listed, ...shop?.entry, ...shop?.fields }).filter((key) => !(key in fields)),
    otherFiles: hasOwnFolder ? readOtherFiles(reading, request, found, isLoaded) : [],
    readFrom,
  };
}
