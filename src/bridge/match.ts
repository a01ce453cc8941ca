// Hook matchers and tool names, as the source format defines them.
import type { BridgeConfig, Call, ToolLimit } from "./types.ts";

export const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PermissionRequest"];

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

/** A hook's `if`, such as `Bash(git commit *)`. Where in doubt the hook runs. */
export function meets(condition: string | undefined, { names, input }: Call): boolean {
  const [, tool = "", scope = ""] = /^([\w-]+)(?:\((.*)\))?$/.exec(condition ?? "") ?? [];
  if (!tool) return true;
  const subject = String(input.command ?? input.file_path ?? scope);
  return (
    names.includes(tool) &&
    scope
      .replace(/^\.?\/+|[: ]\*$/g, "")
      .split(/\*+\/?/)
      .every((part) => subject.includes(part))
  );
}

/** Both names of a server's tool: inside a plugin, and outside one. `spell` gives a server's name as the client writes it. */
export function serverCall(
  server: string,
  tool: string,
  input: Call["input"],
  config: BridgeConfig,
  spell: (name: string) => string,
): Call {
  const own = Object.entries(config.servers).find(([name]) => spell(name) === server)?.[1];
  const names = own ? [`plugin_${config.package}_${own}`, own] : [server, server.replaceAll("_", "-")];
  return { names: names.map((name) => `mcp__${name}__${tool}`), input };
}

/** Whether a limit lets a tool through. A server's name, or one that ends in `*`, covers all of its tools. */
export function permits({ allow, deny }: ToolLimit, names: string[]): boolean {
  const covers = (entry: string): boolean =>
    names.some((name) => name === entry || name.startsWith(entry.endsWith("*") ? entry.slice(0, -1) : `${entry}__`));
  return (allow?.some(covers) ?? true) && !deny.some(covers);
}
