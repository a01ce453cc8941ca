import { join, resolve } from "node:path";
import { excludeOutputs, guardOutput } from "../compile/guard.ts";
import { type Loaded, load } from "../compile/load.ts";
import { isBroken, planFor } from "../compile/plan.ts";
import { ADAPTERS, chooseTargets } from "../compile/targets.ts";
import { verdict } from "../compile/verdict.ts";
import type { Adapter } from "../model/adapter.ts";
import { unique } from "../model/collections.ts";
import { type Diagnostic, explain } from "../model/diagnostic.ts";
import type { Source } from "../model/package.ts";
import { isWithinOnDisk } from "../model/paths.ts";
import type { Plan } from "../model/plan.ts";
import { variantFor } from "../normalize/target.ts";
import { realPathOf } from "../read/disk.ts";
import type { Location } from "../read/source.ts";
import { drift, type Written, write } from "../write/writer.ts";
import type { BuildOptions, BuildResult, TargetSummary } from "./types.ts";

type Counts = Pick<TargetSummary, "skills" | "commands" | "agents" | "filtered" | "degraded" | "leftOut">;

function countsOf(source: Source, target: string, { exposed, diagnostics }: Plan): Counts {
  const built = (kind: string): number => exposed.filter(({ skill }) => skill.kind === kind).length;
  const reported = (...codes: string[]): number =>
    unique(diagnostics.filter(({ code }) => codes.includes(code)).map(({ file, skill }) => `${file} ${skill}`)).length;
  const filtered = source.packages
    .flatMap((one) => [...one.skills, ...one.agents])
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

async function buildTarget(
  source: Source,
  adapter: Adapter,
  root: string,
  options: BuildOptions,
  diagnostics: Diagnostic[],
): Promise<TargetSummary> {
  const target = adapter.id;
  const plan = await planFor(source, adapter, { layout: "build" }, options);
  const job = {
    root,
    plan,
    force: options.force,
    keeps: (owner: string) => isBroken(source, owner),
    isSource: (path: string) => isWithinOnDisk(source.root, path),
  };
  const result = await write([job], {
    dryRun: options.check,
    progress: (done, total) => options.onProgress?.({ target, done, total }),
  });
  const output = result.outputs[0] as Written;
  for (const found of plan.diagnostics) diagnostics.push(found);
  for (const found of [...result.diagnostics, ...(options.check ? drift(output) : [])])
    diagnostics.push({ ...found, target });
  const usage = (await adapter.compiler()).usage(root, source.isCollection);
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

export function outputFolder(options: BuildOptions): string {
  return resolve(options.cwd ?? ".", options.out ?? "dist");
}

export function loadForBuild(location: Location, options: BuildOptions): Loaded {
  const out = outputFolder(options);
  // Beside the source's own folders, one that is named for a target may be the author's.
  const outputs = realPathOf(out) === location.root ? [] : ADAPTERS.map(({ id }) => join(out, id));
  return load(location, [excludeOutputs(location.root, outputs)]);
}

export async function buildLoaded({ source, diagnostics: found }: Loaded, options: BuildOptions): Promise<BuildResult> {
  const diagnostics = [...found];
  const roots = new Map(
    chooseTargets(options, source.config).map((adapter) => [adapter, join(outputFolder(options), adapter.id)]),
  );
  for (const root of roots.values()) guardOutput(source, root);
  const targets: TargetSummary[] = [];
  for (const [adapter, root] of roots) {
    try {
      targets.push(await buildTarget(source, adapter, root, options, diagnostics));
    } catch (error) {
      diagnostics.push(...explain(error).map((refusal) => ({ ...refusal, target: adapter.id })));
    }
  }
  return { ...verdict(source, diagnostics, options.strict), root: source.root, targets };
}
