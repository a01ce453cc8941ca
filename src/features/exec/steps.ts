// Builds the prompt of each step of an orchestration, and joins the results into one answer.

import { allSegments, text } from "../../body/segments.ts";
import type { Orchestration, Skill, Step } from "../../model/skill.ts";
import { fill, leftOver } from "../render/fill.ts";
import type { Input } from "../render/input.ts";

/** A step's prompt is the skill's body, then the step's own text, then each needed result that has no placeholder in it. */
export function skillForStep(skill: Skill, step: Step, input: Input, results: Map<string, string>): Skill {
  const { steps, mergeStrategy, outputFormat } = skill.orchestration as Orchestration;
  const own: Skill = {
    ...skill,
    type: "prompt",
    orchestration: undefined,
    body: [...skill.body, ...(skill.body.length > 0 ? [text("\n\n")] : []), ...step.prompt],
  };
  const placed = allSegments(step.prompt).flatMap((segment) => (segment.kind === "step" ? segment.name : []));
  const appended = [
    step.dependsOn.length === 0 ? leftOver(own, input) : "",
    ...step.dependsOn
      .filter((name) => !placed.includes(name))
      .map((name) => `\n\nThe result of the step "${name}":\n\n${results.get(name)}`),
    outputFormat && (mergeStrategy === "concatenate" || step === steps.at(-1)) ? `\n\nFormat: ${outputFormat}` : "",
  ];
  return fill({ ...own, body: [...own.body, text(appended.join(""))] }, input, results);
}

export function concatenate(results: { name: string; answer?: string }[]): string {
  return results
    .flatMap(({ name, answer }) => (answer === undefined ? [] : `## ${name}\n\n${answer.trim()}`))
    .join("\n\n");
}
