import { attempt, fail, isError, SkillcError } from "../../model/diagnostic.ts";
import type { Package, Selection, Source } from "../../model/package.ts";
import type { Skill } from "../../model/skill.ts";
import type { Loaded } from "../../pipeline.ts";
import { variantFor } from "../../resolve/target.ts";
import { didYouMean } from "../../util/wording.ts";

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
    ...skills.flatMap((name) => matching(name.replace(/^[/$]/, ""), "skill", namesFor)),
    ...tags.flatMap((tag) => matching(tag.toLowerCase(), "tag", tagsOf)),
  ]);
  const kept = source.packages.flatMap((pkg) => {
    const own = pkg.skills.filter((skill) => chosen.has(skill));
    return own.length > 0 || isGuardOnly(pkg) ? { ...pkg, skills: own } : [];
  });
  return { ...source, packages: kept };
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
