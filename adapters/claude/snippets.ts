// The shell snippets of another client's format.
import { type SegmentOf, snippet } from "../../src/body/print.ts";
import { segmentsOf } from "../../src/body/segments.ts";
import type { Draft } from "../../src/emit/draft.ts";
import type { Skill } from "../../src/model/skill.ts";

/** A snippet and a mention of a file count only after a space. One can be added after a bracket or a colon, and nowhere else. */
export function spaceAfter(before: string): string | undefined {
  const last = before.slice(-1);
  return last.trim() === "" ? "" : /[(:]/.test(last) ? " " : undefined;
}

/** A snippet of a client that quotes the input, and that goes on if the command fails. Claude Code does neither. */
export function tolerantSnippet(segment: SegmentOf<"shell">, command: string, before: string): string | undefined {
  const space = spaceAfter(before);
  const isPlain =
    !segment.fenced && !/#|[;&|\\]\s*$/.test(command) && !segment.parts.some(({ kind }) => kind === "input");
  return isPlain && space !== undefined ? space + snippet(segment, `${command} || true`) : undefined;
}

export function reportSnippets(draft: Draft, skill: Skill): void {
  if (segmentsOf(skill).some((segment) => segment.kind === "shell" && segment.quotesInput))
    draft.reportOn(
      skill,
      "",
      "emulated",
      "Claude Code does not ask before a snippet: unless it only reads, or a rule allows it, the whole command fails. A snippet that holds the input, or stands inside quotes, is left for the model to run.",
      { severity: "warning", hint: "Tell Claude Code's users which commands to allow." },
    );
}
