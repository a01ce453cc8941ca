// What a rule looks at.
import type { Code } from "../model/catalogue.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import type { Resource, Skill } from "../model/package.ts";
import { borrowFile, lineAt } from "../read/disk.ts";
import type { SourceTree } from "../read/tree.ts";

export interface Subject {
  skill: Skill;
  /** The text of its file. */
  text: string;
  /** The folder of its package. */
  home: string;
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

/** A finding at an offset in the file, or at the first place that holds a text. */
export function atText({ skill, text }: Subject, where: number | string, code: Code, message: string): Diagnostic {
  const offset = typeof where === "number" ? where : text.indexOf(where);
  return diagnostic(code, message, {
    file: skill.file,
    line: offset < 0 ? undefined : lineAt(text, offset),
    skill: skill.id,
  });
}

/** The text of a resource that is not binary. */
export function textOf({ from, size }: Resource): string | undefined {
  if (from === "") return undefined;
  const bytes = size <= LIMITS.documentBytes ? borrowFile(from, size) : undefined;
  return bytes && !bytes.includes(0) ? bytes.toString() : undefined;
}
