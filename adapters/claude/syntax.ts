// What Claude Code substitutes in a body, and how to stop it.

import { type Folder, type SegmentOf, type Syntax, snippet } from "../../src/body/print.ts";
import type { ContextName } from "../../src/model/segment.ts";
import type { Skill } from "../../src/model/skill.ts";
import { spaceAfter, tolerantSnippet } from "./snippets.ts";
import { SPELLINGS } from "./source-syntax.ts";

/** Invisible. It breaks up a placeholder in the few places where no backslash can. */
export const JOINER = "\u2060";

/** In a source these are never text. In a value that was filled in, they are. */
const TRIGGER =
  /(?<=^|\s)!(?=`[^`]+`)|```(?=![^`]+```|![ \t]*\n[\s\S]*```)|\$(?=\{CLAUDE_(SKILL_DIR|PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SESSION_ID|EFFORT)\})/g;

function escapeText(text: string, names: string[]): string {
  if (!(names.length > 0 ? /\$\w/ : /\$(\d|ARGUMENTS)/).test(text)) return text;
  return text.replace(
    /(?<!\\)(\\*)\$(?=(\w[\w-]*)(\[?))/g,
    (match, backslashes: string, word: string, bracket: string) => {
      const isName = names.some((name) => (word === name && !bracket) || word.startsWith(`${name}-`));
      if (!isName && !/^(\d|ARGUMENTS)/.test(word)) return match;
      // One backslash escapes, and is removed. A longer run escapes only if it is odd, and then it stays.
      if (backslashes === "") return "\\$";
      return backslashes.length > 1 && backslashes.length % 2 === 1 ? match : match + JOINER;
    },
  );
}

function mention(path: string, { parts }: SegmentOf<"include">, before: string): string | undefined {
  const space = spaceAfter(before);
  const isPlain = parts.every(({ kind }) => kind === "text") && /^[\w./-]+$/.test(path);
  return isPlain && space !== undefined ? `${space}@${path} ` : undefined;
}

function context(name: ContextName): string | undefined {
  return Object.keys(SPELLINGS).find((spelling) => SPELLINGS[spelling] === name);
}

export function syntaxFor(skill: Skill, skillDir: Folder, packageDir: Folder): Syntax {
  const folders = { skillDir, packageDir, context };
  if (skill.kind === "agent") return folders;
  return {
    ...folders,
    text(text) {
      const escaped = escapeText(text, skill.arguments ?? []);
      return text.includes("!`") || text.includes("`!") || text.includes("${CLAUDE_")
        ? escaped.replace(TRIGGER, `$&${JOINER}`)
        : escaped;
    },
    glue: (before, after) =>
      (/(?<!\\)\\$/.test(before) && /^\$\w/.test(after)) || (before === "$ARGUMENTS" && /^\[\d/.test(after))
        ? JOINER
        : "",
    input: "$ARGUMENTS",
    argument: ({ index, name }, next) =>
      (index > 9 && !name) || /^([\w[}]|[.,]\d)/.test(next) ? `$ARGUMENTS[${index}]` : `$${name ?? index}`,
    shell: (segment, command, before) =>
      segment.quotesInput ? tolerantSnippet(segment, command, before) : snippet(segment, command),
    include: mention,
  };
}
