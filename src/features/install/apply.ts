// Changes a scope's client folders and its lock file together, or not at all.

import { join, relative, resolve } from "node:path";
import type { Adapter } from "../../adapter.ts";
import { type Diagnostic, diagnostic, outcome } from "../../model/diagnostic.ts";
import { ADAPTERS } from "../../registry.ts";
import { mapValues, unique } from "../../util/collections.ts";
import { toSlashes } from "../../util/paths.ts";
import { requireWritable } from "../../write/atomic.ts";
import type { Job } from "../../write/changes.ts";
import { type Manifest, splitManifest } from "../../write/manifest.ts";
import { Output } from "../../write/output.ts";
import { currentManifest } from "../../write/recover.ts";
import { type WriteSummary, write } from "../../write/writer.ts";
import { type ConsentOptions, grantsOf, requireConsent } from "../shared/consent.ts";
import { isSourceOf } from "../shared/overlap.ts";
import { applySeverities } from "../shared/severities.ts";
import { findClashes } from "./clashes.ts";
import { withOneBlockPerFile } from "./linked-files.ts";
import { type Locked, writeLock } from "./lockfile.ts";
import type { Prepared } from "./prepare.ts";
import { adoptReceipt, receiptOf } from "./receipts.ts";
import { ownerIn, packageOf, type Scope } from "./scope.ts";
import { hooksOffFor, keepingTrust, trustDiagnostics, trustRequests } from "./trust.ts";
import type { InstallResult, ScopeOptions } from "./types.ts";

export const NOTHING = { packages: [], written: [], removed: [], advice: [] };

/** What a run changes in a scope. */
export interface Change {
  prepared: Prepared[];
  removed: string[];
  /** The lock file as it was read. Each package has its receipts, as far as they are known. */
  lock: Map<string, Locked>;
  /** Do not write the lock file. */
  isFrozen?: boolean;
}

function jobsFor({ prepared, removed, lock }: Change, scope: Scope, force: boolean | undefined): Job[] {
  const names = new Set([...prepared.map(({ name }) => name), ...removed]);
  const guards = prepared.map(({ loaded }) => isSourceOf(loaded.source));
  return ADAPTERS.map((adapter): Job => {
    const targetPlans = prepared
      .flatMap((pkg) => pkg.targetPlans)
      .filter((targetPlan) => targetPlan.adapter === adapter);
    const files = targetPlans.flatMap(({ name, plan }) =>
      plan.files.map((file) => ({ ...file, owner: ownerIn(name, file.owner) })),
    );
    const entries = targetPlans.flatMap(({ name, plan }) =>
      plan.entries.map((entry) => ({ ...entry, owner: ownerIn(name, entry.owner) })),
    );
    const keeps = (owner: string): boolean => !names.has(packageOf(owner));
    return {
      ...scope.outputRootOf(adapter),
      packageOf: scope.isGlobal ? undefined : packageOf,
      isPrivate: scope.isGlobal,
      adopt(manifest, output): void {
        for (const [name, { outputs }] of lock) {
          const receipt = outputs?.[adapter.id];
          if (receipt) adoptReceipt(name, receipt, names.has(name), manifest, output, adapter.folders.beside);
        }
      },
      plan: { files, entries },
      keeps,
      isShared: true,
      force,
      isSource: (path: string) => guards.some((isSource) => isSource(path)),
    };
  });
}

function diagnosticsOf({ loaded, targetPlans }: Prepared): Diagnostic[] {
  const { source } = loaded;
  const { diagnostics } = applySeverities(source, [
    ...loaded.diagnostics,
    ...targetPlans.flatMap(({ plan }) => plan.diagnostics),
  ]);
  return diagnostics.map((found) => (found.file ? { ...found, file: resolve(source.root, found.file) } : found));
}

/**
 * The lock file's next content. A target's receipt is replaced only if its output changed, so that a plain install in a
 * clone leaves the lock file as it is.
 */
