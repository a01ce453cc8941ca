// The files that a script of a client's folder, or of the project around it, reaches from its own place.
import { posix } from "node:path";
import { PACKAGE_DIR } from "../body/commands.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { probe } from "../model/diagnostic.ts";
import { PATH } from "../read/client-paths.ts";
import { unique } from "../util/collections.ts";
import { below, child, isWithin, parentOf } from "../util/paths.ts";

/** The folder of a package that holds copies of the project's files, each under its path in the project. */
export const PROJECT_COPY = "skillc-project";
export const SCRIPT_ENDING = /\.([cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|ps1|cmd|bat|jar|exe)$/;

const IMPORT = /\b(?:import|from|require|require_relative)[ \t(]+["']?([\w./@-]{1,300})/g;
const MODULE_ENDINGS = [".js", ".cjs", ".ts", ".rb", ".py", "/index.js", "/index.ts", "/__init__.py"];

export interface Script {
  node: Node;
  /** Its text without comments. Empty for data, and for a program that is not text. */
  code: string;
}

/** Where a path of the package lies in the source. `folder` is the package's. */
export function sourcePathOf(folder: string, path: string): string {
  return isWithin(PROJECT_COPY, path) ? child(parentOf(folder), below(PROJECT_COPY, path)) : child(folder, path);
}

/** The file at the start of a text. A path with a space in it runs up to its closing quote. */
export function fileAt(text: string, find: (path: string) => Node | undefined): Node | undefined {
  return [/^[^"'\n]*/, new RegExp(`^${PATH}`, "u")]
    .map((pattern) => find(posix.normalize(pattern.exec(text)?.[0] ?? "")))
    .find((node) => node?.isFolder === false);
}

export function importsIn(code: string): string[] {
  return [...code.matchAll(IMPORT)].map(([, name]) => name as string);
}

function scriptOf(tree: SourceTree, node: Node): Script {
  const isCode = SCRIPT_ENDING.test(node.name) || !node.name.includes(".");
  const text = (isCode && probe(() => tree.text(node))) || "";
  return { node, code: text.replace(/^[ \t]*(#|\/\/).*$/gm, "") };
}

function namedBy(tree: SourceTree, { node, code }: Script): Node[] {
  const paths = (code.match(/[\p{L}\p{N}_.@+/-]{1,300}/gu) ?? []).filter((word) => /[./]/.test(word));
  const modules = importsIn(code).flatMap((name) => {
    const stem = node.name.endsWith(".py") ? name.replace(/^\./, "").replaceAll(".", "/") : name;
    return MODULE_ENDINGS.map((ending) => stem + ending);
  });
  return unique([...paths, ...modules])
    .flatMap((path) => tree.find(posix.join(parentOf(node.path), `./${path}`)) ?? [])
    .filter(({ isFolder }) => !isFolder);
}

/** Some files, those that they name from their own folders, and so on. */
export function scriptsFrom(tree: SourceTree, starts: Node[]): Script[] {
  const scripts = new Map(starts.map((node) => [node.path, scriptOf(tree, node)]));
  for (const script of scripts.values())
    for (const node of namedBy(tree, script)) if (!scripts.has(node.path)) scripts.set(node.path, scriptOf(tree, node));
  return [...scripts.values()];
}

/** The files that a command line names in the package. */
export function packageFilesIn(tree: SourceTree, folder: string, line: string): Node[] {
  return line
    .split(PACKAGE_DIR)
    .slice(1)
    .flatMap((rest) => fileAt(rest.replace(/^"?\//, ""), (path) => tree.find(sourcePathOf(folder, path))) ?? []);
}
