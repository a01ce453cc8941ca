// Finds vague and near-duplicate descriptions. A model chooses a skill by its description alone.

import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Skill } from "../../model/skill.ts";
import { byText } from "../../util/collections.ts";

const STOP_WORDS = new Set(
  `a an and any are as at be by can do does for from help helper helpful helps in is it its of on or skill skills stuff task tasks that the thing things this to tool tools use used useful user using various when whenever with you your general needed asks
  一个 这个 技能 工具 助手 帮助 使用 用于 用户 各种 处理 事情 任务 有用 通用 需要 的 了 当 时 和 与 或 并 及 在 是
  の を に は が と で する し ます`.split(/\s+/),
);
/** Text in a script that puts no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]{1,500}/gu;
const MIN_TERMS = 3;
/** Two descriptions compete if they have at least this share of their terms in common. */
const MIN_SIMILARITY = 0.7;
/** Bounds the work where thousands of descriptions share a small vocabulary. */
const MAX_CANDIDATES = 40;

let segmenter: Intl.Segmenter | undefined;

/** The segmenter finds words by the dictionary of each script, whatever its locale. */
function unspacedWords(run: string): string[] {
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  return Array.from(segmenter.segment(run), ({ segment }) => segment);
}

/** The telling words of a text, without their endings. */
function termsOf(description: string): Set<string> {
  const text = description.toLowerCase();
  const words = [
    ...(text.replace(UNSPACED, " ").match(/[\p{L}\p{N}]+/gu) ?? []),
    ...(text.match(UNSPACED) ?? []).flatMap(unspacedWords),
  ];
  return new Set(
    words.filter((word) => !STOP_WORDS.has(word)).map((word) => word.replace(/(?<=...)(ing|ed|es|e|s)$/, "")),
  );
}

interface Described {
  skill: Skill;
  terms: Set<string>;
}

/** Descriptions from one template do not compete if each names its own subject, as in "Automate Jira" and "Automate Slack". */
function haveOwnSubjects(a: Described, b: Described): boolean {
  const hasOwn = (own: Described, other: Described): boolean => {
    // A name may be written as one word in the id, and as several in the description.
    const id = own.skill.id.replaceAll("-", "");
    return [...own.terms].some((term) => term.length > 1 && !other.terms.has(term) && id.includes(term));
  };
  return hasOwn(a, b) && hasOwn(b, a);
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
  const byRareTerm = new Map<string, Described[]>();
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
      .find(
        (other) =>
          jaccardSimilarity(terms, other.terms) >= MIN_SIMILARITY &&
          shareProvider(skill, other.skill) &&
          !haveOwnSubjects(current, other),
      );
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
