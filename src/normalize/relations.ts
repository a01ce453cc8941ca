// What ties one item of a package to another.

import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Skill } from "../model/skill.ts";
import { mapValues } from "../util/collections.ts";
import { slugOf } from "../util/ids.ts";
import { didYouMean } from "../util/wording.ts";

/** The subagents that the source format's own client brings. */
const BUILT_IN_AGENTS = ["explore", "plan", "general-purpose"];

/** Finds the subagent that a skill runs in, so that its limits hold on every target. */
export function withForkBase(skill: Skill, agents: Skill[], diagnostics: Diagnostic[]): Skill {
  if (!skill.agent && Object.keys(skill.variants).length === 0) return skill;
  const name = skill.agent?.replace(`${skill.package}:`, "");
  const forkBase = name ? agents.find((agent) => agent.name === name || agent.id === slugOf(name)) : undefined;
  if (name && !forkBase && !BUILT_IN_AGENTS.includes(name.toLowerCase())) {
    const message = `The package has no subagent "${name}", so its instructions and limits cannot be compiled.${didYouMean(
      name,
      agents.map(({ id }) => id),
    )}`;
    diagnostics.push(
      diagnostic("path-missing", message, { file: skill.file, line: skill.lines.agent, skill: skill.id }),
    );
  }
  return {
    ...skill,
    forkBase,
    variants: mapValues(skill.variants, (variant) => withForkBase(variant, agents, diagnostics)),
  };
}

/** A ready-made skill replaces the text of the one it stands for, and not its restrictions. */
export function withReadyMade(skills: Skill[], readyMade: Skill[]): Skill[] {
  const result = [...skills];
  for (const skill of readyMade) {
    const index = result.findIndex(({ id }) => id === skill.id);
    const replaced = result[index];
    if (!replaced) {
      result.push(skill);
      continue;
    }
    const provider = skill.providers?.[0] as string;
    const { enabled, disableModelInvocation, disallowedTools, hooks } = replaced.variants[provider] ?? replaced;
    const variant = {
      ...skill,
      enabled: enabled && skill.enabled,
      disableModelInvocation: disableModelInvocation || skill.disableModelInvocation,
      disallowedTools,
      hooks,
    };
    result[index] = { ...replaced, variants: { ...replaced.variants, [provider]: variant } };
  }
  return result;
}
