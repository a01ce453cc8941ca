// What a hook takes from the user's environment and project, as no output can hold it.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { HookNeeds, UserVariable } from "../model/programs.ts";

function givenValue({ from, fallback }: UserVariable): string | undefined {
  return process.env[from] || fallback;
}

export function userVariables({ variables = [] }: HookNeeds = {}): Record<string, string> {
  return Object.fromEntries(
    variables.map((variable) => [variable.name, givenValue(variable)]).filter(([, value]) => value !== undefined),
  );
}

/** Why the hook cannot start, if something is missing. */
export function unmetNeed(needs: HookNeeds | undefined, project: string): string | undefined {
  const unset = needs?.variables?.find((variable) => variable.isRequired && givenValue(variable) === undefined);
  if (unset) return `A hook needs the variable ${unset.from}, which is not set. Tell the user.`;
  const missing = needs?.projectFiles?.find((path) => !existsSync(join(project, path)));
  return missing && `A hook needs ${missing}, which this project does not have. Tell the user.`;
}
