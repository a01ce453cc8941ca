import type { ZodMiniType } from "zod/mini";
import { type Diagnostic, diagnostic, SkillcError } from "../model/diagnostic.ts";
import { parseWith } from "../model/forms.ts";
import { FIELDS, type FieldName, type Fields, fieldOf } from "../model/schemas.ts";

export interface SortedFields {
  fields: Fields;
  extras: Record<string, unknown>;
  /** By field name, or by key for the extras. */
  lines: Record<string, number>;
}

/** A blank value counts as absent. An empty `tools` says "none". */
export function isBlank(name: FieldName, value: unknown): boolean {
  return value === null || (value === "" && name !== "tools");
}

/** Sorts a header into known fields, under their one name, and the rest. Every bad field is reported at once. */
export function sortFields(data: Record<string, unknown>, file: string, lineOf: (key: string) => number): SortedFields {
  const fields: Record<string, unknown> = {};
  const spellings = new Map<string, string>();
  const extras: [string, unknown][] = [];
  const lines: Record<string, number> = {};
  const problems: Diagnostic[] = [];
  for (const [key, value] of Object.entries(data)) {
    const name = fieldOf(key);
    const line = lineOf(key);
    lines[name ?? key] = line;
    if (!name) extras.push([key, value]);
    if (!name || isBlank(name, value)) continue;
    const parsed = parseWith(FIELDS[name] as ZodMiniType, value, [key]);
    if ("problem" in parsed) problems.push(diagnostic("invalid-field", parsed.problem, { file, line }));
    else if (name in fields && comparable(fields[name]) !== comparable(parsed.value)) {
      problems.push(
        diagnostic("conflicting-keys", `${spellings.get(name)} and ${key} are one field, and their values differ.`, {
          file,
          line,
        }),
      );
    } else {
      fields[name] = parsed.value;
      spellings.set(name, key);
    }
  }
  if (problems.length > 0) throw new SkillcError(problems);
  return { fields, extras: Object.fromEntries(extras), lines };
}

function comparable(value: unknown): string {
  return JSON.stringify(value).replace(/^"\//, '"');
}
