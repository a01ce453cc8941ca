import type { Adapter } from "../../adapter.ts";
import { allEnded } from "../../launch/pool.ts";
import { missingClient, requireClients } from "../../launch/require.ts";
import type { Env } from "../../model/client.ts";
import { diagnostic, fail, type Outcome, settle, withoutRepeats } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Skill, Step } from "../../model/skill.ts";
import { adapterFor, chooseTargets, clientOf } from "../../registry.ts";
import { variantFor } from "../../resolve/target.ts";
import { unique } from "../../util/collections.ts";
import { userOf } from "../../util/user.ts";
import { parseInput } from "../render/input.ts";
import { type ConsentOptions, grantsOf, requireConsent } from "../shared/consent.ts";
import type { SourceOptions } from "../shared/find.ts";
import { openSource } from "../shared/open.ts";
import { findSkill, isGuardOnly } from "../shared/select.ts";
import { applySeverities } from "../shared/severities.ts";
import { Run } from "./run.ts";
import { concatenate } from "./steps.ts";
import type { RunOptions, StepResult } from "./types.ts";

export interface ExecOptions extends SourceOptions, RunOptions, ConsentOptions {
  skill: string;
  input?: string;
  variables?: Record<string, string>;
  /** The client to run on, and an orchestration's `__parent__`. Defaults to the first installed one that the skill is for. */
  target?: string;
}

export interface ExecResult extends Outcome {
  root?: string;
  /** After a failure, this holds the results of the steps that did finish. */
  answer: string;
  /** A skill without an orchestration has one step. */
  steps: StepResult[];
}

async function chooseCaller(skill: Skill, { config }: Source, target: string | undefined, env: Env): Promise<Adapter> {
  const suitable = chooseTargets({ targets: target ? [target] : undefined }, config).filter(
    ({ id, client }) => variantFor(skill, id) && (client || target),
  );
  for (const adapter of suitable) if (!missingClient(await clientOf(adapter), env)) return adapter;
  return (
    suitable[0] ??
    fail("unknown-skill", `${skill.id} is not for ${target ?? "any client that skillc runs"}.`, { file: skill.file })
  );
}

/** Runs a skill on a client without a terminal. The steps of an orchestration run on their own clients. */
export function exec(options: ExecOptions): Promise<ExecResult> {
  return settle<ExecResult>({ answer: "", steps: [] }, async () => {
    const user = userOf(options);
    const loaded = await openSource(options, true);
    const { source } = loaded;
    const original = findSkill(loaded, options.skill, options.target && adapterFor(options.target).id);
    const caller = await chooseCaller(original, source, options.target, user.env);
    const skill = variantFor(original, caller.id) as Skill;
    const input = parseInput(skill, options.input ?? "", options.variables);
    const steps = skill.orchestration?.steps ?? [{ name: skill.id, prompt: [], dependsOn: [] }];
    const adapterOf = ({ provider }: Step): Adapter => (provider ? adapterFor(provider) : caller);
    requireClients(await Promise.all(unique(steps.map(adapterOf)).map(clientOf)), user.env);
    if (loaded.isRemote)
      await requireConsent(
        grantsOf(source.packages.filter((pkg) => pkg.name === skill.package || isGuardOnly(pkg))),
        options,
      );

    const run = new Run({ source, original, skill, input, user, options });
    const results = await allEnded(steps.map((step) => run.start(step, adapterOf(step))));
    const failures = results
      .filter(({ status }) => status === "failed")
      .map(({ name, target, error }) =>
        diagnostic("client-failed", `"${name}" failed on ${target}. ${error}`, { target, hint: undefined }),
      );
    const isDone = results.every(({ status }) => status === "done");
    const isOneAnswer = !skill.orchestration || (isDone && skill.orchestration.mergeStrategy === "last");
    const { ok, diagnostics } = applySeverities(source, [...withoutRepeats(run.diagnostics), ...failures]);
    return {
      ok: ok && isDone,
      diagnostics,
      root: source.root,
      answer: isOneAnswer ? (results.at(-1)?.answer ?? "") : concatenate(results),
      steps: results,
    };
  });
}
