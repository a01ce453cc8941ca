// Hooks and MCP servers of one package.
import { Bridge } from "../../src/adapt/bridge.ts";
import type { Draft } from "../../src/adapt/draft.ts";
import { bridgeHooks, type HookGroup } from "../../src/adapt/hooks.ts";
import { reportServerExtras, serverProgram, textsOf, variablesIn } from "../../src/adapt/servers.ts";
import { defined } from "../../src/model/collections.ts";
import type { Package, Server } from "../../src/model/package.ts";
import script from "./bridge.ts?bundle";
import type { Place } from "./place.ts";
import { HOOKS, serverName } from "./tools.ts";

/** Gemini expands a bare `$word` too, which the source means as text, and it knows nothing of the package's folder. */
const NEEDS_BRIDGE = /\$(\w|\{CLAUDE_)/;
/** Gemini refuses to set such variables for a server. */
const REFUSED_VARIABLE = /^(NODE_|PYTHON|LD_|DYLD_|PERL|RUBY|BASH_|JAVA_)|PATH$/;

function serverSettings(server: Server, place: Place, bridge: Bridge): Record<string, unknown> {
  const { type, command, args, env, url, headers } = server.config;
  if (!command) return defined({ type, url, headers });
  const isPlain =
    !textsOf(server).some((text) => NEEDS_BRIDGE.test(text)) &&
    !Object.keys(env ?? {}).some((name) => REFUSED_VARIABLE.test(name));
  if (isPlain) return defined({ command, args, env });
  // A variable that looks secret reaches a server only if it is named here.
  const passed = variablesIn(textsOf(server)).map((name) => [name, `\${${name}:-}`]);
  return { command: "node", args: bridge.args(serverProgram(server), place.anchor), env: Object.fromEntries(passed) };
}

export function programsOf(
  draft: Draft,
  one: Package,
  place: Place,
): { groups: HookGroup[]; servers: [string, unknown][] } {
  const bridge = new Bridge(one);
  const groups: HookGroup[] = bridgeHooks(draft, one.hooks, HOOKS).map(({ event, matcher, program, owner }) => {
    const hook = {
      type: "command",
      command: bridge.command(program, place.anchor, owner),
      timeout: Math.ceil(program.timeout * 1000),
    };
    return { event, owner, group: defined({ matcher, hooks: [hook] }) };
  });
  if (groups.some(({ event }) => event === "SessionStart")) {
    const command = bridge.command({ kind: "own", event: "UserPromptSubmit" }, place.anchor);
    groups.push({ event: "BeforeAgent", owner: one.folder, group: { hooks: [{ type: "command", command }] } });
  }
  const servers = one.servers.flatMap((server): [string, unknown][] => {
    const { command, type = "" } = server.config;
    if (!command && type !== "http" && type !== "sse") {
      draft.report("not-supported", `Gemini CLI has no ${type} transport, so the server ${server.name} is left out.`, {
        file: server.file,
      });
      return [];
    }
    reportServerExtras(draft, server);
    return [[serverName(server.id), serverSettings(server, place, bridge)]];
  });
  bridge.ship(draft, place.prefix.replace(/\/$/, ""), script);
  return { groups, servers };
}
