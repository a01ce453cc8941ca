// Rules for a body, and for the files that it points at.

import { codeFinder } from "../../body/code.ts";
import { linkTarget } from "../../body/parse.ts";
import { isExample, segmentsOf } from "../../body/segments.ts";
import { uniqueBy } from "../../util/collections.ts";
import { parentOf } from "../../util/paths.ts";
import { lineAt } from "../../util/text.ts";
import { estimateTokens } from "../../util/tokens.ts";
import { count, shorten } from "../../util/wording.ts";
import { atField, atTexts, type Rule } from "./subject.ts";

const MAX_LINES = 500;
const MAX_TOKENS = 5000;
/** A link to a relative path. Code in backticks is matched first, so that it is passed over. */
const LINK = /(?<!`)(`{1,9})[^`\n]+\1|\]\(<?(?![a-z][\w+.-]*:|[#/~$<{])([^()\s<>#?]+)[^()\n]*\)/gi;
/** A `$1` that is not escaped, a price or a field of awk. */
const SECOND_WORD = /\$1(?<!\\\$1|\{\s{0,9}print[^}\n]{0,60})(?![\w}]|[.,]\d)/g;

const length: Rule = (subject) => {
  const { skill } = subject;
  if (skill.kind !== "skill") return [];
  const body = segmentsOf(skill)
    .map((segment) => ("text" in segment ? segment.text : ""))
    .join("");
  const [lines, tokens] = [lineAt(body, body.length), estimateTokens(body)];
  const message = `The body has ${count(lines, "line")} and about ${count(tokens, "token")}, all loaded on each use.`;
  return lines > MAX_LINES || tokens > MAX_TOKENS ? [atField(subject, "", "long-body", message)] : [];
};

const deadLinks: Rule = (subject) => {
  const { skill, text, tree } = subject;
  // A command's links are relative to the user's project, so they cannot be checked.
  if (skill.kind !== "skill" || !text.includes("](")) return [];
  const isInFence = codeFinder(text);
  const links = [...text.matchAll(LINK)].filter(
    ({ 2: link, index }) => link?.includes(".") && !/[{}*]|\.\.\./.test(link) && !isInFence(index),
  );
  const dead = uniqueBy(links, (match) => match[2] as string).filter(
    ({ 2: link = "" }) => !tree.find(linkTarget(parentOf(skill.file), link).replace(/^\.$/, "")),
  );
  return atTexts(
    subject,
    "dead-link",
    dead.map(({ 2: link, index }) => [index, `${link} is not in the source.`]),
  );
};

const firstArgumentUnused: Rule = (subject) => {
  const { skill, text } = subject;
  const positions = segmentsOf(skill).flatMap((segment) => (segment.kind === "argument" ? segment : []));
  // A command of another client's own format counts as that client does.
  if (skill.native || positions.some(({ index }) => index === 0)) return [];
  if (!positions.some(({ index, name }) => index === 1 && !name)) return [];
  const bodyStart = text.trimStart().startsWith("---") ? text.indexOf("\n---", text.indexOf("---")) : 0;
  const found = [...text.matchAll(SECOND_WORD)].find(({ index }) => index >= bodyStart);
  const message = "$1 is the second word of the input, and $0, the first, is unused.";
  return atTexts(subject, "first-argument-unused", found ? [[found.index, message]] : []);
};

const exampleSnippets: Rule = (subject) => {
  const examples = segmentsOf(subject.skill).filter(isExample);
  const [first] = examples;
  const start = first && "parts" in first && first.parts[0]?.kind === "text" ? first.parts[0].text : "";
  const message = `${count(examples.length, "shell snippet")} in code blocks would really run when the skill loads${start && `, starting with: ${shorten(start, 40)}`}`;
  return atTexts(subject, "example-runs", first ? [[`!\`${start}`, message]] : []);
};

export const BODY_RULES = [length, deadLinks, firstArgumentUnused, exampleSnippets];
