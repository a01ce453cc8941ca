// Finds a source's skills in a plan.
import { fail } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Exposure, Plan } from "../../model/plan.ts";
import type { Skill } from "../../model/skill.ts";
import { idOf } from "../../util/ids.ts";
import { isWithin } from "../../util/paths.ts";

/** Whether an owner is, contains or lies in a source path with errors. Its earlier output is then kept. */
export function isBroken({ broken }: Source, owner: string): boolean {
  return broken.some((path) => isWithin(path, owner) || isWithin(owner, path));
}

/** Whether a skill of a plan has this id of the source, with or without its package's name in front. */
export function isBuiltAs(built: Skill, id: string): boolean {
  return built.id === id || built.id === idOf(`${built.package}-${id}`);
}

/** How a skill of the source appears in a plan. */
export function findExposure({ exposed }: Plan, { id, package: owner }: Skill): Exposure | undefined {
  return exposed.find(({ skill }) => skill.kind !== "agent" && skill.package === owner && isBuiltAs(skill, id));
}

export function exposureOf(plan: Plan, skill: Skill, target: string): Exposure {
  const reason = plan.diagnostics.find(({ code, file }) => code === "left-out" && file === skill.file);
  return (
    findExposure(plan, skill) ??
    fail("unknown-skill", reason?.message ?? `${skill.id} is not for ${target}.`, {
      file: skill.file,
      hint: reason?.hint ?? "`skillc list` shows its targets.",
    })
  );
}
