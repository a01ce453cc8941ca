// Finds the skills, commands and subagents of one package.
import { attempt, type Diagnostic } from "../model/diagnostic.ts";
import { below } from "../model/paths.ts";
import type { Found } from "./documents.ts";
import { parseJson } from "./json.ts";
import type { Node, SourceTree } from "./tree.ts";

const NOT_A_SKILL =
  /^(readme|changelog|contributing|licen[cs]e|notice|security|code_of_conduct|third.party.*|index|agents|claude|gemini)([._-][\w-]+)?\.md$/i;
const REPO_DOCUMENT = /^[A-Z_-]+[.]|^readme\b/;
/** At a package's top level, these hold its other components, or the author's own things. */
const NOT_SEARCHED = new Set(["commands", "agents", "hooks", "evals"]);

export function stemOf(name: string): string {
  return name.replace(/(\.skill)?\.(md|json)$/i, "");
}

export function skillFileIn(tree: SourceTree, folder: Node): Node | undefined {
  const files = tree.list(folder).filter((node) => !node.isFolder && node.name.toLowerCase() === "skill.md");
  return files.find((node) => node.name === "SKILL.md") ?? files[0];
}

function isRepoDocument(name: string): boolean {
  return name.startsWith(".") || (NOT_A_SKILL.test(name) && REPO_DOCUMENT.test(name));
}

/** In a `skills` folder any Markdown file is a skill. Elsewhere, a file has to look like one. */
function isLoneSkill(tree: SourceTree, file: Node, folder: Node): boolean {
  if (isRepoDocument(file.name)) return false;
  const isMarkdown = /\.md$/i.test(file.name);
  if (isMarkdown && folder.name === "skills") return true;
  if (!isMarkdown && (!/\.json$/i.test(file.name) || /^(package(-lock)?|tsconfig)\.json$/.test(file.name)))
    return false;
  const text = attempt([], () => tree.text(file));
  // A file that cannot be read is reported where it is likely to be a skill.
  if (text === undefined) return folder.name === "skills";
  if (!isMarkdown && folder.name === "skills" && attempt([], () => parseJson(text, file.path)) === undefined)
    return true;
  if (!isMarkdown) return /"(prompt[-_]?template|(native|orchestration)[-_]?config)"\s*:/i.test(text);
  const header = /^\s*---.*\n([\s\S]*?)\n---/.exec(text)?.[1] ?? "";
  return /^(name|description|(slash[-_]?)?command)\s*:/im.test(header);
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
    const isCollection = folder === home && tree.list(folder).some((node) => node.name === "skills" && node.isFolder);
    if (file && !isCollection) return [{ kind: "skill", file, folder, stem: folder.name }];
    return tree.list(folder).flatMap((node): Found[] => {
      if (node === file) return [{ kind: "skill", file, folder, stem: folder.name }];
      if (!node.isFolder) {
        const isSkill = (inSkills || folder === start) && isLoneSkill(tree, node, folder);
        return isSkill ? [{ kind: "skill", file: node, stem: stemOf(node.name) }] : [];
      }
      const isHidden = node.name.startsWith(".") && !inSkills;
      const isComponent = folder === home && !inSkills && NOT_SEARCHED.has(node.name) && !skillFileIn(tree, node);
      if (isHidden || isComponent || search.skipped.has(node.path)) return [];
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
  const files = tree.files(start, (node) => !isRepoDocument(node.name)).filter((file) => /\.md$/i.test(file.name));
  return files.map((file) => {
    const path = start.isFolder && kind === "command" ? below(start.path, file.path) : file.name;
    return { kind, file, stem: stemOf(path).replaceAll("/", ":") };
  });
}
