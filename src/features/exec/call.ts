import type { Adapter } from "../../adapter.ts";
import type { User } from "../../model/client.ts";
import type { Source } from "../../model/package.ts";
import type { Skill } from "../../model/skill.ts";
import { exposureOf } from "../shared/exposure.ts";
import { isGuardOnly } from "../shared/select.ts";
import { type AskResult, ask } from "./ask.ts";
import type { AskOptions } from "./types.ts";

/**
 * Runs `ready`, a copy of `original` with its values filled in. It is compiled like any skill, so its restrictions
 * apply, its files are present, and its text is escaped against the client's own placeholders.
 */
export function callSkill(
  source: Source,
  original: Skill,
  ready: Skill,
  typedInput: string,
  adapter: Adapter,
  user: User,
  options: AskOptions,
): Promise<AskResult> {
  const needsSubagent = ready.context === "fork" || Boolean(ready.disallowedTools);
  const typeable: Skill = {
    ...ready,
    slash: "skillc-exec",
    userInvocable: undefined,
    disableModelInvocation: ready.disableModelInvocation || !needsSubagent,
    providers: undefined,
    variants: {},
  };
  const packages = source.packages
    .filter((pkg) => pkg.name === original.package || isGuardOnly(pkg))
    .map((pkg) =>
      pkg.name === original.package
        ? { ...pkg, skills: [typeable, ...pkg.skills.filter(({ id }) => id !== original.id)] }
        : pkg,
    );
  return ask(
    { ...source, packages },
    adapter,
    user,
    (plan) => `${exposureOf(plan, original, adapter.id).typed} ${typedInput}`.trimEnd(),
    options,
  );
}
