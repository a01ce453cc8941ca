// MCP servers, and the names of their tools.

import { pluginServersIn } from "../bridge/protocol-words.ts";
import type { PlainProgram } from "../bridge/types.ts";
import { FOLDER_VARIABLES, VARIABLE } from "../bridge/variables.ts";
import type { Package } from "../model/package.ts";
import type { Server } from "../model/programs.ts";
import { unique } from "../util/collections.ts";
import { prefixOf, serverNamed } from "../util/item-names.ts";
import { allHooks } from "../util/variants.ts";
import type { Draft } from "./draft.ts";

const KNOWN_KEYS = ["type", "command", "args", "env", "url", "headers", "description"];

/** Rewrites the server's part of each tool name that belongs to a server of the package, or of another in this output. */
export function renameServerTools(
  text: string,
  own: Package,
  all: Package[],
  rename: (server: Server, owner: Package) => string,
): string {
  return text.replace(/mcp__([\w-]+?)(?=__|[^\w-]|$)/g, (whole, name: string) => {
    const found = serverNamed(name, own.name, [own, ...all]);
    return found ? `mcp__${rename(...found)}` : whole;
  });
}

/** A plugin's tool under the name that it has where skillc installed that plugin, such as from another source. */
export function withoutPluginName(tool: string): string {
  return tool.replace(/^mcp__plugin_[^_]+_(?!\*)/, "mcp__");
}

/** The servers of other plugins that a package's guards and tool lists may mean, in the form `plugin_<plugin>_<server>`. */
export function otherServersOf(own: Package, all: Package[]): string[] {
  const inOutput = all.flatMap((pkg) =>
    pkg.name === own.name ? [] : pkg.servers.map((server) => `plugin_${prefixOf(pkg)}_${server.name}`),
  );
  const texts = [
    ...allHooks(own).flatMap(({ matcher, handler, mentions }) => [
      matcher,
      handler.if,
      ...(mentions?.pluginServers ?? []).map((name) => `mcp__${name}`),
    ]),
    ...own.agents.flatMap(({ tools = [], disallowedTools = [] }) => [...tools, ...disallowedTools]),
  ];
  return unique([...inOutput, ...pluginServersIn(texts.join(" "))]).filter(
    (name) => !name.startsWith(`plugin_${prefixOf(own)}_`),
  );
}

/** The user's variables that some texts name. They are passed by name, and never looked up here. */
function variablesIn(texts: string[]): string[] {
  return unique(texts.flatMap((text) => [...text.matchAll(VARIABLE)].map(([, name]) => name as string))).filter(
    (name) => !Object.values<string>(FOLDER_VARIABLES).includes(name),
  );
}

export function textsOf({ config: { command = "", args = [], env = {} } }: Server): string[] {
  return [command, ...args, ...Object.values(env)];
}

/** Whether no client's own settings can say how this server starts. */
export function needsBridge(server: Server): boolean {
  const holdsText = server.isLiteral && textsOf(server).some((text) => variablesIn([text]).length > 0);
  return server.cwd !== undefined || holdsText === true;
}

/** The user's variables that a local server has to be given. */
export function variablesOf(server: Server): string[] {
  return unique([
    ...(server.isLiteral ? [] : variablesIn([...textsOf(server), server.cwd ?? ""])),
    ...(server.variables ?? []),
  ]);
}

export function serverProgram({ config: { command = "", args = [], env }, cwd, isLiteral }: Server): PlainProgram {
  return { kind: "plain", isServer: !isLiteral, command, args, env, cwd };
}

/** `config` has the keys of the default format. Its own client takes them all. */
export function reportServerExtras(draft: Draft, server: Server, takesAllKeys = false): void {
  const { name, config, file, native } = server;
  const lost = [
    ...(takesAllKeys ? [] : Object.keys(config).filter((key) => !KNOWN_KEYS.includes(key))),
    ...(draft.ownFields(server) ? [] : (native?.uncarried ?? [])),
  ];
  if (lost.length > 0)
    draft.report("not-supported", `These settings of the server ${name} cannot be carried here: ${lost.join(", ")}.`, {
      file,
      hint: "Set it in the client's own config.",
    });
}
