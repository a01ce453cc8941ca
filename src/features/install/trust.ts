// Makes sure that the hooks of an install run: records a client's trust in them, or says that they are off.

import type { Adapter } from "../../adapter.ts";
import { toolLimitOf } from "../../emit/restrictions.ts";
import type { HookTrust, TrustFolders } from "../../model/adapter.ts";
import { attempt, type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Plan } from "../../model/plan.ts";
import { ADAPTERS } from "../../registry.ts";
import { unique } from "../../util/collections.ts";
import { allHooks } from "../../util/variants.ts";
import { hookLinesOf } from "../shared/consent.ts";
import type { Prepared } from "./prepare.ts";
import type { Scope } from "./scope.ts";

export interface TrustRequest {
  adapter: Adapter;
  trust: HookTrust;
  folders: TrustFolders;
  /** The hooks that the user is asked to trust. */
  plan: Pick<Plan, "entries">;
  /** One line for each of those hooks. Empty if all are trusted already. */
  lines: string[];
}

/**
 * One request for each client that needs trust, even if nothing is installed for it: a removal also shifts hooks in
 * their list.
 */
export async function trustRequests(prepared: Prepared[], scope: Scope): Promise<TrustRequest[]> {
  const requests: TrustRequest[] = [];
  for (const adapter of ADAPTERS) {
    const trust = await adapter.hookTrust?.();
    if (!trust) continue;
    const folders = { root: scope.rootOf(adapter), home: adapter.folders.user(scope.user) };
    const untrusted = prepared.flatMap(({ targetPlans, loaded }) =>
      targetPlans
        .filter((targetPlan) => targetPlan.adapter === adapter && trust.isNeeded(folders, targetPlan.plan))
        .map(({ plan }) => {
          const limited = plan.exposed.flatMap(({ skill, name }) =>
            skill.kind === "agent" && toolLimitOf(skill) ? name : [],
          );
          const limits = `${loaded.source.metadata.name}: hooks that enforce the limits of ${limited.join(", ") || "its subagents"}`;
          const lines = hookLinesOf(loaded.source.packages);
          return { plan, lines: limited.length > 0 || lines.length === 0 ? [...lines, limits] : lines };
        }),
    );
    const plan = { entries: untrusted.flatMap((hooks) => hooks.plan.entries) };
    requests.push({ adapter, trust, folders, plan, lines: untrusted.flatMap(({ lines }) => lines) });
  }
  return requests;
}

/** Says which hooks are trusted now, or that they are off. */
export function trustDiagnostics(requests: TrustRequest[], isAccepted: boolean, dryRun = false): Diagnostic[] {
  return requests.flatMap(({ adapter: { id, title }, lines }) => {
    const list = lines.map((line) => `\n    ${line}`).join("");
    if (lines.length === 0) return [];
    if (isAccepted)
      return diagnostic("hooks-trusted", `${title} ${dryRun ? "would trust" : "now trusts"} these hooks:${list}`, {
        target: id,
      });
    const message = `These hooks are off in ${title} until you trust them. No guard blocks, and no restricted subagent starts:${list}`;
    return diagnostic("needs-trust", message, {
      target: id,
      hint: "Read them, then run the command again with --yes.",
    });
  });
}

/** Runs a write, and updates each client's trust records to match the hooks afterwards. */
export function keepingTrust<T>(
  [request, ...rest]: TrustRequest[],
  isAccepted: boolean,
  write: () => Promise<T>,
): Promise<T> {
  if (!request) return write();
  const granted = isAccepted ? request.plan : { entries: [] };
  return request.trust.keep(request.folders, granted, () => keepingTrust(rest, isAccepted, write));
}

/** Reports what else keeps a client from running the hooks, such as a setting of the user's. */
export async function hooksOffFor(prepared: Prepared[], { user, rootOf }: Scope): Promise<Diagnostic[]> {
  const withHooks = prepared.filter(({ loaded }) => loaded.source.packages.some((pkg) => allHooks(pkg).length > 0));
  const diagnostics: Diagnostic[] = [];
  for (const adapter of unique(
    withHooks.flatMap(({ targetPlans }) => targetPlans.map((targetPlan) => targetPlan.adapter)),
  )) {
    const [client, trust] = await Promise.all([adapter.client?.(), adapter.hookTrust?.()]);
    const found: Diagnostic[] = [];
    attempt(found, () => {
      const off = client?.hooksOff(user, []);
      const problem = off?.problem ?? trust?.obstacle({ root: rootOf(adapter), home: adapter.folders.user(user) });
      if (problem) found.push(diagnostic("guard-off", problem, { file: off?.file, hint: undefined }));
    });
    // Settings that do not parse stop an install only if it has to write to them.
    diagnostics.push(...found.map((warning): Diagnostic => ({ ...warning, severity: "warning", target: adapter.id })));
  }
  return diagnostics;
}
