// Hook matchers and tool names, as the source format defines them.
import type { BridgeConfig, Json, ToolLimit } from "./types.ts";

export const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PostToolUseFailure", "PermissionRequest"];

export function matchesAll(matcher: string | undefined): boolean {
  return !matcher || matcher === "*" || matcher === ".*";
}

/** The names of a matcher that is a plain list. Any other is a regular expression. */
export function namesOfMatcher(matcher: string): string[] | undefined {
  return /^[\w|, -]+$/.test(matcher) ? matcher.split(/[|,]/).map((name) => name.trim()) : undefined;
}

export function matches(matcher: string | undefined, name: string): boolean {
  if (matcher === undefined || matchesAll(matcher)) return true;
  return namesOfMatcher(matcher)?.includes(name) ?? new RegExp(matcher).test(name);
}

/** The names of a server's tool: inside a plugin, and outside one. `spell` gives a server's name as the client writes it. */
export function serverToolNames(
  server: string,
  tool: string,
  config: BridgeConfig,
  spell: (name: string) => string,
): string[] {
  const own = Object.entries(config.servers).find(([name]) => spell(name) === server)?.[1];
  const others = (config.otherServers ?? []).filter((name) => {
    const [, plugin, id = ""] = /^plugin_([^_]+)_(.+)$/.exec(name) ?? [];
    // Where two packages have a server of one name, each gets its package's name in front.
    return spell(id) === server || spell(`${plugin}-${id}`) === server;
  });
  const servers = own ? [`plugin_${config.prefix ?? config.package}_${own}`, own] : [...others, server];
  // Claude Code writes any other character of a name as an underscore.
  return servers.map((name) => `mcp__${name}__${tool}`.replace(/[^\w-]/g, "_"));
}

type NamedKind = "agents" | "skills";

/** A subagent or a skill of the package has the package's name in front, as it would in a plugin. */
export function pluginName(id: unknown, config: BridgeConfig, kind: NamedKind = "agents"): unknown {
  const own = Object.entries(config[kind] ?? {}).find(([name]) => name === id)?.[1];
  return own ? `${config.prefix ?? config.package}:${own}` : id;
}

/** The reverse of `pluginName`. */
export function outputName(name: unknown, config: BridgeConfig, kind: NamedKind = "agents"): unknown {
  return Object.keys(config[kind] ?? {}).find((id) => pluginName(id, config, kind) === name) ?? name;
}

/** Applies one of those two to the input of a call that starts a subagent or loads a skill. */
export function withNames(input: Json, rename: typeof pluginName, config: BridgeConfig): Json {
  const { subagent_type, skill } = input;
  return {
    ...input,
    ...(subagent_type !== undefined && { subagent_type: rename(subagent_type, config, "agents") }),
    ...(skill !== undefined && { skill: rename(skill, config, "skills") }),
  };
}

/** Whether a limit lets a tool through. A server's name, or one that ends in `*`, covers all of its tools. */
export function permits({ allow, deny }: ToolLimit, names: string[]): boolean {
  const covers = (entry: string): boolean =>
    names.some((name) => name === entry || name.startsWith(entry.endsWith("*") ? entry.slice(0, -1) : `${entry}__`));
  return (allow?.some(covers) ?? true) && !deny.some(covers);
}
