// A skill with `metadata.internal: true` is for its repository's maintainers. An install has it only if it is named.
import { diagnostic } from "../../model/diagnostic.ts";
import type { Selection, Source } from "../../model/package.ts";
import type { Skill } from "../../model/skill.ts";
import type { Loaded } from "../../pipeline.ts";
import { unique } from "../../util/collections.ts";
import { isInternal } from "../../util/variants.ts";
import { EVERY_SKILL, isNamedBy } from "../shared/select.ts";

/** An empty selection has no internal skills. So where `merged` is one, it keeps those that `parts` have named. */
export function withNamedInternal<T extends Selection>(merged: T, parts: (Selection | undefined)[], source: Source): T {
  if (merged.skills?.length || merged.tags?.length) return merged;
  const internal = source.packages.flatMap(({ skills }) => skills.filter(isInternal));
  const names = unique(parts.flatMap((part) => part?.skills ?? [])).filter((name) =>
    internal.some((skill) => isNamedBy(skill, name)),
  );
  return names.length > 0 ? { ...merged, skills: [EVERY_SKILL, ...names] } : merged;
}

export function withoutInternal(loaded: Loaded, { skills: names = [] }: Selection): Loaded {
  const isKeptOut = (skill: Skill): boolean => isInternal(skill) && !names.some((name) => isNamedBy(skill, name));
  const { source } = loaded;
  const all = source.packages.flatMap(({ skills }) => skills);
  const notes = all.filter(isKeptOut).map(({ id, file, lines }) =>
    diagnostic("entry-skipped", `${id} is marked as internal, so it is not installed.`, {
      file,
      line: lines.metadata,
      skill: id,
      severity: all.every(isKeptOut) ? "warning" : "info",
      hint: `To install it, name it: --skill ${id}.`,
    }),
  );
  const packages = source.packages.map((pkg) => ({ ...pkg, skills: pkg.skills.filter((skill) => !isKeptOut(skill)) }));
  return { ...loaded, source: { ...source, packages }, diagnostics: [...loaded.diagnostics, ...notes] };
}
