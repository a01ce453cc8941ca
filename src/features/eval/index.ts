import type { Adapter } from "../../adapter.ts";
import { allEnded, limiter } from "../../launch/pool.ts";
import { missingClient } from "../../launch/require.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import {
  attempt,
  type Diagnostic,
  diagnostic,
  isError,
  type Outcome,
  SkillcError,
  settle,
} from "../../model/diagnostic.ts";
import type { Plan } from "../../model/plan.ts";
import type { Skill } from "../../model/skill.ts";
import type { Loaded } from "../../pipeline.ts";
import { planFor } from "../../pipeline.ts";
import { adapterFor, chooseTargets, clientOf } from "../../registry.ts";
import { userOf } from "../../util/user.ts";
import { DEFAULT_CONCURRENCY } from "../exec/ask.ts";
import type { AskOptions } from "../exec/types.ts";
import { type ConsentOptions, grantsOf, requireConsent } from "../shared/consent.ts";
import { findExposure } from "../shared/exposure.ts";
import type { SourceOptions } from "../shared/find.ts";
import { openSource } from "../shared/open.ts";
import { findSkill } from "../shared/select.ts";
import { applySeverities } from "../shared/severities.ts";
import { type Case, readCases } from "./cases.ts";
import { runTrial } from "./trial.ts";
import type { Trial } from "./types.ts";

export interface EvalOptions extends SourceOptions, TargetOptions, AskOptions, ConsentOptions {
  /** How often each case runs on each client. Defaults to 1. */
  runs?: number;
  /** The share of judged runs that must pass. Defaults to 1. */
  threshold?: number;
  /** Only the cases whose names hold one of these texts. */
  cases?: string[];
  /** Only count the runs. */
  dryRun?: boolean;
  /** Called with 0 before anything starts, and after each run. Each run is at least one call to a model. */
  onProgress?: (done: number, total: number) => void;
}

export interface CaseResult {
  name: string;
  file: string;
  prompt: string;
  /** By target. A target that the case is not for is absent. */
  runs: Record<string, Trial[]>;
}

export interface EvalResult extends Outcome {
  root?: string;
  targets: string[];
  cases: CaseResult[];
  /** Counts of runs. An error counts as failed. */
  planned: number;
  passed: number;
  failed: number;
  unobservable: number;
}

/** The plan for each installed client. A missing client is an error if it was named as a target, and otherwise a warning. */
async function installedPlans(
  { source }: Loaded,
  options: EvalOptions,
  diagnostics: Diagnostic[],
): Promise<Map<Adapter, Plan>> {
  const isAsked = Boolean(options.targets?.length);
  const plans = new Map<Adapter, Plan>();
  for (const adapter of chooseTargets(options, source.config).filter(({ client }) => client || isAsked)) {
    const missing = missingClient(await clientOf(adapter), userOf(options).env);
    if (missing) diagnostics.push({ ...missing, target: adapter.id, severity: isAsked ? "error" : "warning" });
    else plans.set(adapter, await planFor(source, adapter, { layout: "session" }, options));
  }
  return plans;
}

/** A case runs on a client that has every skill that must trigger, and at least one of the skills that the case names. */
function suits({ expected, targets }: Case, skills: Map<string, Skill>, adapter: Adapter, plan: Plan): boolean {
  const has = (name: string): boolean => findExposure(plan, skills.get(name) as Skill) !== undefined;
  const hasSkills =
    [...expected].every(([name, mustTrigger]) => !mustTrigger || has(name)) &&
    (expected.size === 0 || [...expected.keys()].some(has));
  return hasSkills && (targets?.map(adapterFor).includes(adapter) ?? true);
}

/** Runs the cases of evals/*.yaml on each client, with the user's own login. */
export function evaluate(options: EvalOptions = {}): Promise<EvalResult> {
  const none = { planned: 0, passed: 0, failed: 0, unobservable: 0 };
  return settle<EvalResult>({ targets: [], cases: [], ...none }, async () => {
    const loaded = await openSource(options, true);
    const { source, diagnostics } = loaded;
    const cases = readCases(loaded, diagnostics).filter(
      ({ name }) => !options.cases?.length || options.cases.some((part) => name.includes(part)),
    );
    const skills = new Map<string, Skill>();
    for (const { expected, file } of cases) {
      const problems: Diagnostic[] = [];
      for (const name of expected.keys())
        attempt(problems, () => skills.set(name, findSkill({ ...loaded, diagnostics: [] }, name)));
      diagnostics.push(...problems.map((found) => ({ ...found, file })));
    }
    const plans = await installedPlans(loaded, options, diagnostics);
    // Calls cost money, so none is made for a source with errors.
    if (diagnostics.some(isError)) throw new SkillcError(diagnostics);
    const pairs = cases.map((evalCase) => ({
      evalCase,
      adapters: [...plans].flatMap(([adapter, plan]) => (suits(evalCase, skills, adapter, plan) ? adapter : [])),
    }));
    const runs = Math.floor(options.runs ?? 1);
    const planned = pairs.reduce((sum, { adapters }) => sum + adapters.length * runs, 0);
    if (planned === 0)
      throw new SkillcError([
        ...diagnostics,
        diagnostic("invalid-case", "There is no case in evals/*.yaml that an installed client can run."),
      ]);
    const targets = [...plans.keys()].map(({ id }) => id);
    if (options.dryRun)
      return { ...applySeverities(source, diagnostics), root: source.root, targets, cases: [], ...none, planned };
    const scripts = cases.flatMap(({ checks, files }) => [
      ...checks.flatMap(({ script }) => (script ? `eval script: ${script}` : [])),
      ...Object.keys(files).flatMap((path) => (path.startsWith(".") ? `eval workspace file: ${path}` : [])),
    ]);
    if (loaded.isRemote) await requireConsent([...grantsOf(source.packages), ...scripts], options);

    const limit = limiter(options.concurrency ?? DEFAULT_CONCURRENCY);
    const done: Trial[] = [];
    options.onProgress?.(0, planned);
    const results = await allEnded(
      pairs.map(async ({ evalCase, adapters }): Promise<CaseResult> => {
        const trial = async (adapter: Adapter): Promise<Trial> => {
          const result = await runTrial(evalCase, skills, source, adapter, userOf(options), options);
          done.push(result);
          options.onProgress?.(done.length, planned);
          return result;
        };
        const byTarget = adapters.map(async (adapter) => [
          adapter.id,
          await allEnded(Array.from({ length: runs }, () => limit(() => trial(adapter)))),
        ]);
        return {
          name: evalCase.name,
          file: evalCase.file,
          prompt: evalCase.prompt,
          runs: Object.fromEntries(await allEnded(byTarget)),
        };
      }),
    );
    const [passed = 0, unobservable = 0] = ["passed", "unobservable"].map(
      (wanted) => done.filter(({ status }) => status === wanted).length,
    );
    const judged = planned - unobservable;
    if (judged === 0 || passed / judged < (options.threshold ?? 1)) {
      diagnostics.push(
        diagnostic(
          "below-threshold",
          judged === 0 ? "No run could be judged." : `${passed} of ${judged} judged runs passed.`,
        ),
      );
    }
    return {
      ...applySeverities(source, diagnostics),
      root: source.root,
      targets,
      cases: results,
      planned,
      passed,
      failed: judged - passed,
      unobservable,
    };
  });
}
