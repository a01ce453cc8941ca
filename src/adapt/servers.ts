// MCP servers, and the names of their tools.

import type { PlainProgram } from "../bridge/types.ts";
import { VARIABLE } from "../bridge/variables.ts";
import { unique } from "../model/collections.ts";
import type { Package, Server } from "../model/package.ts";
import type { Draft } from "./draft.ts";

const KNOWN_KEYS = ["type", "command", "args", "env", "url", "headers", "description"];

/** Rewrites the server's part of each tool name that belongs to a server of the package. */
export function renameServerTools(
  text: string,
  { name: owner, servers }: Package,
  rename: (server: Server) => string,
): string {
  return text.replace(/mcp__([\w-]+?)(?=__|[^\w-]|$)/g, (whole, name: string) => {
    const server = servers.find((one) => name === one.name || name === `plugin_${owner}_${one.name}`);
    return server ? `mcp__${rename(server)}` : whole;
  });
}

/** The user's variables that some texts name. They are passed by name, and never looked up here. */
export function variablesIn(texts: string[]): string[] {
  return unique(texts.flatMap((text) => [...text.matchAll(VARIABLE)].map(([, name]) => name as string))).filter(
    (name) => !/^CLAUDE_(PLUGIN|PROJECT)_/.test(name),
  );
}

export function textsOf({ config: { command = "", args = [], env = {} } }: Server): string[] {
  return [command, ...args, ...Object.values(env)];
}

export function serverProgram({ config: { command = "", args = [], env } }: Server): PlainProgram {
  return { kind: "plain", isServer: true, command, args, env };
}

export function reportServerExtras(draft: Draft, { name, config, file }: Server): void {
  const lost = Object.keys(config).filter((key) => !KNOWN_KEYS.includes(key));
  if (lost.length > 0)
    draft.report("not-supported", `The ${lost.join(" and ")} of the server ${name} cannot be carried here.`, {
      file,
      hint: "Set it in the client's own config.",
    });
}
