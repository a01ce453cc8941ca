import { printBody } from "../adapt/body.ts";
import type { Segment, Skill } from "../model/package.ts";
import { mapSkillText, segmentsOf, text } from "../model/segments.ts";
import type { Input } from "./input.ts";

export interface Values {
  input: Input;
  skillDir: string;
  packageDir: string;
  /** The results of earlier steps. */
  results?: Map<string, string>;
}

function valueFor(segment: Segment, { input, skillDir, packageDir, results }: Values): string | undefined {
  switch (segment.kind) {
    case "input":
      return input.text;
    case "argument":
      return input.words[segment.index] ?? (segment.name ? "" : `$${segment.index}`);
    case "variable":
      return input.values.get(segment.name);
    case "skillDir":
      return skillDir;
    case "packageDir":
      return packageDir;
    case "step":
      return results?.get(segment.name);
    default:
      return undefined;
  }
}

export function takesInput(skill: Skill, { words }: Input): boolean {
  return segmentsOf(skill).some(
    (segment) => segment.kind === "input" || (segment.kind === "argument" && segment.index < words.length),
  );
}

/** The prompt, in one pass: a value becomes text, and is never read again. No snippet runs. */
export function fill(skill: Skill, values: Values, appendsInput = !takesInput(skill, values.input)): string {
  const filled = mapSkillText(skill, (segment) => {
    const value = valueFor(segment, values);
    return value === undefined ? segment : text(value);
  });
  const prompt = printBody(
    { ...filled, inputVariables: undefined },
    { skillDir: { placeholder: "" }, packageDir: { placeholder: "" } },
  );
  return appendsInput && values.input.text.trim() ? `${prompt}\n\n${values.input.text}` : prompt;
}
