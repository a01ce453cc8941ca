// A plugin's hooks and MCP servers, from its usual files, its manifest and its marketplace entry.
import { attemptOptional, diagnostic } from "../../src/model/diagnostic.ts";
import type { Hook, Server } from "../../src/model/programs.ts";
import { eachHook, eachServer, serversIn, type Table, tablesOf } from "../../src/read/components.ts";
import { type Manifest, valuesOf } from "../../src/read/manifests.ts";
import type { Reading, ReadRequest } from "../../src/read/reader.ts";
import { defined, unique } from "../../src/util/collections.ts";
import { HOOKS_FILE } from "./plugin-paths.ts";
import { withPlaceholders } from "./source-syntax.ts";

/** A packed server. Only Claude Code opens one, so it stays a key of the manifest. */
export function isServerBundle(value: unknown): boolean {
  return typeof value === "string" && /\.(mcpb|dxt)$/.test(value);
}

function reportIgnored({ diagnostics }: Reading, entry: Manifest, what: string, hint: string): void {
  const message = `In the entry "${String(entry.data.name)}", Claude Code ignores ${what}. So no client gets that.`;
  diagnostics.push(diagnostic("entry-skipped", message, { file: entry.file, severity: "warning", hint }));
}

/** A file may have `modules` and no hooks, so that key is no event. */
function withModulesBeside({ file, data: { modules, ...data }, beside }: Table): Table {
  return { file, data, beside: { ...defined({ modules }), ...beside } };
}

/** The hooks, and the tables that they come from. */
export function readHooks(reading: Reading, { folder, manifest, entry }: ReadRequest): [Hook[], Table[]] {
  const read = (tables: Table[]): Hook[] => tables.flatMap((table) => eachHook(reading, table, withPlaceholders));
  const tables = tablesOf(reading, folder.path, HOOKS_FILE, "hooks", manifest ? [manifest] : []).map(withModulesBeside);
  const own = read(tables);
  if (!entry?.data.hooks) return [own, tables];

  const ofEntry = tablesOf(reading, folder.path, undefined, "hooks", [entry]);
  for (const { file } of ofEntry.filter((table) => ![entry, ...tables].some((other) => other.file === table.file)))
    reportIgnored(reading, entry, `the hooks of ${file}`, "Name that file in the plugin's own manifest.");
  // An entry's hooks take the place of the plugin's own: of all, or beside a manifest, of those of the same event.
  const inline = read(ofEntry.filter(({ file }) => file === entry.file));
  const isReplaced = (hook: Hook): boolean => inline.some(({ event }) => !manifest || event === hook.event);
  for (const event of unique(own.filter(isReplaced).map((hook) => hook.event)))
    reportIgnored(reading, entry, `the plugin's own ${event} hooks`, "Keep the hooks in one place.");
  return [[...own.filter((hook) => !isReplaced(hook)), ...inline], tables];
}

function serversOfTable(reading: Reading, table: Manifest): Server[] {
  return eachServer(
    reading,
    table,
    (name, server) => serversIn({ file: table.file, data: { [name]: server } }, withPlaceholders)[0],
  );
}

/** Of two servers with one name, the first counts. So the manifest's come before those of .mcp.json. */
export function readServers(reading: Reading, { folder, manifest, entry }: ReadRequest): Server[] {
  if (manifest && entry?.data.mcpServers)
    reportIgnored(reading, entry, "mcpServers, as the plugin has a manifest", "Move them into that manifest.");
  const listing = manifest ?? entry;
  const file = listing?.file ?? "";
  const read = (usual: string | undefined, listed: Manifest[]): Table[] =>
    attemptOptional(reading.diagnostics, "Its servers are left out.", () =>
      tablesOf(reading, folder.path, usual, "mcpServers", listed),
    ) ?? [];
  const listed = valuesOf(listing, "mcpServers")
    .filter((value) => !isServerBundle(value))
    .flatMap((mcpServers) => read(undefined, [{ file, data: { mcpServers } }]));
  const usual = read(".mcp.json", []).filter((table) => !listed.some((other) => other.file === table.file));
  return [...listed, ...usual].flatMap((table) => serversOfTable(reading, table));
}
