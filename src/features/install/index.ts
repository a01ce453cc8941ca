import type { Adapter } from "../../adapter.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import { type Diagnostic, diagnostic, explain, fail, type Outcome, outcome, settle } from "../../model/diagnostic.ts";
import type { Pin, Selection } from "../../model/package.ts";
import { ADAPTERS, adapterFor } from "../../registry.ts";
import { unique } from "../../util/collections.ts";
import { didYouMean } from "../../util/wording.ts";
import { currentManifest, ownersIn } from "../../write/recover.ts";
import type { ConsentOptions } from "../shared/consent.ts";
import type { SourceOptions } from "../shared/find.ts";
import { apply, NOTHING } from "./apply.ts";
import { LOCK_FILE, type Locked, readLock } from "./lockfile.ts";
import { readMergedLock } from "./merge.ts";
import { type Prepared, prepare, type Request, requireSameFolders } from "./prepare.ts";
import { receiptOfPlan } from "./receipts.ts";
import { inScope, packageOf, type Scope, scopeOf } from "./scope.ts";
import type { InstallResult, ScopeOptions } from "./types.ts";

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

/** The targets of a package in a lock file of format 1 whose manifest is missing. */
function unrecordedTargets(name: string, { targets, outputs }: Locked, scope: Scope): Adapter[] {
  const isRecorded = (adapter: Adapter): boolean =>
    ownersIn(currentManifest(scope.outputRootOf(adapter)))
      .map(packageOf)
      .includes(name);
  return outputs
    ? []
    : Object.keys(targets)
        .map(adapterFor)
        .filter((adapter) => !isRecorded(adapter));
}

/**
 * Rebuilds the receipts of `unrecordedTargets` by compiling the package again. A receipt is used only if the output's
 * hash equals the one in the lock file.
 */
async function withReceipts(
  name: string,
  locked: Locked,
  scope: Scope,
  compile: () => Prepared | Promise<Prepared | undefined>,
): Promise<Locked> {
  const unrecorded = unrecordedTargets(name, locked, scope);
  const again = unrecorded.length > 0 ? await compile() : undefined;
  const exact = (again?.targetPlans ?? []).filter(
    ({ adapter }) => unrecorded.includes(adapter) && again?.locked.targets[adapter.id] === locked.targets[adapter.id],
  );
  return exact.length > 0
    ? { ...locked, outputs: Object.fromEntries(exact.map(({ adapter, plan }) => [adapter.id, receiptOfPlan(plan)])) }
    : locked;
}

/** Reports each package that has files here, and that the lock file lacks. */
function unlockedPackages(lock: Map<string, Locked>, scope: Scope): Diagnostic[] {
  return installedNames(scope)
    .filter((name) => !lock.has(name))
    .map((name) =>
      diagnostic("not-installed", `${name} has files here, but the lock file does not name it.`, {
        severity: "warning",
        hint: `Run \`skillc uninstall ${name}\`, or install it again.`,
      }),
    );
}

function installedNames(scope: Scope): string[] {
  return unique(ADAPTERS.flatMap((adapter) => ownersIn(currentManifest(scope.outputRootOf(adapter)))).map(packageOf));
}

async function installAll(
  requests: Request[],
  lock: Map<string, Locked>,
  scope: Scope,
  options: InstallOptions,
  dropped = new Map<string, Locked>(),
): Promise<InstallResult> {
  const prepared: Prepared[] = [];
  for (const request of requests) prepared.push(await prepare(request, lock, scope, options.force ?? false));
  if (options.frozen) for (const pkg of prepared) requireFrozen(pkg, lock.get(pkg.name) as Locked);
  const known = new Map([...lock, ...dropped]);
  for (const pkg of prepared) {
    const locked = lock.get(pkg.name);
    if (locked) known.set(pkg.name, await withReceipts(pkg.name, locked, scope, () => pkg));
  }
  return apply({ prepared, removed: [...dropped.keys()], lock: known, isFrozen: options.frozen }, scope, options);
}

/** Compiles a source into the clients' folders. With no source, it installs what the lock file pins, or else the current folder. */
export function install(options: InstallOptions = {}): Promise<InstallResult> {
  const scope = scopeOf(options);
  return settle<InstallResult>(NOTHING, () =>
    inScope(scope, options, async () => {
      const { source, targets, skills, tags, providers, frozen } = options;
      const isChosen =
        source !== undefined ||
        [targets, skills, tags].some((list) => list?.length) ||
        Object.keys(providers ?? {}).length > 0;
      if (frozen && isChosen)
        fail(
          "invalid-option",
          "--frozen installs what the lock file says, so it takes no source, target or selection.",
        );
      const notes: Diagnostic[] = [];
      const { lock, dropped } =
        isChosen || frozen || scope.isGlobal
          ? { lock: readLock(scope.lockFile), dropped: undefined }
          : readMergedLock(scope.lockFile, scope.user.env, notes);
      if (frozen && lock.size === 0)
        fail("lock-mismatch", `There is no ${LOCK_FILE} here.`, {
          hint: "Run `skillc install <source>` first, and commit the file.",
        });
      const pinned = [...lock].map(([name, locked]) => requestFor(name, locked, true));
      const isPinned = !isChosen && lock.size + (dropped?.size ?? 0) > 0;
      const requests = isPinned ? pinned : [{ source: source ?? ".", targets, skills, tags, providers }];
      const result = await installAll(requests, lock, scope, options, dropped);
      if (isPinned && result.ok) notes.push(...unlockedPackages(lock, scope));
      return { ...result, diagnostics: [...notes, ...result.diagnostics] };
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

/** Removes everything that the packages installed, and restores the shared files. */
export function uninstall(options: UninstallOptions): Promise<InstallResult> {
  const scope = scopeOf(options);
  return settle<InstallResult>(NOTHING, () =>
    inScope(scope, options, async () => {
      const lock = readLock(scope.lockFile);
      const notes: Diagnostic[] = [];
      // The manifests count too, in case the lock file was deleted.
      const known = new Set([...lock.keys(), ...installedNames(scope)]);
      for (const name of options.packages) {
        if (!known.has(name)) notInstalled(name, known);
        const locked = lock.get(name);
        if (!locked) continue;
        requireSameFolders(name, locked, scope);
        const compile = (): Promise<Prepared | undefined> =>
          prepare(requestFor(name, locked, true), lock, scope, false).catch((error) => {
            notes.push(...explain(error).map((found): Diagnostic => ({ ...found, severity: "warning" })));
            return undefined;
          });
        const rebuilt = await withReceipts(name, locked, scope, compile);
        lock.set(name, rebuilt);
        for (const adapter of unrecordedTargets(name, locked, scope).filter(({ id }) => !rebuilt.outputs?.[id])) {
          const file = scope.rootOf(adapter);
          notes.push(
            diagnostic(
              "invalid-manifest",
              `The manifest of ${name} is missing here, and the lock file is too old to rebuild it. Its files and entries would stay.`,
              {
                file,
                severity: options.force ? "warning" : "error",
                hint: "Restore the manifest from version control, or run `skillc install --force` first. `skillc uninstall --force` leaves them to you.",
              },
            ),
          );
        }
      }
      if (!outcome(notes).ok) return { ...outcome(notes), ...NOTHING };
      const result = await apply({ prepared: [], removed: options.packages, lock }, scope, options);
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
    const owners = ADAPTERS.flatMap((adapter) => [...currentManifest(scope.outputRootOf(adapter)).files.values()]).map(
      ({ owner }) => packageOf(owner),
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
