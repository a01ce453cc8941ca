// Hooks and MCP servers in the JSON shape that several formats share.
import * as z from "zod/mini";
import { type MapText, mapHandler, mapServer } from "../body/commands.ts";
import { matchesAll } from "../bridge/match.ts";
import type { SourceTree } from "../files/tree.ts";
import { attemptOptional, fail, probe } from "../model/diagnostic.ts";
import { parseWith, text } from "../model/forms.ts";
import type { Hook, HookHandler, Server } from "../model/programs.ts";
import { hooksSchema, serversSchema } from "../model/schemas.ts";
import { defined, isRecord, listAt, otherKeys, unique, valueAt } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { follow, type Manifest, readManifest, valuesOf } from "./manifests.ts";
import type { Reading } from "./reader.ts";

export function flattenHooks(
  events: Record<string, { matcher?: string; hooks: HookHandler[] }[]>,
  file: string,
  withPlaceholders: MapText,
): Hook[] {
  return Object.entries(events).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks, ...rest }) =>
      hooks.map((handler) => ({
        event,
        matcher,
        handler: mapHandler(handler, withPlaceholders),
        file,
        ...(Object.keys(rest).length > 0 && { groupFields: rest }),
      })),
    ),
  );
}

/** The hooks or the servers of a file, without their optional wrapper key. */
export interface Table extends Manifest {
  /** The keys around them. */
  beside: Record<string, unknown>;
}

function unwrapped({ file, data }: Manifest, key: string): Table {
  // Some editors wrap their servers in "servers".
  const isServerNamedServers = valueAt(data, ["servers", "command"]) || valueAt(data, ["servers", "url"]);
  const wrapped = data[key] ?? (key === "mcpServers" && !isServerNamedServers ? data.servers : undefined);
  const { $schema, description, ...bare } = data;
  return isRecord(wrapped)
    ? { file, data: wrapped, beside: otherKeys(data, [key, "$schema"]) }
    : { file, data: bare, beside: defined({ description }) };
}

export function tableAt(tree: SourceTree, path: string, key: string): Table[] {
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
): Table[] {
  const paths = usual ? [child(folder, usual)] : [];
  const inline: Table[] = [];
  for (const manifest of manifests) {
    for (const value of valuesOf(manifest, key)) {
      if (isRecord(value)) inline.push(unwrapped({ file: manifest.file, data: value }, key));
      else paths.push(follow(tree, folder, String(value), manifest.file, diagnostics)?.path ?? "");
    }
  }
  return [...unique(paths).flatMap((path) => tableAt(tree, path, key)), ...inline];
}

export function hooksIn({ file, data }: Manifest, withPlaceholders: MapText): Hook[] {
  return flattenHooks(requireForm(hooksSchema, data, file, "hooks"), file, withPlaceholders);
}

/** Whether hooks, in any shape, may be meant to refuse calls. Such hooks are never left out for being malformed. */
export function mayGuard(hooks: unknown): boolean {
  return /(pre|before).?tool|permission.?request|"onFailure"/i.test(JSON.stringify(hooks));
}

/** Reads each hook of a table by itself, so that a malformed one does not stop the rest. A malformed guard does. */
export function eachHook({ diagnostics }: Reading, { file, data }: Manifest, withPlaceholders: MapText): Hook[] {
  return Object.entries(data).flatMap(([event, groups]) => {
    const read = (some: unknown): Hook[] => hooksIn({ file, data: { [event]: some } }, withPlaceholders);
    if (mayGuard([event, groups])) return read(groups);
    const wellFormed = (group: unknown): Hook[] =>
      listAt(group, "hooks").flatMap((hook) => probe(() => read([{ ...(group as object), hooks: [hook] }])) ?? []);
    return (
      attemptOptional(diagnostics, "What is malformed is left out.", () => read(groups)) ??
      listAt(data, event).flatMap(wellFormed)
    );
  });
}

export function serversIn({ file, data }: Manifest, withPlaceholders: MapText): Server[] {
  return Object.entries(requireForm(serversSchema, data, file)).map(([name, config]) =>
    mapServer({ name, id: name, config, file }, withPlaceholders),
  );
}

/** Reads each server of a table by itself, so that a malformed one does not stop the rest. */
export function eachServer(
  { diagnostics }: Reading,
  { file, data }: Manifest,
  read: (name: string, table: Record<string, unknown>) => Server | undefined,
): Server[] {
  return Object.entries(data).flatMap(
    ([name, table]) =>
      attemptOptional(diagnostics, `The server ${name} is left out.`, () =>
        isRecord(table) ? read(name, table) : fail("invalid-config", `${name}: expected an object.`, { file }),
      ) ?? [],
  );
}

/** A value of a manifest, or an error that names its key. */
export function requireForm<T>(schema: z.ZodMiniType<T>, value: unknown, file: string, ...at: string[]): T {
  const parsed = parseWith(schema, value, at);
  return "value" in parsed ? parsed.value : fail("invalid-config", parsed.problem, { file });
}

/**
 * A matcher in the model's terms that covers all that a client's own matcher does. `ownNames` has that client's names for
 * each tool of the model. The translator applies the client's matcher again, so this one may cover more.
 */
export function coveringMatcher(
  matcher: string | undefined,
  ownNames: Record<string, string[]>,
  isMatch: (name: string) => boolean,
): string | undefined {
  if (matchesAll(matcher)) return undefined;
  const tools = Object.keys(ownNames).filter((tool) => ownNames[tool]?.some(isMatch));
  const known = Object.values(ownNames).flat();
  const isPlainList = matcher
    ?.replace(/[()^$]/g, "")
    .split("|")
    .every((name) => known.includes(name));
  return isPlainList ? tools.join("|") : `^(${[...tools, "mcp__.*"].join("|")})$`;
}

export const stringTable = z.optional(z.record(z.string(), text));

/** The keys of a server that every format has. */
export const SERVER_BASICS = {
  type: z.optional(z.string()),
  command: z.optional(z.string()),
  args: z.optional(z.array(text)),
  env: stringTable,
  cwd: z.optional(z.string()),
  url: z.optional(z.string()),
  headers: stringTable,
};
