// Gives hooks and servers the form in which they run.
import type { Package } from "../model/package.ts";
import { allHooks } from "../util/variants.ts";
import type { Draft } from "./draft.ts";
import { withInstructionHooks } from "./instructions.ts";
import type { Target } from "./target.ts";
import { type HookTranslators, withTranslatedHooks } from "./translated-hooks.ts";
import { withUserOptions } from "./user-options.ts";
import { withVariablesIn } from "./variables.ts";

export async function withRunnablePrograms(
  draft: Draft,
  target: Target,
  translators: HookTranslators,
): Promise<Package[]> {
  const { sendsInstructionsByHook, isNamespaced = false } = target.layouts[draft.request.layout];
  const packages: Package[] = [];
  for (const given of draft.request.packages.map((pkg) => withVariablesIn(withUserOptions(draft, pkg, isNamespaced)))) {
    // The shell parser is slow to load, and most sources have no hook.
    const quoted = allHooks(given).length > 0 ? (await import("./quoting.ts")).withQuotedHooks(given) : given;
    const pkg = await withTranslatedHooks(draft, target, quoted, translators);
    if (pkg) packages.push(sendsInstructionsByHook ? withInstructionHooks(draft, pkg) : pkg);
  }
  return packages;
}
