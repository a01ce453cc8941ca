import { join } from "node:path";
import { printBody } from "../../body/print.ts";
import { mapSkillText } from "../../body/segments.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import { type Outcome, outcome, settle } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { givenText } from "../../model/plan.ts";
import type { Skill } from "../../model/skill.ts";
import { planFor } from "../../pipeline.ts";
import { adapterFor } from "../../registry.ts";
import { exposureOf } from "../shared/exposure.ts";
import type { SourceOptions } from "../shared/find.ts";
import { openSource } from "../shared/open.ts";
import { findSkill } from "../shared/select.ts";
import { fill, leftOver } from "./fill.ts";
import { type Input, parseInput, typedForm } from "./input.ts";

export interface RenderOptions extends SourceOptions, Pick<TargetOptions, "providers"> {
  /** An id, or `package/id`. */
  skill: string;
  /** What a user would type after the skill's name. It may hold `--name=value` for declared variables. */
  input?: string;
  variables?: Record<string, string>;
  /** Render what this client receives instead: its compiled file for the skill, then what the user types. */
  target?: string;
}

export interface RenderResult extends Outcome {
  root?: string;
  prompt: string;
}

function neutralPrompt({ root, packages }: Source, skill: Skill, input: Input): string {
  const forAll = mapSkillText(skill, (segment) =>
    segment.kind === "only" && !segment.providers.includes("all") ? [] : segment,
  );
  const packageFolder = packages.find(({ name }) => name === skill.package)?.folder ?? "";
  const folders = {
    skillDir: { placeholder: join(root, skill.folder ?? packageFolder) },
    packageDir: { placeholder: join(root, packageFolder) },
  };
  return printBody(fill(forAll, input), folders) + leftOver(forAll, input);
}

/** The prompt of one skill, with its input and variables filled in. */
export function render(options: RenderOptions): Promise<RenderResult> {
  return settle<RenderResult>({ prompt: "" }, async () => {
    const loaded = await openSource(options);
    const { source } = loaded;
    const adapter = options.target === undefined ? undefined : adapterFor(options.target);
    const skill = findSkill(loaded, options.skill, adapter?.id);
    const input = parseInput(skill.variants[adapter?.id ?? ""] ?? skill, options.input ?? "", options.variables);
    if (!adapter) return { ...outcome([]), root: source.root, prompt: neutralPrompt(source, skill, input) };

    const plan = await planFor(source, adapter, { layout: "build" }, options);
    const exposure = exposureOf(plan, skill, adapter.id);
    const typed = [exposure.typed, typedForm(input)].filter(Boolean).join(" ");
    const given = givenText(plan)(exposure).trimEnd();
    return {
      ...outcome(plan.diagnostics.filter(({ file }) => file === skill.file)),
      root: source.root,
      prompt: options.input || options.variables ? `${given}\n\n${typed}` : given,
    };
  });
}
