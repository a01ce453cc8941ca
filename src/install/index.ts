import type { ConsentOptions } from "../compile/consent.ts";
import type { SourceOptions } from "../compile/find.ts";
import { ADAPTERS, adapterFor, type TargetOptions } from "../compile/targets.ts";
import { unique } from "../model/collections.ts";
import { type Diagnostic, diagnostic, fail, type Outcome, outcome, settle } from "../model/diagnostic.ts";
import type { Pin, Selection } from "../model/package.ts";
import { didYouMean } from "../model/wording.ts";
import { statIfPresent } from "../read/disk.ts";
import { currentManifest, ownersIn } from "../write/recover.ts";
import { apply, NOTHING } from "./apply.ts";
import { LOCK_FILE, type Locked, readLock } from "./lockfile.ts";
import { type Prepared, prepare, type Request, requireSameFolders } from "./prepare.ts";
import { inScope, type Scope, type ScopeOptions, scopeOf, splitOwner } from "./scope.ts";
import type { InstallResult } from "./types.ts";

export type { InstallResult };

export interface InstallOptions extends SourceOptions, ScopeOptions, TargetOptions, Selection, ConsentOptions {
  /** Install exactly what the lock file says, or fail. */
  frozen?: boolean;
}

export interface UpdateOptions extends ScopeOptions, ConsentOptions {
  /** Defaults to all that are installed. */
  packages?: string[];
}

export interface UninstallOptions extends ScopeOptions {
  packages: string[];
}

function requestFor(
  name: string,
  { source, targets, skills, tags, providers, commit, version, integrity }: Locked,
  isPinned: boolean,
): Request {
  return {
    name,
    source,
    targets: Object.keys(targets),
    skills,
    tags,
    providers,
    pin: isPinned ? { commit, version, integrity } : undefined,
  };
}

function notInstalled(name: string, known: Iterable<string>): never {
  return fail("not-installed", `No package named ${name} is installed here.${didYouMean(name, known)}`);
}

function requireFrozen({ name, locked }: Prepared, pinned: Locked): void {
  if (locked.contentHash !== pinned.contentHash)
    fail("lock-mismatch", `The content of ${name} is not what the lock file pins.`);
  const target = Object.keys(pinned.targets).find((id) => locked.targets[id] !== pinned.targets[id]);
  if (target)
    fail(
      "lock-mismatch",
      `The ${target} output of ${name} is not what the lock file pins. Its config or the release of skillc differs.`,
    );
}

async function installAll(
  requests: Request[],
  lock: Map<string, Locked>,
  scope: Scope,
  options: InstallOptions,
): Promise<InstallResult> {
  const prepared: Prepared[] = [];
  for (const request of requests) prepared.push(await prepare(request, lock, scope, options.force ?? false));
  if (options.frozen) for (const one of prepared) requireFrozen(one, lock.get(one.name) as Locked);
  const next = new Map([...lock, ...prepared.map(({ name, locked }) => [name, locked] as const)]);
  return apply(prepared, [], options.frozen ? undefined : next, scope, options);
}

/** Compiles a source into the clients' folders. With no source, it installs what the lock file pins, or else the current folder. */
export function install(options: InstallOptions = {}): Promise<InstallResult> {
  const scope = scopeOf(options);
  return settle<InstallResult>(NOTHING, () =>
    inScope(scope, options, () => {
      const { source, targets, skills, tags, providers, frozen } = options;
      const lock = readLock(scope.lockFile);
      const isChosen =
        source !== undefined ||
        [targets, skills, tags].some((list) => list?.length) ||
        Object.keys(providers ?? {}).length > 0;
      if (frozen && isChosen)
        fail(
          "invalid-option",
          "--frozen installs what the lock file says, so it takes no source, target or selection.",
        );
      if (frozen && lock.size === 0)
        fail("lock-mismatch", `There is no ${LOCK_FILE} here.`, {
          hint: "Run `skillc install <source>` first, and commit the file.",
        });
      const pinned = [...lock].map(([name, locked]) => requestFor(name, locked, true));
      return installAll(
        isChosen || lock.size === 0 ? [{ source: source ?? ".", targets, skills, tags, providers }] : pinned,
        lock,
        scope,
        options,
      );
    }),
  );
}

/** Fetches and compiles installed packages again. */
export function update(options: UpdateOptions = {}): Promise<InstallResult> {
  const scope = scopeOf(options);
  return settle<InstallResult>(NOTHING, () =>
    inScope(scope, options, () => {
      const lock = readLock(scope.lockFile);
      const names = options.packages?.length ? unique(options.packages) : [...lock.keys()];
      if (names.length === 0) fail("not-installed", "Nothing is installed here.");
      return installAll(
        names.map((name) => requestFor(name, lock.get(name) ?? notInstalled(name, lock.keys()), false)),
        lock,
        scope,
        options,
      );
    }),
  );
}

/** Takes out all that packages installed, and gives shared files back as they were. */
export function uninstall(options: UninstallOptions): Promise<InstallResult> {
  const scope = scopeOf(options);
  return settle<InstallResult>(NOTHING, () =>
    inScope(scope, options, async () => {
      const lock = readLock(scope.lockFile);
      const notes: Diagnostic[] = [];
      // The manifests count too, in case the lock file was deleted.
      const known = new Set([
        ...lock.keys(),
        ...ADAPTERS.flatMap((adapter) => ownersIn(scope.rootOf(adapter))).map((owner) => splitOwner(owner)[0]),
      ]);
      for (const name of options.packages) {
        if (!known.has(name)) notInstalled(name, known);
        const locked = lock.get(name);
        if (locked) requireSameFolders(name, locked, scope);
        const lost = Object.keys(locked?.targets ?? {})
          .map(adapterFor)
          .map(scope.rootOf)
          .filter((root) => !statIfPresent(root));
        notes.push(
          ...lost.map((file) =>
            diagnostic(
              "not-installed",
              `This folder is gone, with its record of ${name}. Entries in the files beside it stay.`,
              { file, severity: "warning", hint: undefined },
            ),
          ),
        );
        lock.delete(name);
      }
      const result = await apply([], options.packages, lock, scope, options);
      return { ...result, diagnostics: [...notes, ...result.diagnostics] };
    }),
  );
}

export interface InstalledResult extends Outcome {
  packages: (Pin & { name: string; source: string; targets: string[]; files: number })[];
}

export function listInstalled(options: Omit<ScopeOptions, "dryRun" | "force"> = {}): Promise<InstalledResult> {
  return settle<InstalledResult>({ packages: [] }, async () => {
    const scope = scopeOf(options);
    const owners = ADAPTERS.flatMap((adapter) => [...currentManifest(scope.rootOf(adapter)).files.values()]).map(
      ({ owner }) => splitOwner(owner)[0],
    );
    const packages = [...readLock(scope.lockFile)].map(([name, { source, commit, version, integrity, targets }]) => ({
      name,
      source,
      commit,
      version,
      integrity,
      targets: Object.keys(targets),
      files: owners.filter((owner) => owner === name).length,
    }));
    return { ...outcome([]), packages };
  });
}
