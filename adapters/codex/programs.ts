// Hooks, MCP servers and subagents of one package.
import { Bridge } from "../../src/adapt/bridge.ts";
import type { Draft } from "../../src/adapt/draft.ts";
import { addHookEntries, bridgeHooks, type HookGroup, hooksObject } from "../../src/adapt/hooks.ts";
import { printJson } from "../../src/adapt/print.ts";
import type { Program } from "../../src/bridge/types.ts";
import { defined } from "../../src/model/collections.ts";
import type { Package } from "../../src/model/package.ts";
import { addAgent } from "./agents.ts";
import script from "./bridge.ts?bundle";
import { anchorOf, homeOf } from "./place.ts";
import { serverTables } from "./servers.ts";
import { HOOKS } from "./tools.ts";

/** Returns whether the package has hooks. */
export function addPrograms(draft: Draft, one: Package): boolean {
  const { request } = draft;
  const home = homeOf(request, one);
  const bridge = new Bridge(one);
  const group = (
    event: string,
    matcher: string | undefined,
    program: Program,
    timeout: number,
    owner: string,
  ): HookGroup => {
    // Codex takes whole seconds, and at most three for the end of a session.
    const seconds = Math.min(Math.ceil(timeout), event === "SessionEnd" ? 3 : Number.POSITIVE_INFINITY);
    return {
      event,
      owner,
      group: defined({
        matcher,
        hooks: [{ type: "command", command: bridge.command(program, anchorOf(request), owner), timeout: seconds }],
      }),
    };
  };
  const groups = bridgeHooks(draft, one.hooks, HOOKS).map(({ event, matcher, program, owner }) =>
    group(event, matcher, program, program.timeout, owner),
  );
  for (const agent of one.agents) {
    const limit = addAgent(draft, agent);
    if (!limit) continue;
    // All the subagents share one hook, which is written once.
    bridge.add(`limits/${agent.id}.json`, limit, agent.file);
    groups.push(group("PreToolUse", undefined, { kind: "own", event: "PreToolUse" }, 600, agent.file));
  }
  const servers = serverTables(draft, one, bridge);

  if (request.layout === "plugin") {
    if (groups.length > 0)
      draft.file(`${home}/hooks/hooks.json`, printJson({ hooks: hooksObject(groups) }), one.folder);
    if (servers.length > 0)
      draft.file(`${home}/.mcp.json`, printJson({ mcpServers: Object.fromEntries(servers) }), one.folder);
  } else {
    addHookEntries(draft, "hooks.json", groups);
    for (const [id, value] of servers)
      draft.plan.entries.push({ kind: "key", path: "config.toml", at: ["mcp_servers", id], value, owner: one.folder });
  }
  bridge.ship(draft, home, script);
  return groups.length > 0;
}
