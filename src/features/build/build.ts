import { join } from "node:path";
import type { Adapter } from "../../adapter.ts";
import type { Files } from "../../files/files.ts";
import type { Location } from "../../files/locate.ts";
import { realPathOf, statIfPresent } from "../../files/system.ts";
import { type Diagnostic, explain, probe } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import { load, planFor } from "../../pipeline.ts";
import { ADAPTERS, chooseTargets } from "../../registry.ts";
import { variantFor } from "../../resolve/target.ts";
import { unique } from "../../util/collections.ts";
import { isWithinOnDisk } from "../../util/paths.ts";
import { boundsOf, requireInBounds } from "../../write/bounds.ts";
import type { WriteCache } from "../../write/cache.ts";
import { currentManifest } from "../../write/recover.ts";
import { drift, type OutputFile, type WriteResult, type WriteSummary, write } from "../../write/writer.ts";
import { isBroken } from "../shared/exposure.ts";
import { Fates } from "../shared/fates.ts";
import { excludeOutputs, guardOutput } from "../shared/overlap.ts";
import { applySeverities } from "../shared/severities.ts";
import { findUnbuilt } from "../shared/unbuilt.ts";
import { type BuildOptions, type BuildResult, outputFolder, type SkippedCounts, type TargetSummary } from "./types.ts";

type Counts = Pick<TargetSummary, "skills" | "commands" | "agents" | "filtered" | "degraded" | "leftOut">;

function countsOf(source: Source, target: string, { exposed, diagnostics }: Plan): Counts {
  const built = (kind: string): number => exposed.filter(({ skill }) => skill.kind === kind).length;
  const reported = (...codes: string[]): number =>
    unique(diagnostics.filter(({ code }) => codes.includes(code)).map(({ file, skill }) => `${file} ${skill}`)).length;
  const filtered = source.packages
    .flatMap((pkg) => [...pkg.skills, ...pkg.agents])
    .filter((skill) => !variantFor(skill, target)).length;
  return {
    skills: built("skill"),
    commands: built("command"),
    agents: built("agent"),
    filtered,
    degraded: reported("emulated", "not-supported"),
    leftOut: reported("left-out"),
  };
}

interface Run {
  source: Source;
  options: BuildOptions;
  cache?: WriteCache;
  diagnostics: Diagnostic[];
  outputFiles: OutputFile[];
  fates: Fates;
}

async function buildTarget(
  { source, options, cache, diagnostics, outputFiles, fates }: Run,
  adapter: Adapter,
  root: string,
): Promise<TargetSummary> {
  const target = adapter.id;
  const owned = source.broken.length > 0 ? probe(() => [...currentManifest({ root }).files]) : undefined;
  const kept = owned?.flatMap(([path, { owner }]) => (isBroken(source, owner) ? path : []));
  const plan = await planFor(source, adapter, { layout: "build", kept }, options);
  fates.add(target, plan);
  const bounds = boundsOf(options, outputFolder(options));
  const job = {
    bounds,
    root,
    plan,
    cache,
    force: options.force,
    keeps: (owner: string) => isBroken(source, owner),
    isSource: (path: string) => isWithinOnDisk(source.root, path),
  };
  const writeJob = (): Promise<WriteResult> =>
    write([job], { dryRun: options.check, progress: (done, total) => options.onProgress?.({ target, done, total }) });
  // A built output can serve as the client's home, so it may record hooks that the user has trusted.
  const trust = options.check || !statIfPresent(root) ? undefined : await adapter.hookTrust?.();
  const result = await (trust
    ? trust.keep({ root, home: root, guard: (file) => requireInBounds(file, bounds) }, { entries: [] }, writeJob)
    : writeJob());
  const output = result.outputs[0] as WriteSummary;
  for (const found of plan.diagnostics) diagnostics.push(found);
  for (const found of [...result.diagnostics, ...(options.check ? drift(output) : [])])
    diagnostics.push({ ...found, target });
  if (!cache) for (const file of result.outputFiles()) outputFiles.push(file);
  const usage = (await adapter.target()).usage(root, source.isCollection);
  const { written, removed, unchanged } = output;
  return {
    target,
    path: root,
    ...countsOf(source, target, plan),
    written: written.length,
    removed: removed.length,
    unchanged,
    notes: plan.notes,
    usage,
  };
}

/** Loads a source, and writes each target. `outputFiles` is the state of the outputs afterwards, for the build cache. */
export async function buildFrom(
  location: Location,
  options: BuildOptions,
  files: Files,
  cache?: WriteCache,
): Promise<{ result: BuildResult; outputFiles: OutputFile[] }> {
  const out = outputFolder(options);
  // If the output folder is the source's root, a folder named after a target may be the author's, so it is still read.
  const outputs = realPathOf(out) === location.root ? [] : ADAPTERS.map(({ id }) => join(out, id));
  const { source, tree, diagnostics } = await load(location, {
    exclusions: [excludeOutputs(location.root, outputs)],
    files,
  });
  const adapters = chooseTargets(options, source.config);
  for (const { id } of adapters) guardOutput(source, join(out, id));

  const run: Run = { source, options, cache, diagnostics, outputFiles: [], fates: new Fates(source, tree) };
  const targets: TargetSummary[] = [];
  for (const adapter of adapters) {
    try {
      targets.push(await buildTarget(run, adapter, join(out, adapter.id)));
    } catch (error) {
      diagnostics.push(...explain(error).map((refusal) => ({ ...refusal, target: adapter.id })));
    }
  }
  const skipped: SkippedCounts = { skills: 0, commands: 0, agents: 0, hooks: 0, servers: 0 };
  for (const kind of findUnbuilt(source, tree, run.fates).values()) skipped[kind]++;
  return {
    result: { ...applySeverities(source, diagnostics, options.strict), root: source.root, targets, skipped },
    outputFiles: run.outputFiles,
  };
}
