// The open Agent Skills layout, strictly to the specification at agentskills.io.
import { printBody } from "../../src/body/print.ts";
import { Draft } from "../../src/emit/draft.ts";
import { carriedFields, copyFiles, foldersAt, fullDescription, hideInnerSkills } from "../../src/emit/folder.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import { applyRestrictions } from "../../src/emit/restrictions.ts";
import type { Compiler, PlanRequest } from "../../src/model/adapter.ts";
import type { Skill } from "../../src/model/package.ts";
import type { Plan } from "../../src/model/plan.ts";
import { defined, mapValues, unique } from "../../src/util/collections.ts";
import { SUPPORT } from "./support.ts";

/** In a published tree, `skills/` and `agents/` at the root are another client's. */
const PUBLISHED = "agent-skills";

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

function addSkill(draft: Draft, skill: Skill): void {
  const folder = `${draft.request.layout === "plugin" ? `${PUBLISHED}/` : ""}skills/${skill.id}`;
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
  draft.file(path, printMarkdown(header, printBody(skill, { ...foldersAt(), notes })), skill.file);
  copyFiles(draft, folder, skill, resources);
  draft.expose(skill, { name: skill.id, path, description, listing: "description" });
}

function plan(request: PlanRequest): Plan {
  const draft = new Draft("agents", SUPPORT, request);
  for (const one of request.packages) {
    for (const skill of applyRestrictions(draft, one, { agents: false, userOnly: false }).skills)
      addSkill(draft, skill);
    for (const feature of ["hooks", "servers"] as const) {
      for (const file of unique(one[feature].map((item) => item.file))) draft.reportFeature(feature, { file });
    }
    draft.reportForeign(one);
    draft.plan.packages.push(one.name);
  }
  return draft.plan;
}

export const compiler: Compiler = {
  support: SUPPORT,
  listing: { entry: ({ name, description }) => `${name}: ${description}` },
  isNamespaced: () => false,
  plan,
  installCommands: () => [],
  usage: () => undefined,
};
