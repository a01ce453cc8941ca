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
const MODULE_ENDINGS = [".js", ".cjs", ".json", ".ts", ".rb", ".py", "/index.js", "/index.ts", "/__init__.py"];
const PYTHON_IMPORT = /^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]{0,2000}|.*)/gm;
/** How a script finds the folder that it lies in. */
export const OWN_PLACE = /dirname|__file__|__dir__|BASH_SOURCE|import\.meta|PSScriptRoot|\$\{0%/;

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

/** Writes `"a", "b"` and `"a" / "b"` as `"a/b"`, which is the path that a script makes of them. */
export function withJoinedParts(code: string): string {
  return code.replace(/(?<=[\w.-])["']\s{0,40}[,/]\s{0,40}["'](?=[\w.])/g, "/");
}

/** `from a.b import c` may load `a`, `a/b` and `a/b/c`. Each dot at the start but the first goes up a folder. */
function pythonModulesIn(code: string): string[] {
  return [...code.matchAll(PYTHON_IMPORT)].flatMap(([, from = "", names = ""]) => {
    const up = "../".repeat(Math.max(from.search(/[^.]|$/) - 1, 0));
    return (names.match(/(?<!\bas )\b[\w.]+/g) ?? []).flatMap((name) => {
      const parts = `${from}.${name}`.split(".").filter(Boolean);
      return parts.map((_, index) => up + parts.slice(0, index + 1).join("/"));
    });
  });
}

/** The files and the folders that a script names from its own folder. */
export function namedBy(tree: SourceTree, { node, code }: Script): Node[] {
  const words = `${code}\n${withJoinedParts(code)}`.match(/[\p{L}\p{N}_.@+/-]{1,300}/gu) ?? [];
  const quoted = code.match(/(?<=["'])[\p{L}\p{N}_.@+/ -]{1,300}(?=["'])/gu) ?? [];
  const paths = [...words.filter((word) => /[./]/.test(word)), ...(OWN_PLACE.test(code) ? quoted : [])];
  // TypeScript imports `a.ts` as `a.js`.
  const stems = importsIn(code).map((name) => name.replace(/\.js$/, ""));
  const modules = [...stems, ...pythonModulesIn(code)].flatMap((stem) => MODULE_ENDINGS.map((ending) => stem + ending));
  return unique([...paths, ...modules]).flatMap(
    (path) => tree.find(posix.join(parentOf(node.path), `./${path}`).replace(/\/$/, "")) ?? [],
  );
}

/** Some files, those that they name from their own folders, and so on. */
export function scriptsFrom(tree: SourceTree, starts: Node[]): Script[] {
  const scripts = new Map(starts.map((node) => [node.path, scriptOf(tree, node)]));
  for (const script of scripts.values())
    for (const node of namedBy(tree, script))
      if (!node.isFolder && !scripts.has(node.path)) scripts.set(node.path, scriptOf(tree, node));
  return [...scripts.values()];
}

/** The files that a command line names in the package. */
export function packageFilesIn(tree: SourceTree, folder: string, line: string): Node[] {
  return line
    .split(PACKAGE_DIR)
    .slice(1)
    .flatMap((rest) => fileAt(rest.replace(/^"?\//, ""), (path) => tree.find(sourcePathOf(folder, path))) ?? []);
}
