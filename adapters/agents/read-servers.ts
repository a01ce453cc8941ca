// An Agent Plugin's mcp.json, to the specification at agent-plugins.org.
import { posix } from "node:path";
import * as z from "zod/mini";
import { DATA_DIR, mapServer, PACKAGE_DIR } from "../../src/body/commands.ts";
import { attemptOptional, fail } from "../../src/model/diagnostic.ts";
import type { Server } from "../../src/model/programs.ts";
import { eachServer, requireForm } from "../../src/read/components.ts";
import { readManifest } from "../../src/read/manifests.ts";
import type { Reading } from "../../src/read/reader.ts";
import { defined } from "../../src/util/collections.ts";

export const SCHEMAS = "https://agent-plugins.org/schemas/1.0.0";

const strings = z.optional(z.record(z.string(), z.string()));
const fileSchema = z.lazy(() =>
  z.strictObject({
    $schema: z.literal(`${SCHEMAS}/mcp.schema.json`),
    mcpServers: z.record(z.string(), z.unknown()),
  }),
);
const localSchema = z.lazy(() =>
  z.strictObject({
    type: z.literal("stdio"),
    command: z.string().check(z.minLength(1)),
    args: z.optional(z.array(z.string())),
    env: strings,
    cwd: z.optional(z.string()),
  }),
);
const remoteSchema = z.lazy(() =>
  z.strictObject({ type: z.enum(["streamable-http", "sse"]), url: z.string(), headers: strings }),
);

type Refuse = (problem: string) => never;
type Settings = Pick<Server, "config" | "cwd" | "isLiteral">;

function withPlaceholders(text: string): string {
  return text.replaceAll("${PLUGIN_ROOT}", PACKAGE_DIR).replaceAll("${PLUGIN_DATA}", DATA_DIR);
}

/** A path below the plugin's folder or its data folder. Undefined for any other. */
function contained(path: string): string | undefined {
  const [, root, rest = ""] = /^(\.|\$\{PLUGIN_(?:ROOT|DATA)\})(?:\/(.*))?$/s.exec(path) ?? [];
  const inside = posix.normalize(rest.replaceAll("\\", "/") || ".");
  if (!root || path === "." || /^(\.\.(\/|$)|\/)/.test(inside)) return undefined;
  return posix.join(root === "." ? PACKAGE_DIR : withPlaceholders(root), inside).replace(/\/$/, "");
}

function local({ command, args, env = {}, cwd = "./" }: z.output<typeof localSchema>, refuse: Refuse): Settings {
  if ("PLUGIN_ROOT" in env || "PLUGIN_DATA" in env) refuse("env: PLUGIN_ROOT and PLUGIN_DATA are set by the client");
  const program = command.startsWith("./") ? contained(command) : /[/\\]/.test(command) ? undefined : command;
  return {
    config: defined({
      command: program ?? refuse("command: expected a program's name, or a path in the plugin that starts with ./"),
      args,
      env: { ...env, PLUGIN_ROOT: PACKAGE_DIR, PLUGIN_DATA: DATA_DIR },
    }),
    cwd: contained(cwd) ?? refuse("cwd: expected a path in the plugin or in its data folder"),
    isLiteral: true,
  };
}

function remote({ type, url, headers }: z.output<typeof remoteSchema>, refuse: Refuse): Settings {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  const isLoopback = /^(localhost|127(\.\d+){3}|\[::1\])$/.test(address?.hostname ?? "");
  if (address?.protocol !== "https:" && !(address?.protocol === "http:" && isLoopback))
    refuse("url: expected https, or http on this machine");
  if (address?.username || address?.password || url.includes("#"))
    refuse("url: a user's name or a fragment is not allowed");
  const names = Object.keys(headers ?? {}).map((name) => name.toLowerCase());
  if (new Set(names).size < names.length) refuse("headers: one name stands twice");
  if (/\$[{\w]/.test(JSON.stringify([url, headers])))
    refuse("the specification takes its `$` for text, and clients would fill in a variable of the user's");
  return { config: defined({ type, url, headers }) };
}

/** A fault in the file turns off the servers, and one in an entry only that server. */
export function readServers(reading: Reading, file: string): Server[] | undefined {
  const data = attemptOptional(reading.diagnostics, "The plugin's servers are left out.", () => {
    const manifest = readManifest(reading.tree, file);
    return manifest && requireForm(fileSchema, manifest.data, file).mcpServers;
  });
  if (!data) return undefined;
  return eachServer(reading, { file, data }, (name, given) => {
    const refuse: Refuse = (problem) => fail("invalid-config", `${name}: ${problem}.`, { file });
    const settings =
      given.type === "stdio"
        ? local(requireForm(localSchema, given, file, name), refuse)
        : remote(requireForm(remoteSchema, given, file, name), refuse);
    return mapServer({ name, id: name, file, ...settings }, withPlaceholders);
  });
}
