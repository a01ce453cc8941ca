import { type BodyContext, parseBody } from "../body/parse.ts";
import { allSegments } from "../body/segments.ts";
import { fail } from "../model/diagnostic.ts";
import type { Fields } from "../model/schemas.ts";
import type { Orchestration, Step } from "../model/skill.ts";
import { unique } from "../util/collections.ts";
import { didYouMean } from "../util/wording.ts";

const CALLER = "__parent__";

/** Checks the graph, and orders it so that each step follows those it needs. `runnable` are the providers that can run one. */
export function normalizeSteps(
  config: NonNullable<Fields["orchestrationConfig"]>,
  context: BodyContext,
  runnable: string[],
): Orchestration {
  const { place } = context;
  const names = config.steps.map((step) => step.name);
  const steps = new Map<string, Step>();
  for (const { name, providerId = CALLER, promptTemplate, dependsOn = [] } of config.steps) {
    if (steps.has(name)) fail("invalid-steps", `Two steps are named "${name}".`, place);
    const provider = providerId === CALLER ? undefined : context.providerNames(providerId, `The step "${name}"`, place);
    if (provider && !runnable.includes(provider)) {
      fail(
        "unknown-provider",
        `The step "${name}" names "${providerId}". A step runs on ${runnable.join(", ")} or ${CALLER}.`,
        place,
      );
    }
    const prompt = parseBody(promptTemplate.trim(), { ...context, steps: names });
    // Using a result is depending on it.
    const needs = unique([
      ...dependsOn,
      ...allSegments(prompt).flatMap((segment) => (segment.kind === "step" ? segment.name : [])),
    ]);
    const unknown = needs.find((need) => !names.includes(need));
    if (unknown)
      fail(
        "invalid-steps",
        `The step "${name}" needs "${unknown}", which is no step.${didYouMean(unknown, names)}`,
        place,
      );
    steps.set(name, { name, provider, prompt, dependsOn: needs });
  }

  const ordered = new Set<Step>();
  const visit = (name: string, trail: string[]): void => {
    const step = steps.get(name) as Step;
    if (ordered.has(step)) return;
    if (trail.includes(name))
      fail(
        "invalid-steps",
        `The steps form a cycle: ${[...trail.slice(trail.indexOf(name)), name].join(" → ")}.`,
        place,
      );
    for (const need of step.dependsOn) visit(need, [...trail, name]);
    ordered.add(step);
  };
  for (const name of names) visit(name, []);
  return {
    steps: [...ordered],
    mergeStrategy: config.mergeStrategy ?? "concatenate",
    outputFormat: config.outputFormat,
  };
}
