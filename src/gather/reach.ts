// Finds the files of a package that ship: all of them for its hooks and servers, and those that its bodies name.

import { PACKAGE_DIR, packagePathsIn } from "../body/commands.ts";
import { isAuthorsFile } from "../files/authors-files.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import type { Diagnostic } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import { unique, uniqueBy } from "../util/collections.ts";
import { below, child, isStateFile, isWithin, lineage, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { allHooks } from "../util/variants.ts";
import { namesNode, programTexts } from "./needs.ts";
import { moduleScope, namedFiles, withScriptFacts } from "./program-files.ts";

const COMPONENTS = new Set(["skills", "commands", "agents"]);
const DATA_FILE = /\.(json|ya?ml|toml|ini|csv|txt|xml)$/i;

/** Among a package's files, this folder holds what its texts name in other parts of the source. */
export const OTHER_FILES = "skillc-source";

export class Reach {
  private readonly tree: SourceTree;
  private readonly home: string;
  private readonly skillFolders: Set<string>;
  private readonly shipped = new Map<string, Resource[]>();
  /** A client's own folder also holds its user's private files, so only what is named there ships. */
  readonly isClientFolder: boolean;

  constructor(tree: SourceTree, { folder, origin }: Package, skillFolders: Set<string>) {
    this.tree = tree;
    this.home = folder;
    this.isClientFolder = origin === "client-folder";
    this.skillFolders = skillFolders;
  }

  /**
   * The whole package, or only what is not a skill, a command or a subagent. A folder that git ignores can be huge, so a
   * session has it only if the text of a program names it.
   */
  everything(withComponents: boolean, programText = ""): Node[] {
    const keep = (node: Node): boolean => {
      if (this.isUnneeded(node, programText) || (!withComponents && this.skillFolders.has(node.path))) return false;
      if (node.name === "evals" && this.skillFolders.has(parentOf(node.path))) return false;
      return (
        parentOf(node.path) !== this.home ||
        !(
          isAuthorsFile(node.name, this.tree.clientNames) ||
          (!withComponents &&
            (node.name.startsWith(".") ||
              COMPONENTS.has(node.name) ||
              this.tree.clientNames.contextFiles.includes(node.name)))
        )
      );
    };
    return this.tree.filesIn(this.tree.find(this.home) as Node, keep);
  }

  private isUnneeded(node: Node, programText: string): boolean {
    const isOutermost = node.isFolder && node.isIgnored && !this.tree.find(parentOf(node.path))?.isIgnored;
    return Boolean(isOutermost) && this.tree.keepsIgnored && !namesNode(programText, node, true);
  }

  /** Code and Markdown seldom work alone, so the skill or the top-level folder that holds one comes along. */
  private unitOf(path: string): Node | undefined {
    const named = child(this.home, path);
    const steps = lineage(named).filter((step) => step !== this.home && isWithin(this.home, step));
    const top = steps.at(-1) as string;
    const isSingledOut = COMPONENTS.has(below(this.home, top)) || below(this.home, top).startsWith(".");
    const unit =
      steps.find((step) => this.skillFolders.has(step)) ??
      (isSingledOut ? steps.slice(0, -1).find((step) => this.tree.find(step)) : top);
    return this.tree.find(DATA_FILE.test(path) ? named : (unit ?? named));
  }

  /** The files that come with some paths of the package. Its folder itself is "". */
  around(paths: string[]): Node[] {
    const units = unique(paths.flatMap((path) => (path === "" ? [] : (this.unitOf(path) ?? []))));
    return [
      ...(paths.includes("") && !this.isClientFolder ? this.everything(false) : []),
      ...units.flatMap((node) => this.tree.filesIn(node, ({ name }) => name !== "evals")),
    ];
  }

  /** The code and the folders at the top that some scripts name in a path, in quotes or in an import. */
  namedIn(programText: string): string[] {
    const code = programText.replace(/(^|\s)(#|\/\/).*$/gm, "");
    const isNamed = ({ name, isFolder }: Node): boolean => {
      if (isFolder ? COMPONENTS.has(name) : !/\.(py|sh|[cm]?[jt]s)$/.test(name)) return false;
      const stem = escapeRegExp(isFolder ? name : name.replace(/\.\w+$/, ""));
      const inPath = isFolder
        ? `(?<![\\w.-])${stem}/|["'/]${stem}["']`
        : `(?<![\\w.-])${escapeRegExp(name)}\\b|/${stem}["']`;
      return new RegExp(`${inPath}|\\b(from|import)\\s+\\.*${stem}\\b`).test(code);
    };
    return this.tree
      .list(this.tree.find(this.home) as Node)
      .filter(isNamed)
      .map(({ name }) => name);
  }

  ship(files: Node[]): Resource[] {
    const shipped = this.tree.ship(
      uniqueBy(files, (file) => file.path).filter(
        ({ path }) => !(this.isClientFolder && isStateFile(below(this.home, path))),
      ),
      this.home,
    );
    return [...shipped, ...moduleScope(this.tree, this.home, shipped)];
  }

  /** The path in the source of one of the package's files. */
  sourcePathOf(path: string): string {
    return isWithin(OTHER_FILES, path) ? below(OTHER_FILES, path) : child(this.home, path);
  }

  /** What ships for a path that a text names. Outside the package, a file comes with its skill, or else alone. */
  filesFor(path: string): Resource[] {
    const known =
      this.shipped.get(path) ?? (isWithin(OTHER_FILES, path) ? this.otherFiles(path) : this.ship(this.around([path])));
    this.shipped.set(path, known);
    return known;
  }

  private otherFiles(stored: string): Resource[] {
    const path = this.sourcePathOf(stored);
    const node = this.tree.find(lineage(path).find((step) => step !== "" && this.skillFolders.has(step)) ?? path);
    const files = node && path !== "" ? this.tree.filesIn(node, ({ name }) => name !== "evals") : [];
    return this.tree.ship(files, "").map((file) => ({ ...file, path: child(OTHER_FILES, file.path) }));
  }
}

export function withReachedFiles(
  tree: SourceTree,
  given: Package,
  skillFolders: Set<string>,
  diagnostics: Diagnostic[],
): Package {
  const reach = new Reach(tree, given, skillFolders);
  const programs = [...allHooks(given).map(({ handler }) => handler), ...given.servers.map(({ config }) => config)];
  const ownSettings = [given.servers.map(({ cwd }) => cwd), given.native.map(({ fields }) => fields)];
  const settings = JSON.stringify([programs, ownSettings]).replaceAll('\\"', '"');
  // Code can open any file of its package, and can spell its path in any way. But a project is no plugin for listing
  // a server such as `npx x`, which cannot know where the package is.
  const isPlugin = given.hooks.length > 0 || given.origin === "manifest";
  const namesPackage = settings.includes(PACKAGE_DIR) || settings.includes("PLUGIN_ROOT");
  const shipsWhole = namesPackage || (isPlugin && programs.some(({ command }) => command));
  const paths = unique([...packagePathsIn(settings), ...namedFiles(tree, given.folder, settings)]).filter(Boolean);
  const programText = (): string => programTexts(tree, given).join();
  const others = (): Node[] =>
    reach.isClientFolder
      ? reach.around(reach.namedIn(programText()))
      : reach.everything(true, tree.keepsIgnored ? programText() : "");
  const files = reach
    .ship((reach.isClientFolder ? namesPackage : shipsWhole) ? [...others(), ...reach.around(paths)] : [])
    .concat(paths.filter((path) => isWithin(OTHER_FILES, path)).flatMap((path) => reach.filesFor(path)));
  return withScriptFacts(tree, { ...given, files }, diagnostics);
}