function nextLock({ prepared, removed, lock }: Change, manifests: Manifest[]): Map<string, Locked> {
  const parts = new Map(ADAPTERS.map(({ id }, index) => [id, splitManifest(manifests[index] as Manifest, packageOf)]));
  const next = new Map([...lock].filter(([name]) => !removed.includes(name)));
  for (const { name, locked } of prepared) {
    const previous = lock.get(name);
    const outputs = mapValues(
      locked.targets,
      (hash, id) => (previous?.targets[id] === hash && previous.outputs?.[id]) || receiptOf(parts.get(id)?.get(name)),
    );
    next.set(name, { ...locked, outputs });
  }
  return next;
}

export async function apply(
  change: Change,
  scope: Scope,
  options: ScopeOptions & ConsentOptions,
): Promise<InstallResult> {
  const { prepared, removed, isFrozen } = change;
  const targetPlans = prepared.flatMap((pkg) => pkg.targetPlans);
  const jobs = withOneBlockPerFile(jobsFor(change, scope, options.force));
  const ownedBy = (adapter: Adapter): Manifest => {
    const job = jobs[ADAPTERS.indexOf(adapter)] as Job;
    const manifest = currentManifest(job);
    job.adopt?.(manifest, new Output(job));
    return manifest;
  };
  const diagnostics = [
    ...prepared.flatMap(diagnosticsOf),
    ...findClashes(targetPlans, ADAPTERS, scope, options.force ?? false, ownedBy),
  ];
  if (!outcome(diagnostics).ok) return { ...outcome(diagnostics), ...NOTHING };
  if (!isFrozen) requireWritable(scope.lockFile);

  const grants = grantsOf(prepared.flatMap(({ loaded }) => (loaded.isRemote ? loaded.source.packages : [])));
  const requests = await trustRequests(prepared, scope);
  const toTrust = requests.flatMap(({ lines }) => lines);
  let isAccepted = options.yes ?? false;
  if (!isAccepted && !options.dryRun && (grants.length > 0 || (options.confirm && toTrust.length > 0))) {
    const trial = await write(jobs, { dryRun: true, allOrNothing: true });
    const isNew = grants.length > 0 && trial.outputs.some(({ written }) => written.length > 0);
    if (isNew) await requireConsent(unique([...grants, ...toTrust]), options);
    isAccepted =
      isNew || (toTrust.length > 0 && trial.diagnostics.length === 0 && (await options.confirm?.(toTrust)) === true);
  }
  if (options.dryRun || options.yes)
    diagnostics.push(
      ...grants
        .filter((line) => !toTrust.includes(line))
        .map((line) => diagnostic("needs-consent", line, { severity: "warning", hint: undefined })),
    );
  const save = (manifests: Manifest[]): void => {
    if (!isFrozen && !options.dryRun) writeLock(scope.lockFile, nextLock(change, manifests), scope.isGlobal);
  };
  // The lock file is written before files are added, and after they are removed. It then names every package that may
  // have files on disk, so that the next run can finish an interrupted one.
  const {
    outputs,
    manifests,
    diagnostics: refusals,
  } = await keepingTrust(options.dryRun ? [] : requests, isAccepted, () =>
    write(jobs, { dryRun: options.dryRun, allOrNothing: true, beforeCommit: prepared.length > 0 ? save : undefined }),
  );
  if (refusals.length > 0) return { ...outcome([...diagnostics, ...refusals]), ...NOTHING };
  save(manifests);
  diagnostics.push(...(await hooksOffFor(prepared, scope)));
  diagnostics.push(...trustDiagnostics(requests, isAccepted, options.dryRun));

  const pathsOf = (key: keyof Pick<WriteSummary, "written" | "removed">): string[] =>
    outputs.flatMap((output) =>
      output[key].map((path) =>
        scope.isGlobal ? join(output.root, path) : toSlashes(relative(scope.base, join(output.root, path))),
      ),
    );
  return {
    ...outcome(diagnostics),
    packages: [
      ...prepared.map(({ name, locked, loaded }) => ({
        name,
        source: locked.source,
        targets: Object.keys(locked.targets),
        skills: loaded.source.packages.flatMap(({ skills }) => skills).filter(({ enabled }) => enabled).length,
      })),
      ...removed.map((name) => ({ name, targets: [], skills: 0 })),
    ],
    written: pathsOf("written"),
    removed: pathsOf("removed"),
    advice: unique(targetPlans.flatMap(({ plan }) => plan.advice)),
  };
}
