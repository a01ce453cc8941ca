// Codex skips a hook until its hash is recorded as trusted.

import { join } from "node:path";
import { listOf, type Settings } from "../../src/launch/user-files.ts";
import { canonical, uniqueBy, valueAt } from "../../src/model/collections.ts";
import { sha256 } from "../../src/model/hash.ts";
import type { HookHandler } from "../../src/model/package.ts";
import type { Entry, Plan } from "../../src/model/plan.ts";

function snakeCase(event: string): string {
  return event.replace(/\B[A-Z]/g, "_$&").toLowerCase();
}

export function hookHash(
  event: string,
  matcher: string | undefined,
  { command, timeout = event === "SessionEnd" ? 1 : 600 }: HookHandler,
): string {
  return `sha256:${sha256(canonical({ event_name: snakeCase(event), hooks: [{ async: false, command, timeout, type: "command" }], matcher }))}`;
}

/** Trusts exactly the plan's hooks. Trust goes by place, and the writer appends them to the user's own. */
export function trustEntries(home: string, plan: Plan, usersHooks: Settings): Entry[] {
  const lists = new Map<string, string[]>();
  return uniqueBy(plan.entries, canonical).flatMap((entry): Entry | [] => {
    if (entry.kind !== "item" || entry.path !== "hooks.json") return [];
    const event = entry.at[1] as string;
    const list = lists.get(event) ?? listOf<unknown>(valueAt(usersHooks, entry.at)).map(canonical);
    lists.set(event, list);
    if (!list.includes(canonical(entry.value))) list.push(canonical(entry.value));
    const key = `${join(home, entry.path)}:${snakeCase(event)}:${list.indexOf(canonical(entry.value))}:0`;
    const { matcher, hooks } = entry.value as { matcher?: string; hooks: [HookHandler] };
    return {
      kind: "key",
      path: "config.toml",
      at: ["hooks", "state", key],
      value: { trusted_hash: hookHash(event, matcher, hooks[0]) },
      owner: "",
    };
  });
}
