// Turns an install request into one package's plans and its entry in the lock file.

import { isAbsolute, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Adapter } from "../../adapter.ts";
import { realPathOf, statIfPresent } from "../../files/system.ts";
import { isOnPath } from "../../launch/process.ts";
import { diagnostic, fail, probe } from "../../model/diagnostic.ts";
import type { Pin, Selection, Source } from "../../model/package.ts";
import { type Loaded, load, planFor } from "../../pipeline.ts";
import { ADAPTERS, adapterFor, clientOf } from "../../registry.ts";
import { parseSpec } from "../../remote/spec.ts";
import { byText, defined, unique } from "../../util/collections.ts";
import { sha256 } from "../../util/hash.ts";
import { toSlashes } from "../../util/paths.ts";
import { allVariants } from "../../util/variants.ts";
import { withoutCredentials } from "../../util/wording.ts";
import { hashOfFiles } from "../../write/changes.ts";
import { findSource } from "../shared/find.ts";
import { guardOutput } from "../shared/overlap.ts";
import { select, selectFrom } from "../shared/select.ts";
import type { TargetPlan } from "./clashes.ts";
import { withNamedInternal, withoutInternal } from "./internal.ts";
import type { Locked } from "./lockfile.ts";
import { withoutPrivateValues } from "./private-values.ts";
import type { Scope } from "./scope.ts";

export interface Request extends Pick<Locked, "source" | "skills" | "tags" | "providers"> {
  /** Set for a package of the lock file, which keeps its name whatever the source now says. */
  name?: string;
  targets?: string[];
  pin?: Pin;
}

export interface Prepared {
  name: string;
  loaded: Loaded;
  targetPlans: TargetPlan[];
  locked: Locked;
}

