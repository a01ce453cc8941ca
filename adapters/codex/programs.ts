// Hooks, MCP servers and subagents of one package.

import { TOOL_EVENTS } from "../../src/bridge/match.ts";
import { hyphenatedNamesIn } from "../../src/bridge/protocol-words.ts";
import type { HookProgram, OwnProgram } from "../../src/bridge/types.ts";
import { Bridge, isGuard } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { bridgeHooks } from "../../src/emit/hook-reports.ts";
import { addHookEntries, type BridgedHook, clientTimeout, type HookGroup, hooksObject } from "../../src/emit/hooks.ts";
import { printJson } from "../../src/emit/print.ts";
import type { Package } from "../../src/model/package.ts";
import { defined, unique } from "../../src/util/collections.ts";
import { addAgent } from "./agents.ts";
import script from "./bridge.ts?bundle";
import { DIFFERENCES } from "./hook-differences.ts";
import { anchorOf, homeOf } from "./place.ts";
import { serverTables } from "./servers.ts";
import { HOOKS } from "./tools.ts";

/** Codex refuses a longer timeout for the end of a session. */
const SESSION_END_TIMEOUT = 3;

/** Codex drops the hyphens of a server's tool. The bridge puts back those of the names that the hook itself holds. */
function withSpellings(draft: Draft, { servers }: Package, { matcher, program, source }: BridgedHook): HookProgram {
  const { event, file, handler, mentions } = source;
  if (!TOOL_EVENTS.includes(event) || (matcher && !matcher.includes(HOOKS.serverTools))) return program;
  if (matcher || servers.length > 0)
    draft.report(
      "emulated",
      `Here, this ${event} hook gets \`put_x\` for a server's tool \`put-x\`, unless it names that tool.`,
      { file, hook: event, hint: undefined },
    );
  const names = [...hyphenatedNamesIn(`${source.matcher} ${handler.if}`), ...(mentions?.hyphenatedNames ?? [])];
  return { ...program, hyphenatedNames: unique(names) };
}

function hookGroups(draft: Draft, one: Package, bridge: Bridge): HookGroup[] {
  const handler = (program: HookProgram | OwnProgram, owner: string): Record<string, unknown> => ({
    type: "command",
    command: bridge.command(program, anchorOf(draft.request), owner),
    // This refuses the call where the command cannot say so itself, as in PowerShell without Node.
    onFailure: isGuard(program) ? "block" : undefined,
  });
  const groups = bridgeHooks(draft, one.hooks, HOOKS, DIFFERENCES).map((bridged): HookGroup => {
    const { event, matcher, source } = bridged;
    const program = withSpellings(draft, one, bridged);
    const hook = defined({
      ...handler(program, source.file),
      timeout: event === "SessionEnd" ? SESSION_END_TIMEOUT : clientTimeout(program),
      async: event === "SessionEnd" ? undefined : program.isAsync,
      statusMessage: source.handler.statusMessage,
    });
    return { event, owner: source.file, group: defined({ matcher, hooks: [hook] }) };
  });
  for (const agent of one.agents) {
    const limit = addAgent(
      draft,
      agent,
      one.hooks.some((hook) => hook.agent === agent.id),
    );
    if (!limit) continue;
    const owner = agent.file;
    bridge.add(`limits/${agent.id}.json`, limit, owner);
    // All the subagents share these two hooks, which are written once. Codex would cut long instructions.
    for (const [event, more] of [["PreToolUse"], ["SubagentStart", { additionalContextLimit: 0 }]] as const)
      groups.push({
        event,
        owner,
        group: { hooks: [defined({ ...handler({ kind: "own", event }, owner), ...more })] },
      });
  }
  return groups;
}

/** Returns whether the package has hooks. */
export function addPrograms(draft: Draft, one: Package): boolean {
  const { request } = draft;
  const home = homeOf(request, one);
  const bridge = new Bridge(one, request);
  const groups = hookGroups(draft, one, bridge);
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
