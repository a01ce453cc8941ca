// The commands of hooks and servers.

import { mapHandler, PACKAGE_DIR, SKILL_DIR } from "../body/commands.ts";
import { pathAfter } from "../body/segments.ts";
import { matches } from "../bridge/match.ts";
import { attemptOptional, type Diagnostic, fail } from "../model/diagnostic.ts";
import { foldKey } from "../model/forms.ts";
import type { Hook, Server } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { mayGuard } from "../read/components.ts";
import { nearMiss } from "../util/wording.ts";

/** A skill's hook reaches the skill's files through the package. In a skill that is no plugin's, the two folders are one. */
export function inSkillFolder(hook: Hook, folder: string, resources: Resource[]): Hook {
  const own = PACKAGE_DIR + (folder && `/${folder}`);
  const isOwn = (rest: string): boolean => resources.some(({ path }) => path === pathAfter(rest));
  const move = (text: string): string =>
    text
      .replaceAll(PACKAGE_DIR, (whole, at: number) => (isOwn(text.slice(at + whole.length)) ? own : whole))
      .replaceAll(SKILL_DIR, () => own);
  return { ...hook, handler: mapHandler(hook.handler, move) };
}

/** The events whose misspelling would cost a guard. A client skips an unknown event without a word. */
const EVENTS = new Map(
  "PreToolUse PostToolUse PermissionRequest UserPromptSubmit SessionStart SessionEnd Stop SubagentStart SubagentStop PreCompact PostCompact Notification Setup"
    .split(" ")
    .map((event) => [foldKey(event), event]),
);

function meantEvent(event: string): string | undefined {
  return EVENTS.get(nearMiss(foldKey(event), EVENTS.keys()) ?? "");
}

function eventOf({ event, file }: Hook): string {
  const meant = meantEvent(event);
  if (meant && foldKey(meant) !== foldKey(event))
    fail("invalid-field", `There is no hook event "${event}". Did you mean "${meant}"?`, { file });
  return meant ?? event;
}

export function normalizeHook(given: Hook): Hook {
  const hook = { ...given, event: given.native ? given.event : eventOf(given) };
  const { matcher, file } = hook;
  try {
    matches(matcher, "");
  } catch {
    fail("invalid-field", `The matcher "${matcher}" is not a regular expression.`, { file });
  }
  return hook;
}

/** A package's hooks. A malformed guard stops the package, and any other malformed hook is left out. */
export function normalizeHooks(hooks: Hook[], diagnostics: Diagnostic[]): Hook[] {
  return hooks.flatMap((hook) =>
    mayGuard([meantEvent(hook.event) ?? hook.event, hook.handler])
      ? normalizeHook(hook)
      : (attemptOptional(diagnostics, "The hook is left out.", () => normalizeHook(hook)) ?? []),
  );
}

export function normalizeServer(server: Server): Server {
  const { type, url } = server.config;
  return { ...server, config: { ...server.config, type: url && (!type || /^streamable/.test(type)) ? "http" : type } };
}
