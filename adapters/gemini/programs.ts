// Hooks and MCP servers of one package.

import type { HookProgram, OwnProgram } from "../../src/bridge/types.ts";
import { type Bridge, isGuard } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { bridgeHooks } from "../../src/emit/hook-reports.ts";
import { clientTimeout, type HookGroup } from "../../src/emit/hooks.ts";
import { isOwnHook, ownHookGroup } from "../../src/emit/own-hooks.ts";
import { needsBridge, reportServerExtras, serverProgram, textsOf, variablesOf } from "../../src/emit/servers.ts";
import type { Hook, Server } from "../../src/model/programs.ts";
import { canonical, defined, uniqueBy } from "../../src/util/collections.ts";
import { DIFFERENCES } from "./hook-differences.ts";
import type { OutputPaths } from "./paths.ts";
import { ACP_CHECK, HOOKS, serverName } from "./tools.ts";

/** Gemini expands a bare `$word` too, which the source means as text, and it knows nothing of the package's folder. */
const NEEDS_BRIDGE = /\$(\w|\{CLAUDE_)/;
/** Gemini refuses to set such variables for a server. */
const REFUSED_VARIABLE = /^(NODE_|PYTHON|LD_|DYLD_|PERL|RUBY|BASH_|JAVA_)|PATH$/;

function serverSettings(server: Server, paths: OutputPaths, bridge: Bridge): Record<string, unknown> {
  const { type, command, args, env, url, headers } = server.config;
  if (!command) return defined({ type, url, headers });
  // A variable that looks secret reaches a server only if it is named here.
  const passed = (names: string[]): Record<string, string> =>
    Object.fromEntries(names.map((name) => [name, `\${${name}:-}`]));
  const isPlain =
    !needsBridge(server) &&
    !textsOf(server).some((text) => NEEDS_BRIDGE.test(text)) &&
    !Object.keys(env ?? {}).some((name) => REFUSED_VARIABLE.test(name));
  if (isPlain)
    return defined({ command, args, env: server.variables?.length ? { ...passed(server.variables), ...env } : env });
  return { command: "node", args: bridge.args(serverProgram(server), paths.anchor), env: passed(variablesOf(server)) };
}

export function hookGroups(draft: Draft, given: Hook[], paths: OutputPaths, bridge: Bridge): HookGroup[] {
  const group = (
    event: string,
    matcher: string | undefined,
    program: HookProgram | OwnProgram,
    owner: string,
  ): HookGroup => {
    const line = bridge.command(program, paths.anchor, owner);
    const hook = defined({
      type: "command",
      // Gemini takes a missing program for a refusal, even of the end of a turn. In PowerShell it goes by
      // $LASTEXITCODE, which a missing program leaves unset. In sh, that `set` does nothing of note.
      // Gemini adds its test of that variable to the command, and the line end keeps it out of the comment.
      command: isGuard(program) ? `set LASTEXITCODE 2; ${line}\n` : `${line}; exit 0`,
      timeout: program.kind === "hook" ? clientTimeout(program) * 1000 : undefined,
    });
    return { event, owner, group: defined({ matcher, hooks: [hook] }) };
  };
  const hooks = bridgeHooks(
    draft,
    given.filter((hook) => !isOwnHook(hook)),
    HOOKS,
    DIFFERENCES,
  );
  const groups = hooks.map(({ event, matcher, program, source }) =>
    group(event, event === "PreCompress" ? "manual" : matcher, program, source.file),
  );

  const guard = hooks.find(({ event, program }) => event === "BeforeTool" && isGuard(program));
  if (guard) groups.push(group("BeforeModel", undefined, { kind: "own", event: ACP_CHECK }, guard.source.file));
  // The others hand the model the text that waits in the relay.
  const early = hooks.find(({ event, program }) => event === "SessionStart" || program.isAsync);
  if (early)
    groups.push(group("BeforeAgent", undefined, { kind: "own", event: "UserPromptSubmit" }, early.source.file));
  const afterCalls = hooks
    .filter(({ event, program }) => event === "BeforeTool" || program.isAsync)
    .map(({ matcher, program, source }) =>
      group("AfterTool", program.isAsync ? undefined : matcher, { kind: "own", event: "PostToolUse" }, source.file),
    );
  const own = given.filter(isOwnHook).map((hook) => ownHookGroup(hook, bridge, paths.anchor));
  return [...own, ...groups, ...uniqueBy(afterCalls, canonical)];
}

export function serverEntry(
  draft: Draft,
  server: Server,
  paths: OutputPaths,
  bridge: Bridge,
): [string, unknown] | undefined {
  const { command, type = "" } = server.config;
  if (!command && type !== "http" && type !== "sse") {
    draft.report("not-supported", `Gemini CLI has no ${type} transport, so the server ${server.name} is left out.`, {
      file: server.file,
    });
    return undefined;
  }
  reportServerExtras(draft, server);
  const { allow, deny = [] } = server.toolLimit ?? {};
  const limits = { includeTools: allow, excludeTools: deny.length > 0 ? deny : undefined };
  const own = draft.ownFields(server);
  // A server of Gemini's own keeps its name, as its policies and subagents use that.
  return [
    own ? server.id : serverName(server.id),
    defined({ ...serverSettings(server, paths, bridge), ...limits, ...own }),
  ];
}
