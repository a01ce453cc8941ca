import { join, resolve } from "node:path";
import { readIfPresent } from "../../files/system.ts";
import type { ToolOptions } from "../../launch/tool.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import { diagnostic, fail, type Outcome, SkillcError, settle } from "../../model/diagnostic.ts";
import { requireKnownFormat } from "../../model/format-version.ts";
import type { Source } from "../../model/package.ts";
import { MANIFEST_FILE } from "../../model/plan.ts";
import { type Loaded, load } from "../../pipeline.ts";
import { parseStoredJson } from "../../read/stored-json.ts";
import { unique, valueAt } from "../../util/collections.ts";
import { isWithinOnDisk } from "../../util/paths.ts";
import { userOf } from "../../util/user.ts";
import { type Bounds, boundsOf } from "../../write/bounds.ts";
import { isExecutable } from "../../write/changes.ts";
import { withScratch } from "../../write/scratch.ts";
import { drift, type WriteSummary, write } from "../../write/writer.ts";
import { findSource, type SourceOptions } from "../shared/find.ts";
import { excludeOutputs, guardOutput } from "../shared/overlap.ts";
import { applySeverities } from "../shared/severities.ts";
import { Branch } from "./branch.ts";
import { INDEX_FILE, INDEX_FORMAT } from "./catalogue.ts";
import { findSecrets, untrackedSources } from "./leaks.ts";
import { planTree, type Tree } from "./tree.ts";
import { chooseVersion, refuseTaken, stamped } from "./version.ts";

export interface PublishOptions extends SourceOptions, TargetOptions {
  /** Defaults to `dist/publish`. With `branch`, a folder is written only if it is named. */
  out?: string;
  /** Defaults to the config's, and then to the tag of the commit. */
  version?: string;
  archives?: boolean;
  /** Commit the tree to this branch of the source's repository. */
  branch?: string;
  push?: boolean;
  /** Defaults to `origin`. */
  remote?: string;
  dryRun?: boolean;
  /** Change nothing, and report each difference as an error. */
  check?: boolean;
  strict?: boolean;
  force?: boolean;
}

export interface PublishResult extends Outcome {
  root?: string;
  version?: string;
  /** The folder that holds the tree. */
  path?: string;
  /** The new commit, if one was made. */
  commit?: string;
  pushed: boolean;
  /** What changed, or would change: on the branch if there is one, and else in the folder. */
  written: string[];
  removed: string[];
}

type Published = Omit<PublishResult, keyof Outcome>;

async function writeTree(
  root: string,
  tree: Tree,
  source: Source,
  options: { dryRun?: boolean; force?: boolean; bounds?: Bounds },
): Promise<WriteSummary> {
  const job = {
    root,
    plan: { files: tree.files, entries: [] },
    force: options.force,
    bounds: options.bounds,
    isSource: (path: string) => isWithinOnDisk(source.root, path),
  };
  const { outputs, diagnostics } = await write([job], { dryRun: options.dryRun, allOrNothing: true });
  if (diagnostics.length > 0) throw new SkillcError(diagnostics);
  return outputs[0] as WriteSummary;
}

function guardVersion(out: string, version: string, { contentHash }: Tree): void {
  const file = join(out, INDEX_FILE);
  const index = parseStoredJson(
    readIfPresent(file) ?? "{}",
    file,
    "Restore the index, or delete it and publish again.",
  );
  requireKnownFormat(index, INDEX_FORMAT, "The published index", file);
  if (valueAt(index, ["version"]) === version && valueAt(index, ["contentHash"]) !== contentHash)
    refuseTaken(version, out, "If that folder was never released, delete it.");
}

