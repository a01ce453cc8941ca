import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { carriedFields, copyFiles, foldersAt, fullDescription, hideInnerSkills } from "../../src/emit/folder.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import type { Skill } from "../../src/model/skill.ts";
import { child } from "../../src/util/paths.ts";
import { addOpenAiYaml, isUserOnly } from "./openai-yaml.ts";
import { addPrompt } from "./prompts.ts";

/** `home` is the folder that holds `skills/`. */
export function addSkill(draft: Draft, skill: Skill, home: string): void {
  const { layout } = draft.request;
  const folder = child(home, `skills/${skill.id}`);
  const path = `${folder}/SKILL.md`;
  const name = layout === "plugin" ? `${skill.package}:${skill.id}` : skill.id;
  const description = fullDescription(skill);
  const { resources, notes } = hideInnerSkills(draft, skill);
  const body = printBody(skill, { ...foldersAt(), typed: `$${name}`, notes });
  draft.reportFeatures(skill);
  draft.file(
    path,
    printMarkdown({ name: skill.id, description, "argument-hint": skill.argumentHint, ...carriedFields(skill) }, body),
    skill.file,
  );
  copyFiles(draft, folder, skill, addOpenAiYaml(draft, folder, skill, resources));
  if (skill.slash && skill.userInvocable !== false && layout !== "plugin" && layout !== "project")
    addPrompt(draft, skill, skill.slash);
  draft.expose(skill, {
    name,
    path,
    description,
    listing: isUserOnly(skill) ? "hidden" : "description",
    typed: `$${name}`,
  });
}
