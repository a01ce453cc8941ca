// A skill's folder, for the clients that follow the Agent Skills layout.

import type { Syntax } from "../body/print.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { oneLine } from "../util/wording.ts";
import type { Draft } from "./draft.ts";

/** What a skill uses of its package lies inside its own folder, so it is readable wherever the skill is. */
export const PACKAGE_COPY = ".package";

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

/** Names the two folders in words. `folder` is a phrase for the skill's own. */
export function foldersAt(folder = "the folder that holds this SKILL.md"): Pick<Syntax, "skillDir" | "packageDir"> {
  return { skillDir: { phrase: folder }, packageDir: { phrase: `\`${PACKAGE_COPY}\` in ${folder}` } };
}

export function hasFiles(skill: Skill): boolean {
  return skill.resources.length + skill.reached.length > 0;
}

export function copyFiles(draft: Draft, folder: string, skill: Skill, resources: Resource[] = skill.resources): void {
  draft.copy(folder, resources, skill.file);
  draft.copy(`${folder}/${PACKAGE_COPY}`, skill.reached, skill.file);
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