async function toBranch(
  name: string,
  tree: Tree,
  source: Source,
  options: PublishOptions,
  git: ToolOptions,
  scratch: string,
): Promise<Published> {
  const { push = false, remote = "origin", dryRun, check } = options;
  const version = source.metadata.version as string;
  const branch = new Branch(name, remote, push, git);
  if (!check && (branch.contentOf(version) ?? tree.contentHash) !== tree.contentHash)
    refuseTaken(version, `the branch ${name}`);

  const folder = join(scratch, "tree");
  await writeTree(folder, tree, source, {});
  const files = [
    ...tree.files.map((file) => ({ path: file.path, isExecutable: isExecutable(file) })),
    { path: MANIFEST_FILE, isExecutable: false },
  ];
  const [before, after] = [branch.currentEntries(), branch.entriesOf(folder, files, !dryRun && !check)];
  const written = unique(after.keys()).filter((path) => before.get(path) !== after.get(path));
  const removed = unique(before.keys()).filter((path) => !after.has(path));
  if (dryRun || check) return { written, removed, pushed: false };

  const commit =
    written.length + removed.length > 0
      ? branch.commit(after, `Publish ${source.metadata.name} ${version}`, version, tree.contentHash, scratch)
      : undefined;
  const tip = (commit ?? branch.tip) as string;
  // The push comes first, so that a refused one leaves nothing published.
  if (push) branch.push(remote, tip);
  branch.moveTo(tip);
  return { written, removed, commit, pushed: push };
}

/** Makes one tree that each client installs with its own command. Any error publishes nothing. */
export function publish(options: PublishOptions = {}): Promise<PublishResult> {
  const nothing = { pushed: false, written: [], removed: [] };
  return settle<PublishResult>(nothing, () =>
    withScratch(async (scratch) => {
      const { branch, check, force } = options;
      if (options.push && !branch) fail("invalid-option", "--push needs --branch.");
      const { env, cwd } = userOf(options);
      const out = options.out === undefined && branch ? undefined : resolve(cwd, options.out ?? "dist/publish");
      const location = await findSource(options);
      const { root } = location;
      const git = { cwd: root, env };
      const compile = async (untracked: string[]): Promise<{ loaded: Loaded; source: Source; tree: Tree }> => {
        const excluded = new Set(untracked);
        const loaded = await load(location, {
          exclusions: [excludeOutputs(root, out ? [out] : []), (path) => excluded.has(path)],
        });
        for (const file of untracked)
          loaded.diagnostics.push(
            diagnostic("ignored-file", "Git does not track this file, so it does not go to the branch.", { file }),
          );
        const source = stamped(loaded.source, chooseVersion(options.version, loaded.source, git, loaded.diagnostics));
        return { loaded, source, tree: await planTree({ ...loaded, source }, options, scratch) };
      };
      const first = await compile([]);
      const untracked = branch && !location.pin ? untrackedSources(first.tree.unpacked, first.loaded, env) : [];
      const { loaded, source, tree } = untracked.length > 0 ? await compile(untracked) : first;
      const version = source.metadata.version as string;
      const reported = applySeverities(
        source,
        [...loaded.diagnostics, ...tree.diagnostics, ...findSecrets(tree.unpacked, loaded, env)],
        options.strict,
      );
      if (!reported.ok) return { ...reported, root, version, ...nothing };

      if (out) guardOutput(source, out);
      const bounds = out ? boundsOf(options, out) : undefined;
      if (out && !check) guardVersion(out, version, tree);
      // The folder gets a dry run first, so that a refusal there leaves the branch unchanged.
      if (out && branch) await writeTree(out, tree, source, { force, bounds, dryRun: true });
      const onBranch = branch ? await toBranch(branch, tree, source, options, git, scratch) : undefined;
      const inFolder = out
        ? await writeTree(out, tree, source, { force, bounds, dryRun: options.dryRun || check })
        : undefined;
      const { written, removed } = onBranch ?? (inFolder as WriteSummary);
      const stale = check
        ? [...(onBranch ? drift({ ...onBranch, root: `${branch}:` }) : []), ...(inFolder ? drift(inFolder) : [])]
        : [];
      return {
        ok: stale.length === 0,
        diagnostics: [...reported.diagnostics, ...stale],
        root,
        version,
        path: out,
        pushed: false,
        ...onBranch,
        written,
        removed,
      };
    }),
  );
}
