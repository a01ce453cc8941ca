// The shell snippets of another client's format.
import { type SegmentOf, snippet } from "../../src/body/print.ts";
import { segmentsOf } from "../../src/body/segments.ts";
import type { Draft } from "../../src/emit/draft.ts";
import type { Skill } from "../../src/model/skill.ts";
import { runsUnasked } from "./read-only.ts";

/** A snippet and a mention of a file count only after a space. One can be added after a bracket or a colon, and nowhere else. */
export function spaceAfter(before: string): string | undefined {
  const last = before.slice(-1);
  return last.trim() === "" ? "" : /[(:]/.test(last) ? " " : undefined;
}

/** Only a line of plain text can be checked here. Claude Code would not quote the input in one. */
function canStay({ fenced, parts }: SegmentOf<"shell">): boolean {
  return !fenced && runsUnasked(parts.map((part) => (part.kind === "text" ? part.text : "$")).join(""));
}

/**
 * A snippet of a client that asks before it runs one, and that goes on if it fails. Claude Code fails the whole command
 * in both cases, so any snippet that it might not run is left for the model.
 */
export function tolerantSnippet(segment: SegmentOf<"shell">, command: string, before: string): string | undefined {
  const space = spaceAfter(before);
  return canStay(segment) && space !== undefined ? space + snippet(segment, `${command} || true`) : undefined;
}

export function reportSnippets(draft: Draft, skill: Skill): void {
  if (segmentsOf(skill).some((segment) => segment.kind === "shell" && segment.quotesInput && !canStay(segment)))
    draft.reportOn(
      skill,
      "",
      "emulated",
      "Claude Code cannot ask before a snippet. So one that does more than read the project, or that holds the input, is left for the model to run.",
      { hint: undefined },
    );
}