/** How the lock file names a source: without a password, and in a project without a machine path. */
function portable(source: string, { user, cwd, isGlobal }: Scope): string {
  const spec = parseSpec(source, cwd);
  const path =
    spec.kind === "path"
      ? resolve(cwd, spec.path)
      : spec.kind === "git"
        ? spec.url.startsWith("file:///")
          ? fileURLToPath(spec.url)
          : spec.url
        : spec.kind === "archive"
          ? spec.location
          : "";
  if (!isAbsolute(path)) return withoutCredentials(source);
  const near = toSlashes(isGlobal ? path : relative(user.cwd, path));
  return (
    (isGlobal || near.startsWith("..") ? near : `./${near}`) +
    (spec.kind === "git" ? (/#.*/.exec(source)?.[0] ?? "#") : "")
  );
}

function withoutRef(source: string): string {
  return source.replace(/#[^:]*|(?<=^npm:.+|^[\w-]+\/[^@]+)@.*$/, "#").replace(/#$/, "");
}

async function foundClients({ user, rootOf }: Scope): Promise<Adapter[]> {
  const found: Adapter[] = [];
  for (const adapter of ADAPTERS.filter(({ client }) => client)) {
    if (
      statIfPresent(rootOf(adapter)) ||
      statIfPresent(adapter.folders.user(user)) ||
      isOnPath((await clientOf(adapter)).command, user.env)
    )
      found.push(adapter);
  }
  return found.length > 0
    ? found
    : fail("client-missing", "No client was found, on PATH or by its folder.", { hint: "Name one with --target." });
}

/** The hash of every source file of the chosen skills. It ignores line ends, so it is the same on every system. */
function contentHashOf({ packages }: Source, { tree }: Loaded): string {
  const lines = packages.flatMap((pkg) => {
    const skills = allVariants(pkg);
    const documents = unique([...skills, ...pkg.hooks, ...pkg.servers].map(({ file }) => file)).flatMap(
      (path) => tree.find(path) ?? [],
    );
    const resources = [...pkg.files, ...skills.flatMap((skill) => [...skill.resources, ...skill.reached])];
    return [
      ...documents.map((node) => `${node.path} ${sha256(tree.text(node))}`),
      ...resources.map(({ path, hash, textHash = hash }) => `${path} ${textHash}`),
    ];
  });
  return `sha256-${sha256(unique(lines).sort(byText).join("\n"))}`;
}

/** The union of two selections. An empty selection means every skill. */
export function selectionOfBoth(first: Selection, second: Selection): Selection {
  const isSelected = [first, second].every(({ skills, tags }) => skills?.length || tags?.length);
  const both = (key: "skills" | "tags"): string[] =>
    isSelected ? unique([...(first[key] ?? []), ...(second[key] ?? [])]) : [];
  return { skills: both("skills"), tags: both("tags") };
}

/** A second install of one package adds to the targets and the skills that it has. */
function addTo(previous: Locked | undefined, request: Request): Request {
  if (!previous || request.name) return request;
  return {
    ...request,
    targets: [...Object.keys(previous.targets), ...(request.targets ?? [])],
    ...selectionOfBoth(previous, request),
    providers: { ...previous.providers, ...request.providers },
  };
}

/** Drops the selected skills that the source no longer has, unless that would leave the selection empty. */
function withoutVanished(request: Request, previous: Locked | undefined, { source, diagnostics }: Loaded): Request {
  const gone = previous?.skills?.filter((name) => !probe(() => select(source, { skills: [name] }))) ?? [];
  const skills = request.skills?.filter((name) => !gone.includes(name));
  if (gone.length === 0 || !(skills?.length || request.tags?.length)) return request;
  diagnostics.push(
    diagnostic("unknown-skill", `The source no longer has ${gone.join(", ")}, which the lock file names.`, {
      severity: "warning",
    }),
  );
  return { ...request, skills };
}

export function requireSameFolders(name: string, { folders = {} }: Locked, scope: Scope): void {
  for (const [target, folder] of Object.entries(folders)) {
    const current = scope.rootOf(adapterFor(target));
    if (current !== folder && statIfPresent(folder))
      fail("not-installed", `${name} is installed in ${folder}, and the folder of ${target} is now ${current}.`, {
        hint: "Set the client's variable as it was.",
      });
  }
}

/** If the source is the project itself: the Markdown files that an install adds to, each with the client that reads it. */
function sharedFilesOf(root: string, scope: Scope): Map<string, string> {
  const adapters = root === realPathOf(scope.base) ? ADAPTERS : [];
  return new Map(
    adapters.flatMap(({ id, folders }) =>
      (folders.beside ?? []).flatMap((path) => (path.endsWith(".md") ? [[path.replace("../", ""), id] as const] : [])),
    ),
  );
}

/** A client that reads a file of instructions where it lies needs no copy of it. */
function withoutOwnInstructions(loaded: Loaded, sharedFiles: Map<string, string>): Loaded {
  const packages = loaded.source.packages.map((pkg) => ({
    ...pkg,
    instructions: pkg.instructions.map((text) => ({
      ...text,
      notFor: [...(text.notFor ?? []), sharedFiles.get(text.file) ?? []].flat(),
    })),
  }));
  return { ...loaded, source: { ...loaded.source, packages } };
}

export async function prepare(
  given: Request,
  lock: Map<string, Locked>,
  scope: Scope,
  force: boolean,
): Promise<Prepared> {
  // A path in the lock file is relative to the project. A path on the command line is relative to the current folder.
  const location = await findSource(
    { ...scope.user, cwd: given.name ? scope.user.cwd : scope.cwd, source: given.source },
    given.pin,
  );
  const named = given.name ? given.source : portable(given.source, scope);
  // A package named after its folder keeps the name in the lock file, as the folder's name can differ in each clone.
  const folderName = given.name ?? [...lock].find(([, { source }]) => source === named)?.[0];
  const sharedFiles = sharedFilesOf(location.root, scope);
  // A copy of such a file would change with each install.
  const read = await load({ ...location, folderName }, { unshipped: [...sharedFiles.keys()] });
  const whole = withoutOwnInstructions(read, sharedFiles);
  const name = given.name ?? whole.source.metadata.name;
  const previous = lock.get(name);
  if (!given.name && !isAbsolute(named) && withoutCredentials(given.source) !== given.source)
    whole.diagnostics.push(
      diagnostic("secret-skipped", `The lock file names this source as ${named}, without its login and parameters.`, {
        hint: "A later install needs the login from elsewhere, such as git's credential helper.",
      }),
    );
  if (previous && withoutRef(previous.source) !== withoutRef(named) && !force) {
    fail("name-taken", `A package named ${name} is already installed, from ${previous.source}.`, {
      hint: "Uninstall it first, or pass --force to replace it.",
    });
  }
  if (previous) requireSameFolders(name, previous, scope);
  const merged = withNamedInternal(addTo(previous, given), [previous, given], whole.source);
  const request = withoutVanished(merged, previous, whole);
  const selected = withoutInternal(selectFrom(whole, request), request);
  const loaded = scope.isGlobal ? selected : withoutPrivateValues(selected);
  const { source } = loaded;
  const chosen = request.targets?.length ? request.targets : source.config.targets;
  const adapters = chosen?.length ? unique(chosen.map(adapterFor)) : await foundClients(scope);

  const isProjectsOwn = !source.isNamed && /^\.\/(skills|commands|agents|plugin|\.\w+)?$/.test(named);
  const targetPlans: TargetPlan[] = [];
  for (const adapter of adapters.toSorted((a, b) => byText(a.id, b.id))) {
    const root = scope.rootOf(adapter);
    guardOutput(
      source,
      root,
      `The source is already where ${adapter.title} reads it. Name the other clients with --target.`,
    );
    targetPlans.push({
      name,
      adapter,
      plan: await planFor(
        // What the model reads must not depend on the name of a clone.
        isProjectsOwn ? { ...source, metadata: { ...source.metadata, name: "this project" } } : source,
        adapter,
        { layout: scope.isGlobal ? "user" : "project", root, user: scope.user },
        request,
      ),
    });
  }
  const some = <T extends object>(value: T | undefined): T | undefined =>
    Object.keys(value ?? {}).length > 0 ? value : undefined;
  const outputs = targetPlans.map(({ adapter, plan }) => [
    adapter.id,
    `sha256-${sha256(hashOfFiles(plan.files, false) + JSON.stringify(plan.entries))}`,
  ]);
  const { commit, version, integrity } = location.pin ?? {};
  const locked = {
    source: named,
    commit,
    version,
    integrity,
    contentHash: contentHashOf(source, whole),
    targets: Object.fromEntries(outputs),
    folders: scope.isGlobal
      ? Object.fromEntries(adapters.map((adapter) => [adapter.id, scope.rootOf(adapter)]))
      : undefined,
    skills: some(request.skills),
    tags: some(request.tags),
    providers: some(request.providers),
  };
  return { name, loaded, targetPlans, locked: defined(locked) };
}
