import type { Package, Skill } from "./package.ts";

/** Each skill and subagent of a package, and what it is for each provider. */
export function allVariants({ skills, agents }: Package): Skill[] {
  return [...skills, ...agents].flatMap((skill) => [skill, ...Object.values(skill.variants)]);
}
