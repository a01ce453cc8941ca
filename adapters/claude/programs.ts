// Hooks and MCP servers.

import { TOOL_EVENTS } from "../../src/bridge/match.ts";
import type { HookProgram, OwnProgram } from "../../src/bridge/types.ts";
import { type Anchor, isGuard } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { clientTimeout, type HookGroup, hookProgram } from "../../src/emit/hooks.ts";
import { needsBridge, renameServerTools, reportServerExtras, serverProgram } from "../../src/emit/servers.ts";
import type { Hook, HookHandler, Server } from "../../src/model/programs.ts";
import { defined, otherKeys } from "../../src/util/collections.ts";
import { prefixOf, writtenNames } from "../../src/util/item-names.ts";
import type { PackagePaths } from "./paths.ts";

const NEEDS_PLUGIN = /CLAUDE_PLUGIN_|mcp__plugin_/;
const USER_FOLDER: Anchor = { expression: "(process.env.CLAUDE_CONFIG_DIR||os.homedir()+'/.claude')" };
const PLUGIN_FOLDER: Anchor = { path: "${CLAUDE_PLUGIN_ROOT}" };
const BLOCKS = { onFailure: "block" } as const;
/** The keys of a hook that the bridge takes over. */
const PROGRAM_KEYS = ["args", "shell", "url", "headers", "allowedEnvVars"];

