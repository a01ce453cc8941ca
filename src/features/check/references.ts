// Finds the files under references/ that nothing leads a model to.

import { diagnostic } from "../../model/diagnostic.ts";
import { child, lineage, nameOf, parentOf } from "../../util/paths.ts";
import { type Rule, type Subject, textOf } from "./subject.ts";

/** What stands for any text in a file's name: `*`, `<topic>`, `{topic}`, `[topic]` or `$TOPIC`. */
const WILDCARD = /\*+|<[^<>\n/]{1,40}>|\$?\{{1,2}[^{}\n/]{1,80}\}{1,2}|\[[\w -]{1,40}\]|\$\w+/;
const PATH_WITH_WILDCARDS = new RegExp(`(?:[\\w./-]|${WILDCARD.source}){1,300}`, "g");

/** A file name with a wildcard in it, as the fixed parts around its wildcards. */
type Pattern = string[];

/** A pattern needs the folder, or an ending and a part of a name. A bare `*.md` says nothing about this skill's files. */
function namesFiles(parts: Pattern): boolean {
  const fixed = parts.join("");
  return /^references?\//.test(fixed) || (/\.\w+$/.test(parts.at(-1) ?? "") && /^[^.]*\w/.test(fixed));
}

/** The patterns in a text: `references/<topic>.md`, `setup-*.md`, and a prefix in backticks such as `query-`. */
function patternsIn(text: string): Pattern[] {
  const paths = (text.match(PATH_WITH_WILDCARDS) ?? []).map((path) =>
    path.replace(/^\*\*(?!\/)|(?<!\/)\*\*$|\.$/g, "").replace(/^.*?(?=references?\/)/, ""),
  );
  const patterns = paths.map((path) => path.split(WILDCARD)).filter((parts) => parts.length > 1 && namesFiles(parts));
  return [...patterns, ...[...text.matchAll(/`(\w[\w-]*[-_])`/g)].map(([, prefix = ""]) => [prefix, ""])];
}

function fits([first = "", ...others]: Pattern, path: string): boolean {
  if (!path.startsWith(first) || !path.endsWith(others.at(-1) ?? "")) return false;
  let offset = first.length;
  return others.every((part) => {
    const found = path.indexOf(part, offset);
    offset = found + part.length;
    return found >= 0;
  });
}

/** Says whether a text leads to a file of the skill, by its name, by a folder around it, or by a pattern. */
function mentionFinder(text: string, namesFolders: boolean): (path: string) => boolean {
  let patterns: Pattern[] | undefined;
  const namesFolder = (folder: string): boolean =>
    text
      .split(`${folder}/`)
      .slice(1)
      .some((rest) => !/^[\w.*<{[$-]/.test(rest.replace(/^(\.|\*\*)(\s|$)/, " "))) ||
    [" folder", " directory", "` folder", "` directory"].some((word) => text.includes(folder + word));
  return (path) => {
    const [name, folder] = [nameOf(path), parentOf(path)];
    const stem = name.replace(/\.\w+$/, "");
    if ([name, `\`${stem}\``, `${folder}/${stem}`, `from ${stem} import`].some((form) => text.includes(form)))
      return true;
    if (namesFolders && lineage(folder).filter(Boolean).some(namesFolder)) return true;
    patterns ??= patternsIn(text);
    return patterns.some((pattern) =>
      [path, path.slice(path.indexOf("/") + 1), name].some((form) => fits(pattern, form)),
    );
  };
}

/** The package's subagents, commands and instructions have no references of their own, and may use a skill's. */
function packageTexts({ pkg, tree }: Subject): string[] {
  return [...pkg.agents, ...pkg.skills.filter(({ kind }) => kind === "command"), ...pkg.instructions].flatMap(
    ({ file }) => {
      const node = tree.find(file);
      return node ? tree.text(node) : [];
    },
  );
}

export const unusedReferences: Rule = (subject) => {
  const { skill, text } = subject;
  // A name that starts with a dot or an underscore marks a file for the skill's authors.
  const references = skill.resources.filter(({ path }) => /^references?\//.test(path) && !/^[._]/.test(nameOf(path)));
  const isInBody = mentionFinder(text, true);
  const left = references.filter(({ path }) => !isInBody(path));
  if (left.length === 0) return [];
  const others = [
    ...skill.resources.map((resource) => ({
      path: resource.path,
      mentions: mentionFinder(textOf(resource) ?? "", false),
    })),
    ...packageTexts(subject).map((other) => ({ path: "", mentions: (path: string) => other.includes(path) })),
  ];
  return left
    .filter(({ path }) => !others.some((other) => other.path !== path && other.mentions(path)))
    .map(({ path }) =>
      diagnostic("unused-reference", "Nothing in the skill mentions this file, so a model will not read it.", {
        file: child(skill.folder ?? "", path),
        skill: skill.id,
      }),
    );
};
