// Claude Code's own `deny` and `ask` rules also hold for `@file` and for shell snippets, which no hook sees.

import type { Draft } from "../../src/emit/draft.ts";
import { reportRuleGaps } from "../../src/emit/rule-gaps.ts";
import type { Hook, PermissionRule } from "../../src/model/programs.ts";
import { parseTool } from "../../src/model/tools.ts";

/** A path with one slash starts at the folder of its settings. Only a project's settings start it at the project. */
const FROM_SETTINGS = /^(Read|Edit|Write)\(\/(?!\/)/;

/** Undefined where the hook alone has to enforce the rule. */
function nativeRule({ rule, except }: PermissionRule, isInProject: boolean): string | undefined {
  const { name, scope } = parseTool(rule);
  if (except) return undefined;
  const escaped = scope === undefined ? rule : `${name}(${scope.replace(/[()]/g, "\\$&")})`;
  if (isInProject || !FROM_SETTINGS.test(rule)) return escaped;
  return name === "Read" ? escaped.replace(FROM_SETTINGS, "$1(./") : undefined;
}

/** Adds the rules to the settings of an install or a session. A plugin has no place for them. */
export function addPermissionRules(draft: Draft, hooks: Hook[]): void {
  const { layout } = draft.request;
  const hasSettings = layout === "project" || layout === "user" || layout === "session";
  for (const hook of hooks) {
    const { permissionRules = [], file: owner } = hook;
    if (!hasSettings || permissionRules.some(({ except }) => except)) reportRuleGaps(draft, hook);
    for (const rule of hasSettings ? permissionRules : []) {
      const [at, value] = [["permissions", rule.decision], nativeRule(rule, layout === "project")];
      if (value) draft.plan.entries.push({ kind: "item", path: "settings.json", at, value, owner });
    }
  }
}
