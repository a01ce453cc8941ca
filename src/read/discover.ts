// Finds the skills, commands and subagents of one package.

import type { Node, SourceTree } from "../files/tree.ts";
import { attempt, type Diagnostic, probe } from "../model/diagnostic.ts";
import { below, child } from "../util/paths.ts";
import { parseJson } from "./json.ts";
import type { Found } from "./reader.ts";

const REPO_DOCUMENT =
  /^([Rr]eadme(\.[\w-]+)?|(README|CHANGELOG|CONTRIBUTING|LICEN[CS]E|NOTICE|SECURITY|CODE_OF_CONDUCT|THIRD.PARTY|INDEX|AGENTS)([._-][\w-]+)?)\.md$/;
const JSON_SKILL = /"(prompt[-_]?template|(native|orchestration)[-_]?config)"\s*:/i;

export function stemOf(name: string): string {
  return name.replace(/(\.skill)?\.(md|json|toml)$/i, "");
}

/** The text, or undefined if the file cannot be read. Whoever reads it for real reports why. */
function peek(tree: SourceTree, file: Node): string | undefined {
  return probe(() => tree.text(file));
}

/** A file's header as text, for a look that must not fail. */
export function peekHeader(tree: SourceTree, file: Node): string {
  return /^---.*\n([\s\S]*?)\n---/.exec(peek(tree, file)?.trimStart() ?? "")?.[1] ?? "";
}

function hasSkillHeader(tree: SourceTree, file: Node): boolean {
  return /^(name|description|(slash[-_]?)?command)\s*:/im.test(peekHeader(tree, file));
}

export function skillFileIn(tree: SourceTree, folder: Node): Node | undefined {
  const files = tree.list(folder).filter((node) => !node.isFolder && /^skill\.(md|json)$/i.test(node.name));
  // Among commands or subagents, skill.md is one that is named "skill".
  const others = kindOfFolder(folder) ? [] : files;
  return (
    files.find(({ name }) => name === "SKILL.md") ??
    others.find(({ name }) => /md$/i.test(name)) ??
    others.find((node) => JSON_SKILL.test(peek(tree, node) ?? ""))
  );
}

/** Whether a file is a skill by its own looks, wherever it lies. */
export function looksLikeSkill(tree: SourceTree, { file, folder }: Found): boolean {
  return folder !== undefined || !file.name.endsWith(".md") || hasSkillHeader(tree, file);
}

/** A README and its like, unless it has a header: a command may be named readme. */
function isRepoDocument(tree: SourceTree, node: Node): boolean {
  return (
    node.name.startsWith(".") ||
    tree.clientNames.contextFiles.includes(node.name.replace(/[._-][\w-]+(?=\.md$)/, "")) ||
    (REPO_DOCUMENT.test(node.name) && (/^[A-Z]{2}/.test(node.name) || !hasSkillHeader(tree, node)))
  );
}

/** In a `skills` folder any Markdown file is a skill. Elsewhere, a file has to look like one. */
function isLoneSkill(tree: SourceTree, file: Node, folder: Node): boolean {
  if (isRepoDocument(tree, file)) return false;
  // A repository may itself be named "skills", and have its skills one folder down.
  const isExpected = folder.name === "skills" && !tree.find(child(folder.path, "skills"))?.isFolder;
  if (/\.md$/i.test(file.name)) return isExpected || hasSkillHeader(tree, file);
  if (!/\.json$/i.test(file.name) || /^(package(-lock)?|tsconfig)\.json$/.test(file.name)) return false;
  const text = peek(tree, file) ?? "";
  // A skill that a failed save has damaged must be an error, or its output would be removed.
  return JSON_SKILL.test(text) || (isExpected && probe(() => parseJson(text, file.path)) === undefined);
}

export interface Search {
  tree: SourceTree;
  /** The package's folder. */
  home: Node;
  /** Folders that are searched on their own, or not at all. */
  skipped: Set<string>;
  diagnostics: Diagnostic[];
  broken: string[];
}

/** The skills at or below a node. A skill's folder is not searched further: what it holds are resources. */
export function findSkills(search: Search, start: Node): Found[] {
  const { tree, home } = search;
  if (!start.isFolder) return [{ kind: "skill", file: start, stem: stemOf(start.name) }];
  const visit = (folder: Node, inSkills: boolean): Found[] => {
    const file = skillFileIn(tree, folder);
    const holdsSkills = (node: Node): boolean =>
      node.isFolder &&
      (folder.name === "skills" ? skillFileIn(tree, node) !== undefined : folder === home && node.name === "skills");
    const isCollection = file !== undefined && tree.list(folder).some(holdsSkills);
    if (file && !isCollection) return [{ kind: "skill", file, folder, stem: folder.name }];
    return tree.list(folder).flatMap((node): Found[] => {
      // Beside other skills, a SKILL.md has the package's files, but not theirs.
      if (node === file)
        return [{ kind: "skill", file, folder: folder.name === "skills" ? undefined : folder, stem: folder.name }];
      if (!node.isFolder) {
        const isSkill = (inSkills || folder === start) && isLoneSkill(tree, node, folder);
        return isSkill ? [{ kind: "skill", file: node, stem: stemOf(node.name) }] : [];
      }
      const isHidden = node.name.startsWith(".") && !inSkills;
      const isAuthorsOwn = folder === home && !inSkills && node.name === "evals" && !skillFileIn(tree, node);
      if (isHidden || isAuthorsOwn || search.skipped.has(node.path)) return [];
      const found = attempt(search.diagnostics, () => visit(node, inSkills || node.name === "skills"));
      if (!found) search.broken.push(node.path);
      return found ?? [];
    });
  };
  return visit(start, start.name === "skills");
}

/** The commands or subagents at or below a node. */
export function findMarkdown(tree: SourceTree, start: Node, kind: "command" | "agent"): Found[] {
  if (start.isFolder && skillFileIn(tree, start)) return [];
  const files = tree
    .filesIn(start, (node) => !isRepoDocument(tree, node) && !(node.isFolder && skillFileIn(tree, node)))
    .filter((file) => /\.md$/i.test(file.name));
  return files.map((file) => {
    const path = start.isFolder && kind === "command" ? below(start.path, file.path) : file.name;
    return { kind, file, stem: stemOf(path).replaceAll("/", ":") };
  });
}

/** What the Markdown files of a folder are, if its name says so. */
export function kindOfFolder({ name }: Node): "command" | "agent" | undefined {
  return name === "commands" ? "command" : name === "agents" ? "agent" : undefined;
}
