// Hooks for a client that runs them through the bridge.
import { matches, matchesAll, namesOfMatcher, TOOL_EVENTS } from "../bridge/match.ts";
import type { HookProgram } from "../bridge/types.ts";
import { groupBy } from "../model/collections.ts";
import type { Hook } from "../model/package.ts";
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
  /** The file that it comes from. While that has errors, the hook stays. */
  owner: string;
}

/** One group of a hooks file, which all three clients nest alike. */
export interface HookGroup {
  owner: string;
  event: string;
  group: { matcher?: string; hooks: Record<string, unknown>[] };
}

const DEFAULT_TIMEOUT = 600;
/** Tools that a matcher may name out of caution, and that no client in use has. */
const RETIRED = ["MultiEdit", "NotebookEdit", "NotebookRead"];

/** The hook for this client, or the reason why it can never fire there. */
export function bridgedHook(
  { event, matcher, handler, file }: Hook,
  { events, tools, serverTools }: HookTables,
): BridgedHook | string {
  const { type, command, args, timeout = event === "SessionEnd" ? 1 : DEFAULT_TIMEOUT } = handler;
  if (!Object.hasOwn(events, event)) return `There is no event like ${event}`;
  if (type !== "command" || !command) return `A hook of the type "${type}" cannot run`;
  const program: HookProgram = {
    kind: "hook",
    event,
    matcher,
    condition: handler.if as string | undefined,
    command,
    args,
    timeout,
  };
  const bridged = { event: events[event] as string, program, owner: file };
  if (!matcher || !TOOL_EVENTS.includes(event) || matchesAll(matcher)) return bridged;
  const own = Object.keys(tools).filter((tool) => tools[tool]?.some((name) => matches(matcher, name)));
  const patterns = [...own, ...(matcher.includes("mcp") || !namesOfMatcher(matcher) ? [serverTools] : [])];
  return patterns.length > 0
    ? { ...bridged, matcher: `^(${patterns.join("|")})$` }
    : `There is no tool like ${matcher}`;
}

export function bridgeHooks(draft: Draft, hooks: Hook[], tables: HookTables): BridgedHook[] {
  const known = Object.values(tables.tools).flat();
  return hooks.flatMap((hook) => {
    const { event, matcher = "", handler, file } = hook;
    const bridged = bridgedHook(hook, tables);
    const details = { file, hint: "If it is a guard, tell this client's users that it does not protect them." };
    if (typeof bridged === "string") {
      draft.report("not-supported", `${bridged} here, so this ${event} hook is left out.`, details);
      return [];
    }
    const absent = (bridged.matcher ? (namesOfMatcher(matcher) ?? []) : []).filter(
      (name) => !known.includes(name) && !RETIRED.includes(name) && !name.startsWith("mcp__"),
    );
    if (absent.length > 0)
      draft.report(
        "not-supported",
        `There is no tool like ${absent.join(" or ")} here, so this ${event} hook does not see such calls.`,
        details,
      );
    const ignored = Object.keys(handler).filter(
      (key) => ["async", "asyncRewake", "once"].includes(key) && handler[key],
    );
    if (ignored.length > 0)
      draft.report(
        "emulated",
        `The ${event} hook runs each time and is waited for, despite ${ignored.join(" and ")}.`,
        { file },
      );
    return bridged;
  });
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
