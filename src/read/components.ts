// Hooks and MCP servers in the JSON shape that several formats share.
import { type MapText, mapHandler, mapServer } from "../body/commands.ts";
import type { SourceTree } from "../files/tree.ts";
import { fail } from "../model/diagnostic.ts";
import { parseWith } from "../model/forms.ts";
import type { Hook, HookHandler, Server } from "../model/package.ts";
import { hooksSchema, serversSchema } from "../model/schemas.ts";
import { isRecord, unique, valueAt } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { follow, type Manifest, readManifest, valuesOf } from "./manifests.ts";
import type { Reading } from "./reader.ts";

export function flattenHooks(
  events: Record<string, { matcher?: string; hooks: HookHandler[] }[]>,
  file: string,
  withPlaceholders: MapText,
): Hook[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) =>
      hooks.map((handler) => ({ event, matcher, handler: mapHandler(handler, withPlaceholders), file })),
    ),
  );
}

/** A table without its optional wrapper key. */
function unwrapped({ file, data }: Manifest, key: string): Manifest {
  const { $schema, description, ...bare } = data;
  // Some editors wrap their servers in "servers".
  const isServerNamedServers = valueAt(data, ["servers", "command"]) || valueAt(data, ["servers", "url"]);
  const wrapped = data[key] ?? (key === "mcpServers" && !isServerNamedServers ? data.servers : undefined);
  return { file, data: isRecord(wrapped) ? wrapped : bare };
}

export function tableAt(tree: SourceTree, path: string, key: string): Manifest[] {
  const manifest = readManifest(tree, path);
  return manifest ? [unwrapped(manifest, key)] : [];
}

/** Each table of one component: from its usual file, and from what the manifests name or hold under `key`. */
export function tablesOf(
  { tree, diagnostics }: Reading,
  folder: string,
  usual: string | undefined,
  key: string,
  manifests: Manifest[],
): Manifest[] {
  const paths = usual ? [child(folder, usual)] : [];
  const inline: Manifest[] = [];
  for (const manifest of manifests) {
    for (const value of valuesOf(manifest, key)) {
      if (isRecord(value)) inline.push(unwrapped({ file: manifest.file, data: value }, key));
      else paths.push(follow(tree, folder, String(value), manifest.file, diagnostics)?.path ?? "");
    }
  }
  return [...unique(paths).flatMap((path) => tableAt(tree, path, key)), ...inline];
}

export function hooksIn({ file, data }: Manifest, withPlaceholders: MapText): Hook[] {
  const parsed = parseWith(hooksSchema, data, ["hooks"]);
  return "value" in parsed
    ? flattenHooks(parsed.value, file, withPlaceholders)
    : fail("invalid-config", parsed.problem, { file });
}

export function serversIn({ file, data }: Manifest, withPlaceholders: MapText): Server[] {
  const parsed = parseWith(serversSchema, data);
  if (!("value" in parsed)) fail("invalid-config", parsed.problem, { file });
  return Object.entries(parsed.value).map(([name, config]) =>
    mapServer({ name, id: name, config, file }, withPlaceholders),
  );
}
