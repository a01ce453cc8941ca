import { printBody } from "../../src/adapt/body.ts";
import type { Draft } from "../../src/adapt/draft.ts";
import { carriedFields } from "../../src/adapt/folder.ts";
import { printMarkdown } from "../../src/adapt/print.ts";
import type { Skill } from "../../src/model/package.ts";
import { child } from "../../src/model/paths.ts";
import { type Place, qualified } from "./place.ts";
import { syntaxFor } from "./syntax.ts";

function headerOf(skill: Skill): Record<string, unknown> {
  const variables = skill.inputVariables
    ?.map(({ name, options }) => `[--${name}=${options?.join("|") ?? "…"}]`)
    .join(" ");
  return {
    description: skill.description,
    when_to_use: skill.whenToUse,
    "argument-hint": skill.argumentHint ?? (variables || undefined),
    arguments: skill.arguments,
    "disable-model-invocation": skill.disableModelInvocation,
    "user-invocable": skill.userInvocable,
    "allowed-tools": skill.allowedTools,
    "disallowed-tools": skill.disallowedTools,
    tools: skill.tools,
    context: skill.context,
    agent: skill.agent,
    model: skill.model,
    effort: skill.effort,
    paths: skill.paths,
    ...carriedFields(skill),
  };
}

export function addSkill(draft: Draft, skill: Skill, place: Place): void {
  const { id, slash, file } = skill;
  const header = headerOf(skill);
  const folder = `skills/${id}`;
  const commandPath = child(place.folder, `commands/${slash?.replaceAll(":", "/")}.md`);
  const path = skill.kind === "skill" ? child(place.folder, `${folder}/SKILL.md`) : commandPath;
  draft.reportFeatures(skill);

  if (skill.kind === "skill") {
    draft.file(
      path,
      printMarkdown(
        { name: id, ...header },
        printBody(skill, syntaxFor(skill, "${CLAUDE_SKILL_DIR}", place.packageDir)),
      ),
      file,
    );
    draft.copy(child(place.folder, folder), skill.resources, file);
  }
  // A skill answers to its folder's name alone, so another typed name is a command that the model does not see.
  const isAlias = skill.kind === "skill" && slash !== undefined && slash !== id && skill.userInvocable !== false;
  if (skill.kind === "command" || isAlias) {
    const skillDir = `${place.root}/${folder}`;
    const lead = skill.resources.length > 0 ? `Relative paths start at ${skillDir}.\n\n` : "";
    const body = lead + printBody(skill, syntaxFor(skill, skillDir, place.packageDir));
    draft.file(
      commandPath,
      printMarkdown(isAlias ? { ...header, "disable-model-invocation": true } : header, body),
      file,
    );
  }
  const name = qualified(place, skill.kind === "skill" ? id : (slash ?? id));
  const description = [skill.description, skill.whenToUse].filter(Boolean).join(" - ");
  const isHidden = skill.disableModelInvocation || (!place.plugin && skill.paths);
  draft.expose(skill, {
    name,
    path,
    description,
    listing: isHidden ? "hidden" : "description",
    typed: skill.userInvocable === false ? undefined : `/${name}`,
  });
}
