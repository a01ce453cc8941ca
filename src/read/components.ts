// A plugin's hooks and MCP servers, from their usual files and from its manifest.

import type { SourceTree } from "../files/tree.ts";
import { type Diagnostic, fail } from "../model/diagnostic.ts";
import { parseWith } from "../model/forms.ts";
import type { Hook, HookHandler, Server } from "../model/package.ts";
import { hooksSchema, serversSchema } from "../model/schemas.ts";
import { isRecord, uniqueBy, valueAt } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { follow, type Manifest, readManifest, valuesOf } from "./manifests.ts";

export function flattenHooks(
  events: Record<string, { matcher?: string; hooks: HookHandler[] }[]>,
  file: string,
): Hook[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) => hooks.map((handler) => ({ event, matcher, handler, file }))),
  );
}

/** Each table of one component, without its optional wrapper key. */
function tablesOf(
  tree: SourceTree,
  folder: string,
  usual: string,
  key: string,
  manifests: Manifest[],
  diagnostics: Diagnostic[],
): Manifest[] {
  const paths = [child(folder, usual)];
  const inline: Manifest[] = [];
  for (const manifest of manifests) {
    for (const value of valuesOf(manifest, key)) {
      if (isRecord(value)) inline.push({ file: manifest.file, data: value });
      else paths.push(follow(tree, folder, String(value), manifest.file, diagnostics)?.path ?? "");
    }
  }
  const files = uniqueBy(paths, String).flatMap((path) => readManifest(tree, "", [path]) ?? []);
  return [...files, ...inline].map(({ file, data }) => {
    const { $schema, description, ...unwrapped } = data;
    // Some editors wrap their servers in "servers".
    const wrapped =
      data[key] ??
      (key === "mcpServers" && !valueAt(data, ["servers", "command"]) && !valueAt(data, ["servers", "url"])
        ? data.servers
        : undefined);
    return { file, data: isRecord(wrapped) ? wrapped : unwrapped };
  });
}

export function readHooks(tree: SourceTree, folder: string, manifests: Manifest[], diagnostics: Diagnostic[]): Hook[] {
  return tablesOf(tree, folder, "hooks/hooks.json", "hooks", manifests, diagnostics).flatMap(({ file, data }) => {
    const parsed = parseWith(hooksSchema, data, ["hooks"]);
    return "value" in parsed ? flattenHooks(parsed.value, file) : fail("invalid-config", parsed.problem, { file });
  });
}

export function readServers(
  tree: SourceTree,
  folder: string,
  manifests: Manifest[],
  diagnostics: Diagnostic[],
): Server[] {
  const servers = tablesOf(tree, folder, ".mcp.json", "mcpServers", manifests, diagnostics).flatMap(
    ({ file, data }) => {
      const parsed = parseWith(serversSchema, data);
      if (!("value" in parsed)) fail("invalid-config", parsed.problem, { file });
      return Object.entries(parsed.value).map(([name, config]) => ({ name, id: name, config, file }));
    },
  );
  return uniqueBy(servers, (server) => server.name);
}
