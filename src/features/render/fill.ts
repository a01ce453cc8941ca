import { isExample, mapSkillText, segmentsOf, text } from "../../body/segments.ts";
import type { Segment } from "../../model/segment.ts";
import type { Skill } from "../../model/skill.ts";
import type { Input } from "./input.ts";

/** `results` are those of earlier steps. */
function valueFor(segment: Segment, input: Input, results?: Map<string, string>): string | undefined {
  switch (segment.kind) {
    case "input":
      return input.text;
    case "argument":
      return input.words[segment.index] ?? (segment.name || segment.isEmptyIfMissing ? "" : `$${segment.index}`);
    case "variable":
      return input.values.get(segment.name);
    case "step":
      return results?.get(segment.name);
    default:
      return undefined;
  }
}

/** The skill with its values in place, in one pass: each becomes text, and is never read again. */
export function fill(skill: Skill, input: Input, results?: Map<string, string>): Skill {
  // What was typed must not become a part of a command. Such a snippet is left for the model to run, under the client's rules.
  const defused = mapSkillText(skill, (segment) => {
    const isOpen =
      segment.kind === "shell" &&
      !isExample(segment) &&
      segment.parts.some((part) => valueFor(part, input, results) !== undefined);
    return isOpen
      ? [text("(the output of this command, which you should run first: "), ...segment.parts, text(")")]
      : segment;
  });
  const filled = mapSkillText(defused, (segment) => {
    const value = valueFor(segment, input, results);
    return value === undefined ? segment : text(value);
  });
  return { ...filled, inputVariables: undefined };
}

/** What to append to a skill that has no place for the input. */
export function leftOver(skill: Skill, { text: typed, words }: Input): string {
  const isPlaced = segmentsOf(skill).some(
    (segment) => segment.kind === "input" || (segment.kind === "argument" && segment.index < words.length),
  );
  return isPlaced || typed.trim() === "" ? "" : `\n\n${typed}`;
}