/** A tool list or a matcher, with the names that the package's servers, subagents and folder have in this output. */
export function withOutputNames(text: string, paths: PackagePaths): string {
  const { pkg, plugin, packageDir } = paths;
  const renamed = renameServerTools(text, pkg, paths.siblings, ({ id }, owner) =>
    plugin ? `plugin_${paths.pluginOf(owner)}_${id}` : id,
  );
  const prefix = prefixOf(pkg);
  const items = /^Skill\(/.test(text) ? pkg.skills : [...pkg.agents, ...pkg.skills];
  return renamed
    .replaceAll("${CLAUDE_PLUGIN_ROOT}", () => packageDir)
    .replaceAll(`plugin_${prefix}_`, `plugin_${plugin ?? prefix}_`)
    .replace(new RegExp(`(?<![\\w-])${prefix}:([\\w-]+(?::[\\w-]+)*)`, "g"), (whole, name: string) => {
      const item = items.find((candidate) => writtenNames(candidate).includes(name));
      return item ? paths.nameOf(item) : whole;
    });
}

/** Whether a hook of a loose install lacks a plugin's variables, or its names for tools and subagents. */
function needsPlugin({ agent, handler: { command, args } }: Hook, { pkg }: PackagePaths): boolean {
  const line = JSON.stringify([command, args]);
  return (
    command !== undefined && (agent !== undefined || NEEDS_PLUGIN.test(line) || line.includes(`${prefixOf(pkg)}:`))
  );
}

/** The bridge starts a hook that has variables of its own, or that needs a plugin where there is none. */
function groupOf(hook: Hook, paths: PackagePaths, anchor: Anchor): { matcher?: string; handler: HookHandler } {
  const { event, handler, env, needs } = hook;
  const { bridge, plugin } = paths;
  const { command, args, shell } = handler;
  // `failureGroups` has the hook's failed calls.
  const program = hookProgram({ ...hook, seesFailures: undefined });
  // Claude Code applies any other matcher, and the `if`, itself.
  const matcher = hook.matcher && withOutputNames(hook.matcher, paths);
  const namesPlugin =
    !plugin && command !== undefined && ["plugin", `${prefixOf(paths.pkg)}_`].some((word) => matcher?.includes(word));
  const own = namesPlugin && TOOL_EVENTS.includes(event) ? hook.matcher : undefined;
  if (!program || !(env || needs || own || (!plugin && needsPlugin(hook, paths)))) return { matcher, handler };
  const whole = { ...program, matcher: own, condition: undefined };
  const isCallGuard = event === "PreToolUse" && isGuard(whole);
  const bridged: Partial<HookHandler> =
    isCallGuard || command === undefined
      ? { command: bridge.command(whole, anchor), timeout: clientTimeout(whole), ...(isCallGuard && BLOCKS) }
      : {
          command: bridge.command(
            { kind: "plain", command, args, shell, env, needs, hook: { event, matcher: own } },
            anchor,
          ),
        };
  return {
    matcher: own ? undefined : matcher,
    handler: { ...otherKeys(handler, PROGRAM_KEYS), type: "command", ...bridged },
  };
}

function anchorOf({ request }: Draft, { plugin }: PackagePaths): Anchor {
  if (plugin) return PLUGIN_FOLDER;
  // A hook runs in the folder of the model's last `cd`, and Claude Code may have started below the project's root.
  return request.layout === "user" ? USER_FOLDER : { above: ".claude", from: "process.env.CLAUDE_PROJECT_DIR" };
}

/** Claude Code has an event of its own for a failed call. The bridge shows such a call to the hook as a result. */
function failureGroups(draft: Draft, hooks: Hook[], paths: PackagePaths): HookGroup[] {
  const groupFor = (event: string, program: HookProgram | OwnProgram, { file, matcher, handler }: Hook): HookGroup => {
    const command = paths.bridge.command(program, anchorOf(draft, paths), file);
    if (program.kind === "own") return { event, owner: file, group: { hooks: [{ type: "command", command }] } };
    const entry = defined({ type: "command", command, timeout: clientTimeout(program), async: handler.async });
    return { event, owner: file, group: defined({ matcher, hooks: [entry] }) };
  };
  const seeing = hooks.filter(({ seesFailures }) => seesFailures);
  for (const { file, event } of seeing)
    draft.report(
      "not-supported",
      "Claude Code cannot replace the output of a failed call. Where this hook hides one, the turn ends before the model reads it, and it stays in the conversation.",
      { file, hook: event, hint: undefined },
    );
  return [
    ...seeing.map((hook) => groupFor("PostToolUseFailure", hookProgram(hook) as HookProgram, hook)),
    ...seeing.slice(0, 1).map((hook) => groupFor("PostToolBatch", { kind: "own", event: "PostToolBatch" }, hook)),
  ];
}

export function hookGroups(draft: Draft, hooks: Hook[], paths: PackagePaths): HookGroup[] {
  return hooks.map((hook) => {
    const { matcher, handler } = groupOf(hook, paths, anchorOf(draft, paths));
    const group = defined({
      ...hook.groupFields,
      matcher,
      hooks: [defined({ ...handler, if: handler.if && withOutputNames(handler.if, paths) })],
    });
    return { event: hook.event, owner: hook.file, group };
  });
}

export function packageHooks(draft: Draft, given: Hook[], paths: PackagePaths): HookGroup[] {
  const hooks = [...given, ...paths.pkg.servers.flatMap(toolLimitHook)];
  if (draft.request.layout === "project" && hooks.length > 0)
    draft.report(
      "guard-off",
      "Claude Code runs a project's hooks only when it starts in the project's own folder. In a subfolder, they are off.",
      { hint: "Start it in the project's folder, or install with --global." },
    );
  return [...hookGroups(draft, hooks, paths), ...failureGroups(draft, hooks, paths)];
}

/** Claude Code has no list of a server's tools, so a hook refuses the others. */
function toolLimitHook({ name, file, toolLimit }: Server): Hook[] {
  const tools = (names: string[]): string => `(${names.map((tool) => tool.replace(/[^\w-]/g, "_")).join("|")})$`;
  const refused = [
    toolLimit?.allow ? `(?!${tools(toolLimit.allow)})` : [],
    toolLimit?.deny.length ? tools(toolLimit.deny) : [],
  ].flat();
  const handler = { type: "command", command: "echo 'The package turns this tool off.' >&2; exit 2" };
  return refused.length > 0
    ? [{ event: "PreToolUse", matcher: `^mcp__${name.replace(/[^\w-]/g, "_")}__(${refused.join("|")})`, handler, file }]
    : [];
}

export function serverEntry(draft: Draft, server: Server, { plugin, bridge }: PackagePaths): [string, unknown] {
  const { command } = server.config;
  reportServerExtras(draft, server, true);
  if (!command || !(needsBridge(server) || (!plugin && NEEDS_PLUGIN.test(JSON.stringify(server.config)))))
    return [server.id, defined(server.config)];
  const loose = draft.request.layout === "user" ? USER_FOLDER : { above: ".claude" };
  const args = bridge.args(serverProgram(server), plugin ? PLUGIN_FOLDER : loose);
  return [server.id, { command: "node", args }];
}
