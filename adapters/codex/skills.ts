import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import {
  carriedFields,
  copyFiles,
  foldersOfSkillFile,
  fullDescription,
  hideInnerSkills,
} from "../../src/emit/folder.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Skill } from "../../src/model/skill.ts";
import { child } from "../../src/util/paths.ts";
import { naming, skillName } from "./naming.ts";
import { addOpenAiYaml, isUserOnly } from "./openai-yaml.ts";
import { packagePhrase } from "./paths.ts";
import { addPrompt } from "./prompts.ts";

export function addSkill(draft: Draft, skill: Skill, { pkg, folder: home }: PackageOutput): void {
  const { request } = draft;
  const { layout } = request;
  const folder = child(home, `skills/${skill.id}`);
  const path = `${folder}/SKILL.md`;
  const name = naming.called(skill, pkg, draft);
  const description = fullDescription(skill);
  const { resources, notes } = hideInnerSkills(draft, skill);
  // In an install, `skills` may be a link, from which no relative path leads back.
  const isMovable = layout === "build" || layout === "plugin";
  const folders = foldersOfSkillFile(skill, request, isMovable ? undefined : packagePhrase(request, pkg.name));
  const body = printBody(skill, { ...folders, typed: `$${name}`, notes });
  draft.reportFeatures(skill);
  draft.file(
    path,
    printMarkdown(
      { name: skillName(draft, skill, pkg), description, "argument-hint": skill.argumentHint, ...carriedFields(skill) },
      body,
    ),
    skill.file,
  );
  copyFiles(draft, folder, skill, addOpenAiYaml(draft, folder, skill, resources));
  if (skill.slash && skill.userInvocable !== false && layout !== "plugin" && layout !== "project")
    addPrompt(draft, skill, skill.slash, name);
  draft.expose(skill, {
    name,
    path,
    description,
    listing: isUserOnly(skill) ? "hidden" : "description",
    typed: `$${name}`,
  });
}
