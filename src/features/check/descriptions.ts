// Finds vague and near-duplicate descriptions. A model chooses a skill by its description alone.

import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Skill } from "../../model/skill.ts";
import { byText } from "../../util/collections.ts";

const STOP_WORDS = new Set(
  `a an and any are as at be by can do does for from help helper helpful helps in is it its of on or skill skills stuff task tasks that the thing things this to tool tools use used useful user using various when whenever with you your general needed asks
  一个 这个 技能 工具 助手 帮助 使用 用于 用户 各种 处理 事情 任务 有用 通用`.split(/\s+/),
);
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const MIN_TERMS = 3;
/** Two descriptions compete if they have at least this share of their terms in common. */
const MIN_SIMILARITY = 0.7;
/** Bounds the work where thousands of descriptions share a small vocabulary. */
const MAX_CANDIDATES = 40;

/** Words without their endings, and pairs of characters for scripts that have no spaces. */
function termsOf(description: string): Set<string> {
  const text = description.toLowerCase();
  const words = (text.replace(UNSPACED, " ").match(/[\p{L}\p{N}]+/gu) ?? [])
    .filter((word) => !STOP_WORDS.has(word))
    .map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, ""));
  const runs = (text.match(UNSPACED) ?? []).flatMap((run) =>
    run
      .replace(/(?=(..))/g, (_, pair) => (STOP_WORDS.has(pair) ? " " : ""))
      .split(" ")
      .map((part) => (STOP_WORDS.has(part.slice(0, 2)) ? part.slice(2) : part)),
  );
  return new Set([
    ...words,
    ...runs.flatMap((run) =>
      Array.from({ length: Math.max(0, run.length - 1) }, (_, index) => run.slice(index, index + 2)),
    ),
  ]);
}

function jaccardSimilarity(a: Set<string>, b: Set<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared++;
  return shared / (a.size + b.size - shared);
}

function shareProvider(a: Skill, b: Skill): boolean {
  return !a.providers || !b.providers || a.providers.some((provider) => b.providers?.includes(provider));
}

export function checkDescriptions(skills: Skill[]): Diagnostic[] {
  const routed = skills.filter(
    ({ kind, disableModelInvocation, lines }) => kind === "skill" && !disableModelInvocation && lines.description,
  );
  const described = routed.map((skill) => ({ skill, terms: termsOf(`${skill.description} ${skill.whenToUse ?? ""}`) }));
  const frequency = new Map<string, number>();
  for (const { terms } of described) for (const term of terms) frequency.set(term, (frequency.get(term) ?? 0) + 1);

  // Prefix filtering: two sets that reach MIN_SIMILARITY must share one of their rarest terms. So only those terms are
  // indexed, and only descriptions that share one are compared.
  const byRareTerm = new Map<string, typeof described>();
  return described.flatMap((current) => {
    const { skill, terms } = current;
    const place = { file: skill.file, line: skill.lines.description, skill: skill.id };
    if (terms.size < MIN_TERMS)
      return diagnostic(
        "vague-description",
        "The description says too little for a model to choose this skill.",
        place,
      );
    const ranked = [...terms].sort((a, b) => (frequency.get(a) ?? 0) - (frequency.get(b) ?? 0) || byText(a, b));
    const rarest = ranked.slice(0, terms.size - Math.ceil(MIN_SIMILARITY * terms.size) + 1);
    const similar = rarest
      .flatMap((term) => byRareTerm.get(term) ?? [])
      .slice(0, MAX_CANDIDATES)
      .find((other) => jaccardSimilarity(terms, other.terms) >= MIN_SIMILARITY && shareProvider(skill, other.skill));
    for (const term of rarest) {
      const holders = byRareTerm.get(term) ?? [];
      if (holders.length < MAX_CANDIDATES) byRareTerm.set(term, [...holders, current]);
    }
    return similar
      ? diagnostic(
          "similar-descriptions",
          `The description is much like that of ${similar.skill.file}, so the two compete.`,
          place,
        )
      : [];
  });
}
