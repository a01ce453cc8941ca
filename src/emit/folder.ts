// A skill's folder, for the clients that follow the Agent Skills layout.

import type { Syntax } from "../body/print.ts";
import type { PlanRequest } from "../model/adapter.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { oneLine } from "../util/wording.ts";
import type { Draft } from "./draft.ts";
import { filesFolderOf } from "./package-files.ts";

/** In a skill's folder: its own copy of what it uses of its package. */
const PACKAGE_COPY = ".package";
const SKILL_FOLDER = "the folder that holds this SKILL.md";

export type Folders = Pick<Syntax, "skillDir" | "packageDir">;

/** The description with its trigger, for a client that has one field for both. */
export function fullDescription({ description, whenToUse }: Skill): string {
  return whenToUse ? `${description} ${oneLine(whenToUse)}` : description;
}

/** The fields that describe a skill and change nothing. */
export function carriedFields(skill: Skill): Record<string, unknown> {
  const { category, tags, version, author, license, compatibility } = skill;
  const metadata = skill.name === skill.id ? skill.metadata : { "display-name": skill.name, ...skill.metadata };
  return { category, tags, version, author, license, compatibility, metadata, ...skill.extras };
}

/** Names the two folders in words, given a phrase for each. */
export function foldersAt(skill: Skill, skillFolder: string, packageFolder: string): Folders {
  return {
    skillDir: { phrase: skillFolder },
    packageDir: { phrase: skill.hasOwnCopy ? `\`${PACKAGE_COPY}\` in ${skillFolder}` : packageFolder },
  };
}

/** The same for a SKILL.md, whose client says where it lies. Without a phrase, the package's files are found from there. */
export function foldersOfSkillFile(skill: Skill, request: PlanRequest, packageFolder?: string): Folders {
  const relative = `\`../../${filesFolderOf({ name: skill.package }, request)}\`, from ${SKILL_FOLDER}`;
  return foldersAt(skill, SKILL_FOLDER, packageFolder ?? relative);
}

export function copyFiles(draft: Draft, folder: string, skill: Skill, resources: Resource[] = skill.resources): void {
  draft.copy(folder, resources, skill.file);
  if (skill.hasOwnCopy) draft.copy(`${folder}/${PACKAGE_COPY}`, skill.reached, skill.file);
}

/** A subagent's text, and after it those of the skills that it starts with. */
export function withPreloaded(agent: Skill, text: string, print: (skill: Skill) => string): string {
  const sections = agent.preloaded?.map((skill) => `# The skill ${skill.id}, loaded for you\n\n${print(skill)}`) ?? [];
  return [text, ...sections].filter(Boolean).join("\n\n");
}

/** For a client that searches inside skills: a SKILL.md among the resources gets another name, and the body a note. */
export function hideInnerSkills(draft: Draft, skill: Skill): { resources: Resource[]; notes: string[] } {
  const notes: string[] = [];
  const resources = skill.resources.map((resource) => {
    if (!/(^|\/)SKILL\.md$/.test(resource.path) || /(^|\/)\./.test(resource.path)) return resource;
    const path = resource.path.replace(/\.md$/, ".resource.md");
    draft.reportOn(skill, "", "resource-renamed", `${resource.path} is stored as ${path}.`);
    notes.push(`The file \`${resource.path}\` is stored as \`${path}\`.`);
    return { ...resource, path };
  });
  return { resources, notes };
}
