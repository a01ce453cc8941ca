// A package's hooks, and those that skillc adds for its subagents.

import { TOOL_EVENTS } from "../../src/bridge/match.ts";
import { hyphenatedNamesIn } from "../../src/bridge/protocol-words.ts";
import type { HookProgram, OwnProgram } from "../../src/bridge/types.ts";
import { type Bridge, isGuard } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { bridgeHooks } from "../../src/emit/hook-reports.ts";
import { type BridgedHook, clientTimeout, type HookGroup } from "../../src/emit/hooks.ts";
import { isOwnHook, ownHookGroup } from "../../src/emit/own-hooks.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import type { Hook } from "../../src/model/programs.ts";
import type { Skill } from "../../src/model/skill.ts";
import { defined, unique } from "../../src/util/collections.ts";
import { addAgent } from "./agents.ts";
import { DIFFERENCES } from "./hook-differences.ts";
import { anchorOf } from "./paths.ts";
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

function handlerOf(
  draft: Draft,
  bridge: Bridge,
  program: HookProgram | OwnProgram,
  owner: string,
): Record<string, unknown> {
  return {
    type: "command",
    command: bridge.command(program, anchorOf(draft.request), owner),
    // This refuses the call where the command cannot say so itself, as in PowerShell without Node.
    onFailure: isGuard(program) ? "block" : undefined,
  };
}

export function hookGroups(draft: Draft, hooks: Hook[], { pkg, bridge }: PackageOutput): HookGroup[] {
  const own = hooks
    .filter(isOwnHook)
    .map((hook) => ownHookGroup(hook, bridge, anchorOf(draft.request), { onFailure: "block" }));
  const others = bridgeHooks(
    draft,
    hooks.filter((hook) => !isOwnHook(hook)),
    HOOKS,
    DIFFERENCES,
  ).map((bridged): HookGroup => {
    const { event, matcher, source } = bridged;
    const program = withSpellings(draft, pkg, bridged);
    const hook = defined({
      ...handlerOf(draft, bridge, program, source.file),
      timeout: event === "SessionEnd" ? SESSION_END_TIMEOUT : clientTimeout(program),
      async: event === "SessionEnd" ? undefined : program.isAsync,
      statusMessage: source.handler.statusMessage,
      // Codex would cut a long text.
      additionalContextLimit: source.sendsInstructions ? 0 : undefined,
    });
    return { event, owner: source.file, group: defined({ matcher, hooks: [hook] }) };
  });
  return [...own, ...others];
}

/** Adds a subagent, and the hooks that hold it to its limits. */
export function addAgentWithHooks(draft: Draft, agent: Skill, { pkg, bridge, hooks }: PackageOutput): void {
  const isGuarded = pkg.hooks.some((hook) => hook.agent === agent.id);
  const limit = addAgent(draft, agent, isGuarded);
  if (!limit) return;
  const owner = agent.file;
  bridge.add(`limits/${agent.id}.json`, limit, owner);
  // All the subagents share these two hooks, which are written once. Codex would cut long instructions.
  for (const [event, more] of [["PreToolUse"], ["SubagentStart", { additionalContextLimit: 0 }]] as const) {
    const hook = defined({ ...handlerOf(draft, bridge, { kind: "own", event }, owner), ...more });
    hooks.push({ event, owner, group: { hooks: [hook] } });
  }
}
