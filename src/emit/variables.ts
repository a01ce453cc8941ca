// Every client starts a hook or a server with the bridge's variables set. They take the place of skillc's placeholders.
import { DATA_DIR, mapHandler, mapServer, PACKAGE_DIR, PROJECT_DIR, SKILL_DIR } from "../body/commands.ts";
import { FOLDER_VARIABLES } from "../bridge/variables.ts";
import type { Package } from "../model/package.ts";
import type { Skill } from "../model/skill.ts";
import { mapHooks } from "../util/variants.ts";

const VARIABLES = [
  [PACKAGE_DIR, FOLDER_VARIABLES.package],
  [SKILL_DIR, FOLDER_VARIABLES.skill],
  [PROJECT_DIR, FOLDER_VARIABLES.project],
  [DATA_DIR, FOLDER_VARIABLES.data],
] as const;

export function withVariables(text: string): string {
  return VARIABLES.reduce((result, [placeholder, name]) => result.replaceAll(placeholder, () => `\${${name}}`), text);
}

export function withVariablesIn(given: Package): Package {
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

/** Whether a text, with its variables in place, names the package's own folder or its data. */
export function namesPackage(text: string): boolean {
  return text.includes(FOLDER_VARIABLES.package) || text.includes(FOLDER_VARIABLES.data);
}
