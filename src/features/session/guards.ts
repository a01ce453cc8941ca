// Makes sure that a session's hooks will run.
import { basename, delimiter, dirname } from "node:path";
import { isOnPath } from "../../launch/process.ts";
import type { Client, Env, User } from "../../model/client.ts";
import { type Diagnostic, diagnostic, fail } from "../../model/diagnostic.ts";
import type { Package } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import { allHooks } from "../../util/variants.ts";

/** Refuses a flag that turns a guard off, and reports any other reason why hooks will not run. */
export function checkHooksRun(packages: Package[], client: Client, user: User, args?: string[]): Diagnostic[] {
  const hooks = packages.flatMap(allHooks);
  const off = hooks.length > 0 ? client.hooksOff(user, args) : undefined;
  const isGuarded = hooks.some(({ event }) => event === "PreToolUse" || event === "PermissionRequest");
  if (!off || (off.isHypothetical && !isGuarded)) return [];
  if (off.flag && isGuarded)
    fail("guard-off", off.problem, {
      severity: "error",
      hint: `Leave out ${off.flag}, or choose skills of a package that has no guard.`,
    });
  return [diagnostic("guard-off", off.problem, { file: off.file })];
}

/** The bridge needs `node`. If the user's PATH has none, the session gets the one that runs skillc. */
export function pathWithNode({ files }: Plan, env: Env): Record<string, string> {
  if (!files.some(({ path }) => path.endsWith("/bridge.cjs")) || isOnPath("node", env)) return {};
  if (!/^node(\.exe)?$/i.test(basename(process.execPath)))
    fail("interpreter-missing", "The hooks and servers of this session need `node`, which is not on PATH.", {
      severity: "error",
      hint: "Install Node 20.19 or later.",
    });
  const name = env.PATH === undefined && env.Path !== undefined ? "Path" : "PATH";
  return { [name]: [env[name], dirname(process.execPath)].filter(Boolean).join(delimiter) };
}
