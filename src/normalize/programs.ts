// The commands of hooks and servers.

import { PACKAGE_DIR, pathAfter } from "../body/segments.ts";
import { matches } from "../bridge/match.ts";
import { fail } from "../model/diagnostic.ts";
import { foldKey } from "../model/forms.ts";
import type { Hook, Resource, Server } from "../model/package.ts";
import { mapValues } from "../util/collections.ts";
import { nearMiss } from "../util/wording.ts";

const SKILL_DIR = /\$\{CLAUDE_SKILL_DIR\}|\$CLAUDE_SKILL_DIR\b|\{\{\s*skill_dir\s*\}\}/g;

/** A tool's scope, with one spelling for each folder. */
export function withFolders(text: string): string {
  return withPackageDir(text).replace(SKILL_DIR, () => "${CLAUDE_SKILL_DIR}");
}

/** A skill's hook reaches the skill's files through the package. In a skill that is no plugin's, the two folders are one. */
export function inSkillFolder(hook: Hook, folder: string, resources: Resource[]): Hook {
  const own = `\${CLAUDE_PLUGIN_ROOT}${folder && `/${folder}`}`;
  const isOwn = (rest: string): boolean => resources.some(({ path }) => path === pathAfter(rest));
  const move = (text: string): string =>
    text
      .replace(PACKAGE_DIR, (whole, at: number) => (isOwn(text.slice(at + whole.length)) ? own : whole))
      .replace(SKILL_DIR, () => own);
  const { command, args } = hook.handler;
  return { ...hook, handler: { ...hook.handler, command: command && move(command), args: args?.map(move) } };
}

function withPackageDir(text: string): string {
  return text.replace(PACKAGE_DIR, () => "${CLAUDE_PLUGIN_ROOT}");
}

/** The events whose misspelling would cost a guard. A client skips an unknown event without a word. */
const EVENTS = new Map(
  "PreToolUse PostToolUse PermissionRequest UserPromptSubmit SessionStart SessionEnd Stop SubagentStart SubagentStop PreCompact PostCompact Notification Setup"
    .split(" ")
    .map((event) => [foldKey(event), event]),
);

function eventOf({ event, file }: Hook): string {
  const meant = EVENTS.get(nearMiss(foldKey(event), EVENTS.keys()) ?? "");
  if (meant && foldKey(meant) !== foldKey(event))
    fail("invalid-field", `There is no hook event "${event}". Did you mean "${meant}"?`, { file });
  return meant ?? event;
}

export function normalizeHook(given: Hook): Hook {
  const hook = { ...given, event: eventOf(given) };
  const { matcher, handler, file } = hook;
  try {
    matches(matcher, "");
  } catch {
    fail("invalid-field", `The matcher "${matcher}" is not a regular expression.`, { file });
  }
  if (handler.command === undefined) return hook;
  return {
    ...hook,
    handler: { ...handler, command: withPackageDir(handler.command), args: handler.args?.map(withPackageDir) },
  };
}

export function normalizeServer(server: Server): Server {
  const { type, command, args, env, url } = server.config;
  const local = {
    command: command && withPackageDir(command),
    args: args?.map(withPackageDir),
    env: env && mapValues(env, withPackageDir),
  };
  return {
    ...server,
    config: { ...server.config, ...local, type: url && (!type || /^streamable/.test(type)) ? "http" : type },
  };
}
