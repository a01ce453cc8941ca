// prompts/*.md, which Codex read up to 0.116.
import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import type { Skill } from "../../src/model/skill.ts";
import { namesOf } from "../../src/normalize/duplicates.ts";
import { oneLine } from "../../src/util/wording.ts";
import { foldersOf, phraseFor } from "./paths.ts";

/** A prompt takes these for placeholders, and has no escape that leaves the text as it was. */
const PLACEHOLDER = /\$[1-9A-Z]/;

/** Prompts have no groups. So `git:commit` is `git-commit`, unless another skill has that name. */
function promptName({ request }: Draft, skill: Skill, slash: string): string {
  const flat = slash.replaceAll(":", "-");
  const isRival = (other: Skill): boolean =>
    other.file !== skill.file && namesOf(other).some((name) => name.replaceAll(":", "-") === flat.toLowerCase());
  return flat !== slash && request.packages.some(({ skills }) => skills.some(isRival)) ? skill.id : flat;
}

export function addPrompt(draft: Draft, skill: Skill, slash: string, skillName: string): void {
  const path = `prompts/${promptName(draft, skill, slash)}.md`;
  const own = draft.ownFields(skill)?.prompt;
  if (typeof own === "string") {
    draft.file(path, own, skill.file);
    return;
  }
  const folder = phraseFor(draft.request, `skills/${skill.id}`);
  let isExpandable = true;
  const body = printBody(skill, {
    ...foldersOf(draft.request, skill),
    text(text) {
      isExpandable &&= !PLACEHOLDER.test(text);
      return text;
    },
    glue: (before, after) => (before.endsWith("$") && after.startsWith("$") ? " " : ""),
    input: "$ARGUMENTS",
    // Codex counts from one.
    argument: ({ index }) => (index < 9 ? `$${index + 1}` : undefined),
    notes: skill.resources.length > 0 ? [`Relative paths start at ${folder}.`] : [],
  });
  // Text that a prompt would corrupt reaches the model through the skill, which the prompt then calls.
  const call = /^[1-9A-Z]/.test(skillName) ? `Follow SKILL.md in ${folder}.` : `$${skillName}`;
  // A prompt with no placeholder drops what was typed.
  const prompt = !isExpandable
    ? `${call} $ARGUMENTS`
    : /\$(ARGUMENTS|[1-9])/.test(body) || skill.type === "native"
      ? body
      : `${body}\n\n$ARGUMENTS`;
  const header = { description: oneLine(skill.description), "argument-hint": skill.argumentHint };
  draft.file(path, printMarkdown(header, prompt), skill.file);
}
