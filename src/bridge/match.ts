// Hook matchers and tool names, as the source format defines them.
import type { BridgeConfig, ToolLimit } from "./types.ts";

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
  const servers = own ? [`plugin_${config.package}_${own}`, own] : [server];
  // Claude Code writes any other character of a name as an underscore.
  return servers.map((name) => `mcp__${name}__${tool}`.replace(/[^\w-]/g, "_"));
}

/** A subagent of the package has the package's name in front, as it would in a plugin. */
export function agentName(id: unknown, config: BridgeConfig): unknown {
  const own = Object.entries(config.agents ?? {}).find(([name]) => name === id)?.[1];
  return own ? `${config.package}:${own}` : id;
}

/** The reverse of `agentName`. */
export function agentId(name: unknown, config: BridgeConfig): unknown {
  return Object.keys(config.agents ?? {}).find((id) => agentName(id, config) === name) ?? name;
}

/** Whether a limit lets a tool through. A server's name, or one that ends in `*`, covers all of its tools. */
export function permits({ allow, deny }: ToolLimit, names: string[]): boolean {
  const covers = (entry: string): boolean =>
    names.some((name) => name === entry || name.startsWith(entry.endsWith("*") ? entry.slice(0, -1) : `${entry}__`));
  return (allow?.some(covers) ?? true) && !deny.some(covers);
}
