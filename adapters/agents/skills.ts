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
import type { Skill } from "../../src/model/skill.ts";
import { defined, mapValues } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";

/** Validators count UTF-16 units, so this does too. */
function within(draft: Draft, skill: Skill, field: string, text: string, limit: number): string {
  if (text.length <= limit) return text;
  draft.reportOn(
    skill,
    field,
    "not-supported",
    `The specification allows ${limit} characters, so the ${field} is shortened.`,
    { hint: "Shorten it yourself." },
  );
  return `${text.slice(0, limit - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

export function addSkill(draft: Draft, skill: Skill, home: string): void {
  const folder = child(home, `skills/${skill.id}`);
  const path = `${folder}/SKILL.md`;
  const description = within(draft, skill, "description", fullDescription(skill), 1024);
  // There are six keys. All else goes under metadata, whose values are text.
  const { license, compatibility, metadata, ...others } = carriedFields(skill);
  const extra = mapValues(
    defined({ ...others, "argument-hint": skill.argumentHint, ...(metadata as object) }),
    (value) => (typeof value === "string" ? value : JSON.stringify(value)),
  );
  const header = {
    name: skill.id,
    description,
    license,
    compatibility: skill.compatibility && within(draft, skill, "compatibility", skill.compatibility, 500),
    "allowed-tools": skill.allowedTools?.join(" "),
    metadata: Object.keys(extra).length > 0 ? extra : undefined,
  };
  const { resources, notes } = hideInnerSkills(draft, skill);
  draft.reportFeatures(skill);
  draft.file(
    path,
    printMarkdown(header, printBody(skill, { ...foldersOfSkillFile(skill, draft.request), notes })),
    skill.file,
  );
  copyFiles(draft, folder, skill, resources);
  draft.expose(skill, { name: skill.id, path, description, listing: "description" });
}
