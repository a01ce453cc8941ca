// The input of a lint rule, and helpers that locate its findings.

import { readFileSync } from "node:fs";
import type { SourceTree } from "../../files/tree.ts";
import type { Code } from "../../model/catalogue.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { LIMITS } from "../../model/limits.ts";
import type { Package } from "../../model/package.ts";
import type { Resource } from "../../model/resource.ts";
import type { Skill } from "../../model/skill.ts";
import { lineAt } from "../../util/text.ts";
import { count } from "../../util/wording.ts";

export interface Subject {
  skill: Skill;
  /** The text of the skill's file. */
  text: string;
  pkg: Package;
  tree: SourceTree;
}

export type Rule = (subject: Subject) => Diagnostic[];

/** A finding at a header field. */
export function atField(
  { skill }: Subject,
  field: string,
  code: Code,
  message: string,
  details?: Partial<Diagnostic>,
): Diagnostic {
  return diagnostic(code, message, { file: skill.file, line: skill.lines[field] ?? 1, skill: skill.id, ...details });
}

/** A rule reports this many findings for one file, and counts the rest. Finding the line of each would take quadratic time. */
const MAX_FINDINGS = 100;

/** Findings in the skill's file, each at an offset or at the first occurrence of a text. */
export function atTexts(
  { skill, text }: Subject,
  code: Code,
  findings: [where: number | string, message: string][],
): Diagnostic[] {
  const place = { file: skill.file, skill: skill.id };
  const named = findings.slice(0, MAX_FINDINGS).map(([where, message]) => {
    const offset = typeof where === "number" ? where : text.indexOf(where);
    return diagnostic(code, message, { ...place, line: offset < 0 ? undefined : lineAt(text, offset) });
  });
  const more = findings.length - named.length;
  return more > 0
    ? [...named, diagnostic(code, `The file has ${count(more, "more finding")} of this kind.`, place)]
    : named;
}

/** The text of a resource that is not binary. */
export function textOf({ from, size }: Resource): string | undefined {
  if (from === "") return undefined;
  const bytes = size <= LIMITS.documentBytes ? readFileSync(from) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
}
