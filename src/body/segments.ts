import type { Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";

/** Every segment, with those inside others. */
export function allSegments(segments: Segment[], into?: Segment[]): Segment[] {
  if (!into && !segments.some((segment) => "parts" in segment)) return segments;
  const all = into ?? [];
  for (const segment of segments) {
    all.push(segment);
    if ("parts" in segment) allSegments(segment.parts, all);
  }
  return all;
}

/** Replaces segments at every depth, and joins the texts that become neighbours. What stays the same is not copied. */
export function mapSegments(segments: Segment[], map: (segment: Segment) => Segment | Segment[]): Segment[] {
  const result: Segment[] = [];
  const add = (next: Segment): void => {
    const last = result.at(-1);
    if (next.kind === "text" && last?.kind === "text") result[result.length - 1] = text(last.text + next.text);
    else result.push(next);
  };
  for (const segment of segments) {
    const parts = "parts" in segment ? mapSegments(segment.parts, map) : undefined;
    const mapped = map(parts && "parts" in segment && parts !== segment.parts ? { ...segment, parts } : segment);
    if (Array.isArray(mapped)) mapped.forEach(add);
    else add(mapped);
  }
  return result.length === segments.length && result.every((segment, index) => segment === segments[index])
    ? segments
    : result;
}

/** Most skills are one text, with nothing to resolve. */
function isPlainText({ body, orchestration }: Skill): boolean {
  return body.length === 1 && body[0]?.kind === "text" && !orchestration;
}

/** Replaces each list of segments, also those inside a segment. */
export function mapLists(segments: Segment[], map: (segments: Segment[]) => Segment[]): Segment[] {
  return map(
    segments.map((segment) => ("parts" in segment ? { ...segment, parts: mapLists(segment.parts, map) } : segment)),
  );
}

/** Replaces all that a skill says: its body, and the prompts of its steps. */
export function mapTexts(skill: Skill, map: (segments: Segment[]) => Segment[]): Skill {
  const { orchestration } = skill;
  const steps = orchestration?.steps.map((step) => ({ ...step, prompt: map(step.prompt) })) ?? [];
  return { ...skill, body: map(skill.body), orchestration: orchestration && { ...orchestration, steps } };
}

/** Replaces the placeholders in those texts. */
export function mapSkillText(skill: Skill, map: (segment: Segment) => Segment | Segment[]): Skill {
  return isPlainText(skill) ? skill : mapTexts(skill, (segments) => mapSegments(segments, map));
}

/** The words of some segments, without the placeholders that have none. */
export function joinedText(segments: Segment[]): string {
  return allSegments(segments)
    .map((segment) => ("text" in segment ? segment.text : ""))
    .join("");
}

export function segmentsOf(skill: Skill): Segment[] {
  const { body, orchestration } = skill;
  return allSegments(orchestration ? [...body, ...orchestration.steps.flatMap((step) => step.prompt)] : body);
}

export function text(value: string): Segment {
  return { kind: "text", text: value };
}

/** The path that follows a folder's placeholder, up to the first character that a path in prose would not hold. */
export function pathAfter(rest: string): string {
  return (/^["']*[/\\]([\p{L}\p{N}_./\\@+-]{0,1000})/u.exec(rest)?.[1] ?? "")
    .replaceAll("\\", "/")
    .replace(/[./]+$/, "");
}

/** A snippet in a code block is a lesson about snippets. A format that quotes the input uses code blocks for the output. */
export function isExample(segment: Segment): boolean {
  return segment.kind === "shell" && segment.inCode === true && !segment.quotesInput;
}
