import type { NativeParts, Package } from "../model/package.ts";
import type { Hook } from "../model/programs.ts";
import type { Skill } from "../model/skill.ts";
import { mapValues } from "./collections.ts";

/** Each skill and subagent of a package, and what it is for each provider. */
export function allVariants({ skills, agents }: Package): Skill[] {
  return [...skills, ...agents].flatMap((skill) => [skill, ...Object.values(skill.variants)]);
}

/** The hooks of a package, with those in the headers of its skills and subagents. */
export function allHooks(pkg: Package): Hook[] {
  return [...pkg.hooks, ...allVariants(pkg).flatMap(({ hooks }) => hooks)];
}

/** Replaces each of those lists of hooks. */
export function mapHooks(pkg: Package, map: (hooks: Hook[]) => Hook[]): Package {
  const inSkill = (skill: Skill): Skill =>
    skill.hooks.length + Object.keys(skill.variants).length === 0
      ? skill
      : { ...skill, hooks: map(skill.hooks), variants: mapValues(skill.variants, inSkill) };
  return { ...pkg, hooks: map(pkg.hooks), skills: pkg.skills.map(inSkill), agents: pkg.agents.map(inSkill) };
}

/** The parts of a package that only one format has. */
export function nativePartsOf({ native }: Package, format: string): NativeParts {
  return native.find((parts) => parts.format === format) ?? { format, fields: {}, files: [] };
}

/** A skill that is for its repository's maintainers. The specification wants text under `metadata`. */
export function isInternal({ metadata }: Skill): boolean {
  return String(metadata?.internal) === "true";
}
