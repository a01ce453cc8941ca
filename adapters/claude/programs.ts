// Hooks and MCP servers.
import type { Anchor, Bridge } from "../../src/adapt/bridge.ts";
import type { Draft } from "../../src/adapt/draft.ts";
import { addHookEntries, type HookGroup, hooksObject } from "../../src/adapt/hooks.ts";
import { printJson } from "../../src/adapt/print.ts";
import { renameServerTools, serverProgram } from "../../src/adapt/servers.ts";
import { defined } from "../../src/model/collections.ts";
import type { Hook } from "../../src/model/package.ts";
import { child } from "../../src/model/paths.ts";
import { stateFile } from "./folders.ts";
import type { Place } from "./place.ts";

const NEEDS_PLUGIN = /CLAUDE_PLUGIN_(ROOT|DATA)/;
const USER_FOLDER: Anchor = { expression: "(process.env.CLAUDE_CONFIG_DIR||os.homedir()+'/.claude')" };

/** A tool list or a matcher, with the names that the package's servers and folder have in this output. */
export function inPlace(text: string, { package: one, plugin, packageDir }: Place): string {
  const renamed = renameServerTools(text, one, ({ id }) => (plugin ? `plugin_${plugin}_${id}` : id));
  return renamed.replaceAll("${CLAUDE_PLUGIN_ROOT}", () => packageDir);
}

export function hookGroups(draft: Draft, hooks: Hook[], place: Place, bridge: Bridge): HookGroup[] {
  const anchor =
    draft.request.layout === "user" ? USER_FOLDER : { expression: "process.env.CLAUDE_PROJECT_DIR+'/.claude'" };
  return hooks.map(({ event, matcher, handler, file }) => {
    const { command = "", args } = handler;
    const isBridged = !place.plugin && NEEDS_PLUGIN.test(JSON.stringify([command, args]));
    const own = isBridged ? { command: bridge.command({ kind: "plain", command, args }, anchor), args: undefined } : {};
    return {
      event,
      owner: file,
      group: defined({ matcher: matcher && inPlace(matcher, place), hooks: [defined({ ...handler, ...own })] }),
    };
  });
}

export function addPrograms(draft: Draft, place: Place, bridge: Bridge): void {
  const { hooks, servers, folder: owner } = place.package;
  const groups = hookGroups(draft, hooks, place, bridge);
  if (place.plugin) {
    const mcpServers = Object.fromEntries(servers.map(({ id, config }) => [id, config]));
    if (groups.length > 0)
      draft.file(child(place.folder, "hooks/hooks.json"), printJson({ hooks: hooksObject(groups) }), owner);
    if (servers.length > 0) draft.file(child(place.folder, ".mcp.json"), printJson({ mcpServers }), owner);
    return;
  }
  addHookEntries(draft, "settings.json", groups);
  const { layout, user } = draft.request;
  const isUser = layout === "user";
  for (const server of servers) {
    const isBridged = server.config.command && NEEDS_PLUGIN.test(JSON.stringify(server.config));
    const value = isBridged
      ? { command: "node", args: bridge.args(serverProgram(server), isUser ? USER_FOLDER : { above: ".claude" }) }
      : defined(server.config);
    draft.plan.entries.push({
      kind: "key",
      path: isUser && user ? stateFile(user) : "../.mcp.json",
      at: ["mcpServers", server.id],
      value,
      owner,
    });
  }
}
