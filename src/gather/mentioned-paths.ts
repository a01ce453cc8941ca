// Finds the paths that authors write without a placeholder: `{baseDir}/x`, `~/.client/skills/id/x`, `skills/id/x` and `@x`.
// One counts only if it leads to something in the source. Any other may be about the user's project.
import { posix } from "node:path";
import type { SourceTree } from "../files/tree.ts";
import type { Package } from "../model/package.ts";
import { child, isWithin, nameOf, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import type { Mention } from "./mentioned-names.ts";
import type { NameIndex } from "./name-index.ts";

/** Where a text lies. */
export interface TextPlace {
  tree: SourceTree;
  index: NameIndex;
  pkg: Package;
  file: string;
  /** The folder of the skill that it belongs to. */
  folder?: string;
  /** All of the text. Its parts between placeholders are searched one by one. */
  whole: string;
}

const PATH = String.raw`(?:/[\p{L}\p{N}_.@+-]+){0,40}`;
const FOLDER_NAME = "(?:(?:[a-z]+_)?(?:skill[_-]?(?:dir(?:ectory)?|path|root)|plugin[_-]?root)|basedir)";
const MAY_NAME_FOLDER =
  /(?:kill|KILL)[_-]?(?:[Dd]ir|DIR|[Pp]ath|PATH|[Rr]oot|ROOT)|(?:lugin|LUGIN)[_-]?(?:[Rr]oot|ROOT)|baseDir/;
const FOLDER_VARIABLE = new RegExp(
  String.raw`(\$?\{\{?(${FOLDER_NAME})(?::-[^{}\s]{0,60})?\}\}?|<${FOLDER_NAME}>|\$(${FOLDER_NAME})\b)(${PATH})`,
  "giu",
);
const HOME = String.raw`(?:~|\$\{?\w*(?:HOME|CONFIG_DIR|PROJECT_DIR)(?::-[^{}\s]{0,60})?\}?)/`;
const INSTALLED_SKILL = new RegExp(
  String.raw`skills/(?<=(?<![\w./~$}>-])((?:${HOME}|\./)?(?:\.[a-z]+/)?)skills/)([\p{L}\p{N}_.-]+)(${PATH})`,
  "gu",
);
const FILE_MENTION = /@(?<=(?:^|\s)@)((?:\.\.?\/)*[\w-][\w./-]{0,300}\.\w+)/g;
/** What stands before a folder that is meant as a place to work in, and not as one to create or remove. */
const ENTERS = /(?:\b(?:cd|pushd)|--(?:directory|project|prefix|cwd))[ =]["']?$|\w=["']?$/;

function entersAt(text: string, start: number): boolean {
  return ENTERS.test(text.slice(Math.max(0, start - 16), start));
}

/** A sentence may end right after a path. */
function withoutFullStop(path: string): string {
  return path.replace(/(?<=[^./])\.+$/, "");
}

function joined(folder: string, path: string): string {
  return posix.join(folder, `.${path}`).replace(/^\.$|\/$/, "");
}

/** The longest start of a path that is in a folder of the source. The rest may be a pattern, or a file to be made. */
function existingStart({ tree }: TextPlace, folder: string, path: string): string {
  let start = path;
  while (start !== "" && !tree.find(joined(folder, start))) start = parentOf(start);
  return start;
}

/** `{baseDir}`, `${SKILL_DIR}` and their like. Authors mean the skill's folder by them, or else the package's. */
function folderVariables(text: string, place: TextPlace, unresolved: string[]): Mention<string>[] {
  const { tree, pkg, folder, whole } = place;
  const rootsOf = (spelling: string): string[] =>
    folder === undefined || /plugin/i.test(spelling) ? [pkg.folder] : [folder, pkg.folder];
  // Every skill has a SKILL.md, so that name says nothing about which skill is meant.
  const rootOf = (spelling: string, path: string): string | undefined =>
    path === "" || path === "/SKILL.md" ? undefined : rootsOf(spelling).find((root) => tree.find(joined(root, path)));
  const provenRoots = new Map<string, string | undefined>();
  for (const { 1: spelling = "", 4: path = "" } of whole.matchAll(FOLDER_VARIABLE))
    provenRoots.set(spelling, provenRoots.get(spelling) ?? rootOf(spelling, withoutFullStop(path)));

  return [...text.matchAll(FOLDER_VARIABLE)].flatMap(
    ({ 1: spelling = "", 2: braced, 3: bare, 4: tail = "", index: start }) => {
      const name = braced ?? bare;
      // A text that sets the variable itself may point it anywhere.
      if (name && spelling.startsWith("$") && new RegExp(`\\b${name}=`).test(whole)) return [];
      const path = withoutFullStop(tail);
      const exact = rootOf(spelling, path);
      const root = exact ?? provenRoots.get(spelling);
      const found = root === undefined || exact !== undefined ? path : existingStart(place, root, path);
      const isInFolder =
        (found !== "" && /[<{*$[]/.test(text[start + spelling.length + tail.length] ?? "")) ||
        (path === "" && text[start + spelling.length] === "/");
      if (root !== undefined && (exact !== undefined || isInFolder || entersAt(text, start)))
        return { start, end: start + spelling.length + found.length, value: joined(root, found) };
      if (/basedir/i.test(spelling) || (path !== "" && /^\W+skill_dir/i.test(spelling)))
        unresolved.push(spelling + path);
      return [];
    },
  );
}

/** A path through a folder that skills are installed in, or through the package's `skills/`. */
function installedSkills(text: string, place: TextPlace, unresolved: string[]): Mention<string>[] {
  const { tree, index, pkg, file } = place;
  return [...text.matchAll(INSTALLED_SKILL)].flatMap(({ 1: prefix = "", 2: word = "", 3: tail = "", index: at }) => {
    const start = at - prefix.length;
    const [name, path] = tail === "" ? [withoutFullStop(word), ""] : [word, withoutFullStop(tail)];
    const written = `${prefix}skills/${name}`;
    const named = index.named(name, pkg.name).find(({ folder }) => folder !== undefined)?.folder;
    const folder = named ?? child(pkg.folder, `skills/${name}`);
    const found = existingStart(place, folder, path);
    const target = joined(folder, found);
    if (named === undefined && !index.skillAt(target, pkg.name)) return [];
    const mention = { start, end: start + written.length + found.length, value: target };
    // Without a client's folder in front, it may be a file of the project. So only the exact path of a resource counts.
    if (prefix === "" || prefix === "./") {
      const isResource = found === path && tree.find(target)?.isFolder === false && nameOf(target) !== "SKILL.md";
      return isResource && pkg.origin !== "client-folder" ? mention : [];
    }
    // A README tells people where to install the skill, and a text may have the model write one of that name.
    const writes = /\b(create|write|save|add|edit)\b[^\n]{0,40}$/i.test(text.slice(Math.max(0, start - 60), start));
    if (/^readme/i.test(nameOf(file)) || (writes && path === "/SKILL.md")) return [];
    if (found !== "" || (path === "" && entersAt(text, start))) return mention;
    if (path !== "") unresolved.push(written + path);
    return [];
  });
}

/** A client looks for `@file` in the user's project, where the author meant the skill's own file. */
function fileMentions(text: string, { tree, file, folder }: TextPlace): Mention<string>[] {
  if (folder === undefined) return [];
  return [...text.matchAll(FILE_MENTION)].flatMap(({ 0: whole, 1: path = "", index: start }) => {
    const target = posix.join(parentOf(file), path);
    const isOwn = tree.find(target)?.isFolder === false && (path.includes("/") || !/^(readme|package)\./i.test(path));
    return isOwn && (isWithin(folder, target) || path.startsWith("../"))
      ? { start: start + 1, end: start + whole.length, value: target }
      : [];
  });
}

/** In a client's own folder, a text may name another file there. That is the project's, and does not ship. */
function filesOfClientFolder(text: string, { tree, pkg, index }: TextPlace): string[] {
  const paths = pkg.folder
    ? (text.match(new RegExp(`(?<![\\w/~.])${escapeRegExp(pkg.folder)}/[\\w./-]+\\.(md|sh|py|[cm]?[jt]s)\\b`, "g")) ??
      [])
    : [];
  return paths.filter((path) => tree.find(path) && !index.skillAt(path, pkg.name));
}

/** Each value is a path from the source's root. Paths that look like a skill's own and lead nowhere go into `unresolved`. */
export function mentionedPaths(text: string, place: TextPlace, unresolved: string[]): Mention<string>[] {
  if (place.pkg.origin === "client-folder") unresolved.push(...filesOfClientFolder(text, place));
  return [
    ...(MAY_NAME_FOLDER.test(text) ? folderVariables(text, place, unresolved) : []),
    ...(text.includes("skills/") ? installedSkills(text, place, unresolved) : []),
    ...(text.includes("@") ? fileMentions(text, place) : []),
  ];
}
