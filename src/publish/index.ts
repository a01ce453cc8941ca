import { join, resolve } from "node:path";
import { checkFiles } from "../check/files.ts";
import { findSource, type SourceOptions } from "../compile/find.ts";
import { excludeOutputs, guardOutput } from "../compile/guard.ts";
import { load } from "../compile/load.ts";
import type { TargetOptions } from "../compile/targets.ts";
import { verdict } from "../compile/verdict.ts";
import type { ToolOptions } from "../launch/tool.ts";
import { unique, valueAt } from "../model/collections.ts";
import { fail, type Outcome, SkillcError, settle } from "../model/diagnostic.ts";
import type { Source } from "../model/package.ts";
import { isWithinOnDisk } from "../model/paths.ts";
import { MANIFEST_FILE } from "../model/plan.ts";
import { userOf } from "../model/user.ts";
import { readIfPresent } from "../read/disk.ts";
import { parseJson } from "../read/json.ts";
import { isExecutable } from "../write/changes.ts";
import { withScratch } from "../write/scratch.ts";
import { drift, type Written, write } from "../write/writer.ts";
import { Branch } from "./branch.ts";
import { INDEX_FILE } from "./catalogue.ts";
import { excludeIgnored } from "./ignored.ts";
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
  options: { dryRun?: boolean; force?: boolean },
): Promise<Written> {
  const job = {
    root,
    plan: { files: tree.files, entries: [] },
    force: options.force,
    isSource: (path: string) => isWithinOnDisk(source.root, path),
  };
  const { outputs, diagnostics } = await write([job], { dryRun: options.dryRun, allOrNothing: true });
  if (diagnostics.length > 0) throw new SkillcError(diagnostics);
  return outputs[0] as Written;
}

function guardVersion(out: string, version: string, { contentHash }: Tree): void {
  const file = join(out, INDEX_FILE);
  const index = parseJson(readIfPresent(file) ?? "{}", file, "invalid-manifest");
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
      const loaded = load(location, [excludeOutputs(root, out ? [out] : []), excludeIgnored(root, env, scratch)]);
      const git = { cwd: root, env };
      const version = chooseVersion(options.version, loaded.source, git, loaded.diagnostics);
      const source = stamped(loaded.source, version);
      const tree = await planTree({ ...loaded, source }, options, scratch);
      // What is published cannot be taken back, so a likely secret is an error unless its author has silenced it.
      const secrets = verdict(
        source,
        checkFiles(loaded, env).filter(({ code }) => code === "secret"),
      ).diagnostics;
      const judged = verdict(
        source,
        [
          ...loaded.diagnostics,
          ...tree.diagnostics,
          ...secrets.map((found) => ({ ...found, severity: "error" as const })),
        ],
        options.strict,
      );
      if (!judged.ok) return { ...judged, root, version, ...nothing };

      if (out) guardOutput(source, out);
      if (out && !check) guardVersion(out, version, tree);
      // A folder is tried before the branch is changed, and written after.
      if (out && branch) await writeTree(out, tree, source, { force, dryRun: true });
      const onBranch = branch ? await toBranch(branch, tree, source, options, git, scratch) : undefined;
      const inFolder = out ? await writeTree(out, tree, source, { force, dryRun: options.dryRun || check }) : undefined;
      const { written, removed } = onBranch ?? (inFolder as Written);
      const stale = check
        ? [...(onBranch ? drift({ ...onBranch, root: `${branch}:` }) : []), ...(inFolder ? drift(inFolder) : [])]
        : [];
      return {
        ok: stale.length === 0,
        diagnostics: [...judged.diagnostics, ...stale],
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
