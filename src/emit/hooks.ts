// Hooks for a client that runs them through the bridge.
import { matches, matchesAll, namesOfMatcher, TOOL_EVENTS } from "../bridge/match.ts";
import type { HookProgram } from "../bridge/types.ts";
import type { Hook } from "../model/programs.ts";
import { parseTool } from "../model/tools.ts";
import { groupBy } from "../util/collections.ts";
import type { Draft } from "./draft.ts";

export interface HookTables {
  /** The client's name for each of the source's events. */
  events: Record<string, string>;
  /** The source's names for each tool of the client. */
  tools: Record<string, string[]>;
  /** A pattern for the client's names of servers' tools. */
  serverTools: string;
}

export interface BridgedHook {
  /** In the client's terms. Its matcher only saves starts of the bridge, which has the last word. */
  event: string;
  matcher?: string;
  program: HookProgram;
  source: Hook;
}

/** One group of a hooks file, which all three clients nest alike. */
export interface HookGroup {
  /** The file that it comes from. While that has errors, the hook stays. */
  owner: string;
  event: string;
  group: { matcher?: string; hooks: Record<string, unknown>[] };
}

/** The folder of a package that holds the scripts and texts of the hooks that skillc adds. */
export const HOOKS_FOLDER = "skillc-hooks";

/** The protocol's default timeouts, in seconds. */
const DEFAULT_TIMEOUT = 600;
const SESSION_END_TIMEOUT = 1.5;
/** The bridge times the script itself, so the client has to wait this many seconds longer. */
const BRIDGE_MARGIN = 10;

export function clientTimeout({ timeout }: HookProgram): number {
  return Math.ceil(timeout) + BRIDGE_MARGIN;
}

/** The hook as the bridge runs it. Undefined for a type that needs the client's model, or its connection to a server. */
export function hookProgram({
  event,
  matcher,
  handler,
  agent,
  env,
  needs,
  seesFailures,
}: Hook): HookProgram | undefined {
  const { type, command = "", args, shell, url = "", headers, allowedEnvVars } = handler;
  if (type !== "command" && type !== "http") return undefined;
  return {
    kind: "hook",
    event,
    matcher,
    condition: handler.if,
    ...(type === "http" ? { url, headers, allowedEnvVars } : { command, args, shell }),
    timeout: handler.timeout ?? (event === "SessionEnd" ? SESSION_END_TIMEOUT : DEFAULT_TIMEOUT),
    blocksOnFailure: handler.onFailure === "block" || undefined,
    isAsync: handler.async || handler.asyncRewake || undefined,
    agent,
    env,
    needs,
    seesFailures,
  };
}

/** Says whether a hook is for a tool, by its matcher and the tool of its `if`. Undefined if it is for every tool. */
export function toolFilterOf({ event, matcher, handler }: Hook): ((name: string) => boolean) | undefined {
  const only = handler.if && parseTool(handler.if).name;
  if (!TOOL_EVENTS.includes(event) || (matchesAll(matcher) && !only)) return undefined;
  return (name) => matches(matcher, name) && (!only || only === name);
}

/** The hook for this client, or the reason why it can never fire there. */
export function bridgedHook(source: Hook, { events, tools, serverTools }: HookTables): BridgedHook | string {
  const { event, matcher = "", handler } = source;
  if (!Object.hasOwn(events, event)) return `There is no event like ${event}`;
  const program = hookProgram(source);
  if (!program) return `A hook of the type "${handler.type}" cannot run`;
  const bridged = { event: events[event] as string, program, source };
  const isFor = toolFilterOf(source);
  if (!isFor) return bridged;
  const own = Object.keys(tools).filter((tool) => tools[tool]?.some(isFor));
  const named = handler.if ? parseTool(handler.if).name : matcher;
  const patterns = [...own, ...(named.includes("mcp") || !namesOfMatcher(named) ? [serverTools] : [])];
  return patterns.length > 0 ? { ...bridged, matcher: `^(${patterns.join("|")})$` } : `There is no tool like ${named}`;
}

/** The `hooks` object of a file that is wholly ours. */
export function hooksObject(groups: HookGroup[]): Record<string, unknown> {
  return Object.fromEntries(
    [...groupBy(groups, ({ event }) => event)].map(([event, same]) => [event, same.map(({ group }) => group)]),
  );
}

/** The same as entries of a file that we share. */
export function addHookEntries(draft: Draft, path: string, groups: HookGroup[]): void {
  for (const { event, group, owner } of groups)
    draft.plan.entries.push({ kind: "item", path, at: ["hooks", event], value: group, owner });
}
