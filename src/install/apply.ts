// Changes a scope's client folders and its lock file together, or not at all.
import { join, relative, resolve } from "node:path";
import { type ConsentOptions, grantsOf, requireConsent } from "../compile/consent.ts";
import { isSourceOf } from "../compile/guard.ts";
import { ADAPTERS } from "../compile/targets.ts";
import { verdict } from "../compile/verdict.ts";
import { unique } from "../model/collections.ts";
import { type Diagnostic, diagnostic, outcome } from "../model/diagnostic.ts";
import { toSlashes } from "../model/paths.ts";
import type { Job } from "../write/changes.ts";
import { type Written, write } from "../write/writer.ts";
import { findClashes } from "./clashes.ts";
import { type Locked, writeLock } from "./lockfile.ts";
import type { Prepared } from "./prepare.ts";
import { ownerIn, type Scope, type ScopeOptions, splitOwner } from "./scope.ts";
import { hooksOffFor, keepingTrust, trustDiagnostics, trustRequests } from "./trust.ts";
import type { InstallResult } from "./types.ts";

export const NOTHING = { packages: [], written: [], removed: [], advice: [] };

function jobsFor(prepared: Prepared[], removed: string[], scope: Scope, force: boolean | undefined): Job[] {
  const names = new Set([...prepared.map(({ name }) => name), ...removed]);
  const guards = prepared.map(({ loaded }) => isSourceOf(loaded.source));
  return ADAPTERS.map((adapter) => {
    const arrivals = prepared.flatMap((one) => one.arrivals).filter((arrival) => arrival.adapter === adapter);
    const files = arrivals.flatMap(({ name, plan }) =>
      plan.files.map((file) => ({ ...file, owner: ownerIn(name, file.owner) })),
    );
    const entries = arrivals.flatMap(({ name, plan }) =>
      plan.entries.map((entry) => ({ ...entry, owner: ownerIn(name, entry.owner) })),
    );
    const keeps = (owner: string): boolean => !names.has(splitOwner(owner)[0]);
    return {
      root: scope.rootOf(adapter),
      plan: { files, entries },
      keeps,
      isShared: true,
      force,
      isSource: (path: string) => guards.some((isSource) => isSource(path)),
    };
  });
}

function diagnosticsOf({ loaded, arrivals }: Prepared): Diagnostic[] {
  const { source } = loaded;
  const { diagnostics } = verdict(source, [...loaded.diagnostics, ...arrivals.flatMap(({ plan }) => plan.diagnostics)]);
  return diagnostics.map((found) => (found.file ? { ...found, file: resolve(source.root, found.file) } : found));
}

/** Installs `prepared` and takes out `removed`. `lock` is the lock file's next content, or undefined to leave it. */
export async function apply(
  prepared: Prepared[],
  removed: string[],
  lock: Map<string, Locked> | undefined,
  scope: Scope,
  options: ScopeOptions & ConsentOptions,
): Promise<InstallResult> {
  const arrivals = prepared.flatMap((one) => one.arrivals);
  const diagnostics = [
    ...prepared.flatMap(diagnosticsOf),
    ...findClashes(arrivals, ADAPTERS, scope, options.force ?? false),
  ];
  diagnostics.push(...(await hooksOffFor(prepared, scope)));
  if (!outcome(diagnostics).ok) return { ...outcome(diagnostics), ...NOTHING };

  const jobs = jobsFor(prepared, removed, scope, options.force);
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
  const save = (): void => (lock && !options.dryRun ? writeLock(scope.lockFile, lock) : undefined);
  // The lock file names a package for as long as any file of it may be there, so that the next run can finish the work.
  const { outputs, diagnostics: refusals } = await keepingTrust(options.dryRun ? [] : requests, isAccepted, () =>
    write(jobs, { dryRun: options.dryRun, allOrNothing: true, beforeCommit: prepared.length > 0 ? save : undefined }),
  );
  if (refusals.length > 0) return { ...outcome([...diagnostics, ...refusals]), ...NOTHING };
  save();
  diagnostics.push(...trustDiagnostics(requests, isAccepted, options.dryRun));

  const pathsOf = (key: keyof Pick<Written, "written" | "removed">): string[] =>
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
    advice: unique(arrivals.flatMap(({ plan }) => plan.advice)),
  };
}
