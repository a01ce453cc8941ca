// Rules for a body, and for the files that it points at.

import { codeFinder } from "../../body/code.ts";
import { linkTarget } from "../../body/parse.ts";
import { isExample, segmentsOf } from "../../body/segments.ts";
import { diagnostic } from "../../model/diagnostic.ts";
import { uniqueBy } from "../../util/collections.ts";
import { child, nameOf, parentOf } from "../../util/paths.ts";
import { lineAt } from "../../util/text.ts";
import { estimateTokens } from "../../util/tokens.ts";
import { count, shorten } from "../../util/wording.ts";
import { atField, atTexts, type Rule, textOf } from "./subject.ts";

const MAX_LINES = 500;
const MAX_TOKENS = 5000;
/** A link to a relative path. Code in backticks is matched first, so that it is passed over. */
const LINK = /(?<!`)(`{1,9})[^`\n]+\1|\]\(<?(?![a-z][\w+.-]*:|[#/~$<{])([^()\s<>#?]+)[^()\n]*\)/gi;
const SCRIPT = /(?<![\w./-])(?:\.\/)?(scripts\/[\w./-]+\.(?:[cm]?[jt]s|sh|py|rb|ps1))\b/g;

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

const missingScripts: Rule = (subject) => {
  const { skill, text, tree, packageFolder } = subject;
  const named = segmentsOf(skill).flatMap((segment) => {
    if ((segment.kind !== "skillDir" && segment.kind !== "packageDir") || !/\.\w+$/.test(segment.path)) return [];
    const path = linkTarget(segment.kind === "skillDir" ? (skill.folder ?? "") : packageFolder, segment.path);
    // A path in a code block is probably an illustration if it names a file at the package's root or in a missing
    // folder.
    const isIllustration =
      segment.kind === "packageDir" &&
      (parentOf(path) === packageFolder || !tree.find(parentOf(path))) &&
      segment.inCode;
    return isIllustration ? [] : { written: segment.path, path };
  });
  // A bare scripts/ path refers to the user's project, unless the skill has such a folder itself.
  const hasScripts = skill.resources.some(({ path }) => path.startsWith("scripts/"));
  const bare = hasScripts
    ? [...text.matchAll(SCRIPT)].map(([, written = ""]) => ({ written, path: child(skill.folder ?? "", written) }))
    : [];
  const missing = uniqueBy([...named, ...bare], ({ path }) => path).filter(({ path }) => !tree.find(path));
  return atTexts(
    subject,
    "script-missing",
    missing.map(({ written }) => [written, `${written} is not in the source.`]),
  );
};

const unmentioned: Rule = ({ skill, text }) => {
  const references = skill.resources.filter(({ path }) => /^references?\//.test(path) && !nameOf(path).startsWith("."));
  let others: { path: string; text?: string }[] | undefined;
  return references.flatMap((reference) => {
    const [stem, folder] = [nameOf(reference.path).replace(/\.\w+$/, ""), parentOf(reference.path)];
    const mentions = (other: string | undefined): boolean =>
      other !== undefined &&
      (other.includes(nameOf(reference.path)) || other.includes(`\`${stem}\``) || other.includes(`${folder}/${stem}`));
    // A mention of the folder, or of a pattern in it, counts as a mention of all its files.
    const namesFolder = text
      .split(`${folder}/`)
      .slice(1)
      .some((rest) => !/^[\w.-]+[\w/]/.test(rest) || /^[\w.-]*[*<{]/.test(rest));
    if (mentions(text) || namesFolder) return [];
    others ??= skill.resources.map((resource) => ({ path: resource.path, text: textOf(resource) }));
    if (others.some((other) => other.path !== reference.path && mentions(other.text))) return [];
    return diagnostic("unused-reference", "Nothing in the skill mentions this file, so a model will not read it.", {
      file: child(skill.folder ?? "", reference.path),
      skill: skill.id,
    });
  });
};

const exampleSnippets: Rule = (subject) => {
  const examples = segmentsOf(subject.skill).filter(isExample);
  const [first] = examples;
  const start = first && "parts" in first && first.parts[0]?.kind === "text" ? first.parts[0].text : "";
  const message = `${count(examples.length, "shell snippet")} in code blocks would really run when the skill loads${start && `, starting with: ${shorten(start, 40)}`}`;
  return atTexts(subject, "example-runs", first ? [[`!\`${start}`, message]] : []);
};

export const BODY_RULES = [length, deadLinks, missingScripts, unmentioned, exampleSnippets];
