// The third stage: from the model to one target's plan.
import type { Adapter, Layout } from "../model/adapter.ts";
import type { User } from "../model/client.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Source } from "../model/package.ts";
import { isWithin, toSlashes } from "../model/paths.ts";
import { inOrder, type Plan } from "../model/plan.ts";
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
  const plan = compiler.plan({
    packages: packagesFor(source.packages, adapter.id, compiler.isNamespaced(layout), diagnostics),
    metadata: source.metadata,
    isCollection: source.isCollection,
    settings: settingsFor(adapter, source.config, options),
    layout,
    user,
    root: root && (layout === "session" || layout === "user") ? toSlashes(root) : undefined,
  });
  return { ...plan, entries: inOrder(plan.entries), diagnostics: [...diagnostics, ...plan.diagnostics] };
}

/** What was built from a file that now has errors is kept as it was. */
export function isBroken({ broken }: Source, owner: string): boolean {
  return broken.some((path) => isWithin(path, owner));
}
