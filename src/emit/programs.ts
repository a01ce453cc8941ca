// Gives hooks and servers the form in which they run. Every client starts them with the bridge's variables set.
import { DATA_DIR, mapHandler, mapServer, PACKAGE_DIR, PROJECT_DIR, SKILL_DIR } from "../body/commands.ts";
import { FOLDER_VARIABLES } from "../bridge/variables.ts";
import type { Package, Skill } from "../model/package.ts";
import { allHooks, mapHooks } from "../util/variants.ts";
import type { Draft } from "./draft.ts";
import type { Target } from "./target.ts";

/** Loads the script that runs a format's hooks in other clients. */
export type HookTranslators = (format: string) => Promise<string | undefined>;

const VARIABLES = [
  [PACKAGE_DIR, FOLDER_VARIABLES.package],
  [SKILL_DIR, FOLDER_VARIABLES.skill],
  [PROJECT_DIR, FOLDER_VARIABLES.project],
  [DATA_DIR, FOLDER_VARIABLES.data],
] as const;

export function withVariables(text: string): string {
  return VARIABLES.reduce((result, [placeholder, name]) => result.replaceAll(placeholder, () => `\${${name}}`), text);
}

function inPackage(given: Package): Package {
  const pkg = mapHooks(given, (hooks) =>
    hooks.map((hook) => ({ ...hook, handler: mapHandler(hook.handler, withVariables) })),
  );
  const inSkill = (skill: Skill): Skill =>
    skill.allowedTools ? { ...skill, allowedTools: skill.allowedTools.map(withVariables) } : skill;
  return {
    ...pkg,
    skills: pkg.skills.map(inSkill),
    servers: pkg.servers.map((server) => mapServer(server, withVariables)),
  };
}

export async function withRunnablePrograms(
  draft: Draft,
  _target: Target,
  _translators: HookTranslators,
): Promise<Package[]> {
  const packages = draft.request.packages.map(inPackage);
  // The shell parser is slow to load, and most sources have no hook.
  return packages.some((pkg) => allHooks(pkg).length > 0)
    ? packages.map((await import("./quoting.ts")).withQuotedHooks)
    : packages;
}
