import { attempt, type Diagnostic, fail, isError, SkillcError } from "../../model/diagnostic.ts";
import type { Package, Selection, Source } from "../../model/package.ts";
import type { Skill } from "../../model/skill.ts";
import type { Loaded } from "../../pipeline.ts";
import { variantFor } from "../../resolve/target.ts";
import { isWithin } from "../../util/paths.ts";
import { didYouMean } from "../../util/wording.ts";

/** In a selection, this stands for every skill. */
export const EVERY_SKILL = "*";

/** Whether a name that a user gives is one of a skill's. */
export function isNamedBy(skill: Skill, name: string): boolean {
  return namesFor(skill).includes(bareName(name));
}

function bareName(name: string): string {
  return name.replace(/^[/$]/, "");
}

function namesFor({ id, package: owner, slash, name }: Skill): string[] {
  return [id, `${owner}/${id}`, `${owner}:${id}`, slash ?? id, name];
}

function tagsOf({ tags = [], category }: Skill): string[] {
  return [...tags, ...(category ? [category] : [])].map((tag) => tag.toLowerCase());
}

/** Whether a package has hooks but no enabled skill. No selection could name such a package, so every selection keeps it. */
export function isGuardOnly({ skills, hooks }: Package): boolean {
  return hooks.length > 0 && !skills.some(({ enabled }) => enabled);
}

/** Keeps the chosen skills. A package that has one keeps its hooks, servers and subagents too. */
export function select(source: Source, { skills = [], tags = [] }: Selection): Source {
  if (skills.length + tags.length === 0) return source;
  const all = source.packages.flatMap((pkg) => pkg.skills).filter(({ enabled }) => enabled);
  const matching = (wanted: string, noun: string, labelsOf: (skill: Skill) => string[]): Skill[] => {
    const found = all.filter((skill) => labelsOf(skill).includes(wanted));
    const hint =
      source.broken.length > 0
        ? "Some files of the source have errors. `skillc list` shows them."
        : "See `skillc list`.";
    return found.length > 0
      ? found
      : fail("unknown-skill", `There is no ${noun} "${wanted}".${didYouMean(wanted, all.flatMap(labelsOf))}`, { hint });
  };
  const chosen = new Set([
    ...skills.flatMap((name) => (name === EVERY_SKILL ? [] : matching(bareName(name), "skill", namesFor))),
    ...tags.flatMap((tag) => matching(tag.toLowerCase(), "tag", tagsOf)),
  ]);
  if (skills.includes(EVERY_SKILL)) return source;
  const kept = source.packages.flatMap((pkg) => {
    const own = pkg.skills.filter((skill) => chosen.has(skill));
    return own.length > 0 || isGuardOnly(pkg) ? { ...pkg, skills: own } : [];
  });
  return { ...source, packages: kept };
}

/**
 * The diagnostics of a source, for a run that has only `chosen` of it. An error in anything else stops nothing. It stays
 * a warning where a tag selects, as the broken skill may have that tag.
 */
export function diagnosticsFor(
  { source, diagnostics }: Pick<Loaded, "source" | "diagnostics">,
  chosen: Source,
  { skills = [], tags = [] }: Selection,
): Diagnostic[] {
  if (skills.length + tags.length === 0 || skills.includes(EVERY_SKILL)) return diagnostics;
  const kept = chosen.packages.flatMap((pkg) => pkg.skills);
  const keptNames = new Set(chosen.packages.map(({ name }) => name));
  const dropped = source.packages.filter(({ name }) => !keptNames.has(name));
  const keptFolders = source.packages.filter(({ name }) => keptNames.has(name)).map(({ folder }) => folder);
  // A broken file with a chosen skill's name may be that skill's version for one client.
  const unchosenSkills = source.brokenSkills.filter(
    ({ path, name }) =>
      !kept.some((skill) => isWithin(path, skill.file) || (name !== undefined && isNamedBy(skill, name))),
  );
  const isUnchosen = (file: string): boolean => {
    const holders = [...unchosenSkills.map(({ path }) => path), ...dropped.map(({ folder }) => folder)];
    // Folders may lie in each other, and the nearest one decides.
    const depthIn = (folders: string[]): number =>
      Math.max(-1, ...folders.filter((folder) => isWithin(folder, file)).map(({ length }) => length));
    return depthIn(holders) > depthIn(keptFolders);
  };
  return diagnostics.map((found) =>
    isError(found) && found.file !== undefined && isUnchosen(found.file)
      ? { ...found, severity: tags.length > 0 ? "warning" : "info", message: `${found.message} It is not selected.` }
      : found,
  );
}

/** A loaded source with only the chosen skills. */
export function selectFrom(loaded: Loaded, selection: Selection): Loaded {
  const source = select(loaded.source, selection);
  return { ...loaded, source, diagnostics: diagnosticsFor(loaded, source, selection) };
}

/** Finds the single skill with a name. If there is none, it also throws the source's errors, which may be the reason. */
export function findSkill({ source, diagnostics }: Loaded, name: string, target?: string): Skill {
  const errors = diagnostics.filter(isError);
  const chosen = attempt(errors, () => select(source, { skills: [name] }));
  if (!chosen) throw new SkillcError(errors);
  const named = chosen.packages.flatMap(({ skills }) => skills);
  const forTarget = named.filter((skill) => target === undefined || variantFor(skill, target));
  const [skill, ...others] = forTarget.length > 0 ? forTarget : named;
  if (others.length > 0)
    fail(
      "unknown-skill",
      `"${name}" could be ${named.map(({ package: owner, id }) => `${owner}/${id}`).join(" or ")}.`,
      { hint: "Name one of them, or a --target." },
    );
  return skill as Skill;
}
