// The third stage: from the model to one target's plan.
import type { Adapter, Layout } from "../model/adapter.ts";
import type { User } from "../model/client.ts";
import { type Diagnostic, fail } from "../model/diagnostic.ts";
import { idOf } from "../model/ids.ts";
import type { Skill, Source } from "../model/package.ts";
import { isWithin, toSlashes } from "../model/paths.ts";
import { type Exposure, inOrder, type Plan } from "../model/plan.ts";
import { allHooks } from "../model/variants.ts";
import { packagesFor } from "../normalize/target.ts";
import { settingsFor, type TargetOptions } from "./targets.ts";

export interface Destination {
  layout: Layout;
  /** Absolute. Only layouts that stay where they are get to see it. */
  root?: string;
  user?: User;
}

export async function planFor(
  source: Source,
  adapter: Adapter,
  { layout, root, user }: Destination,
  options: TargetOptions = {},
): Promise<Plan> {
  const compiler = await adapter.compiler();
  const diagnostics: Diagnostic[] = [];
  const packages = packagesFor(
    source.packages,
    adapter.id,
    { ...compiler, isNamespaced: compiler.isNamespaced(layout) },
    diagnostics,
  );
  const plan = compiler.plan({
    // The shell parser is slow to load, and most sources have no hook.
    packages: packages.some((pkg) => allHooks(pkg).length > 0)
      ? packages.map((await import("../normalize/quoting.ts")).withQuotedHooks)
      : packages,
    metadata: source.metadata,
    isCollection: source.isCollection,
    settings: settingsFor(adapter, source.config, options),
    layout,
    user,
    root: root && (layout === "session" || layout === "user") ? toSlashes(root) : undefined,
  });
  return { ...plan, entries: inOrder(plan.entries), diagnostics: [...diagnostics, ...plan.diagnostics] };
}

/** What was built from a file that now has errors is kept as it was, and so is what its package had for it. */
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
