// agents/openai.yaml: what Codex shows for a skill, and whether the model may choose it.

import type { Draft } from "../../src/emit/draft.ts";
import { printYaml } from "../../src/emit/print.ts";
import type { Resource } from "../../src/model/resource.ts";
import type { Skill } from "../../src/model/skill.ts";
import { yaml } from "../../src/util/lazy-yaml.ts";
import { cleanText } from "../../src/util/text.ts";
import { OPENAI_YAML } from "./tools.ts";

export function isUserOnly(skill: Skill): boolean {
  return skill.kind === "command" || skill.disableModelInvocation === true;
}

/** Adds the file, merged with the author's own if there is one. Returns the resources that are still to be copied. */
export function addOpenAiYaml(draft: Draft, folder: string, skill: Skill, resources: Resource[]): Resource[] {
  const displayName = skill.kind === "skill" && skill.name !== skill.id ? skill.name : undefined;
  const policy = isUserOnly(skill) ? { allow_implicit_invocation: false } : undefined;
  if (!displayName && !policy) return resources;
  const own = resources.find(({ path }) => path === OPENAI_YAML);
  let content = printYaml({ interface: displayName && { display_name: displayName }, policy });
  if (own) {
    const { isMap, parseDocument } = yaml();
    const document = parseDocument(cleanText(Buffer.from(own.bytes ?? []).toString()));
    const isTable = (node: unknown): boolean => node === undefined || isMap(node);
    if (
      document.errors.length === 0 &&
      isMap(document.contents) &&
      isTable(document.get("policy")) &&
      isTable(document.get("interface"))
    ) {
      if (policy) document.setIn(["policy", "allow_implicit_invocation"], false);
      if (displayName && !document.hasIn(["interface", "display_name"]))
        document.setIn(["interface", "display_name"], displayName);
      content = document.toString({ lineWidth: 0 });
    } else {
      // Codex ignores a malformed file without a word, and would then show the skill to the model.
      draft.reportOn(skill, "", "not-supported", `${OPENAI_YAML} is malformed, so it was replaced.`, {
        hint: "Correct its YAML.",
      });
    }
  }
  draft.file(`${folder}/${OPENAI_YAML}`, content, skill.file);
  return resources.filter((resource) => resource !== own);
}
