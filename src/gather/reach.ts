// Finds the files of a package that ship: all of them for its hooks and servers, and those that its bodies name.

import { posix } from "node:path";
import { PACKAGE_DIR, packagePathsIn } from "../body/commands.ts";
import { allSegments, mapSegments, mapSkillText, segmentsOf, text } from "../body/segments.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Instructions, Package } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { mapValues, unique, uniqueBy } from "../util/collections.ts";
import { below, child, isStateFile, isWithin, lineage, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { allHooks } from "../util/variants.ts";
import { namesNode, programTexts } from "./needs.ts";
import { moduleScope, namedFiles, withScriptFacts } from "./program-files.ts";

const COMPONENTS = new Set(["skills", "commands", "agents"]);
const AUTHORS_OWN = /^(evals|skillc\.(ya?ml|lock))$/;
/** Top-level files of the author's editor, version control, CI and clients. Some of them hold logins. */
const TOOL_FILE =
  /^\.(git.*|hg.*|svn|jj|idea|vscode|zed|devcontainer|circleci|husky|changeset|cache|venv|tox|\w+_cache|yarn.*|terraform|aws|ssh|gnupg|kube|docker|secrets?|dev\.vars.*|pgpass|mcp\.json|cursor|opencode|windsurf|worktrees)$/;

const DATA_FILE = /\.(json|ya?ml|toml|ini|csv|txt|xml)$/i;

function packagePathsOf(segments: Segment[]): string[] {
  return segments.flatMap((segment) => (segment.kind === "packageDir" ? segment.path : []));
}

class Reach {
  private readonly tree: SourceTree;
  private readonly home: string;
  private readonly skillFolders: Set<string>;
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
          AUTHORS_OWN.test(node.name) ||
          (withComponents
            ? TOOL_FILE.test(node.name) || this.tree.clientNames.settings.includes(node.name)
            : node.name.startsWith(".") || COMPONENTS.has(node.name))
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

  /** A reference cannot follow a link out of the skills, as nothing there ships beside it. */
  strayLinks({ resources, folder = "", id }: Skill): Diagnostic[] {
    return resources.flatMap(({ mayLink, bytes, path }) => {
      const file = child(folder, path);
      const links =
        mayLink && bytes
          ? (Buffer.from(bytes)
              .toString()
              .match(/(?<=\]\()\.\.\/[^()\s#]{1,300}/g) ?? [])
          : [];
      const stray = links.find((link) => {
        const target = posix.join(parentOf(file), link);
        return this.tree.find(target) && !lineage(target).some((step) => this.skillFolders.has(step));
      });
      return stray
        ? diagnostic("link-unbuilt", `${stray} lies outside every skill, so this link will be dead.`, {
            file,
            skill: id,
            hint: "Link to it from the skill's body, or move it into the skill.",
          })
        : [];
    });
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

  /** A link to another skill stays a link. One to another file of the package goes through the package's folder. */
  private resolve(segment: Segment, skill: Pick<Skill, "file" | "folder">): Segment | Segment[] {
    const through = (path: string, written: string): Segment[] => [
      { kind: "packageDir", path: below(this.home, path), inCode: segment.inCode },
      text(written),
    ];
    if (segment.kind === "skillDir" && skill.folder === undefined) {
      const folder = parentOf(skill.file);
      return through(child(folder, segment.path), folder === this.home ? "" : `/${below(this.home, folder)}`);
    }
    if (segment.kind !== "link") return segment;
    const node = this.tree.find(segment.path);
    if (node && skill.folder && lineage(segment.path).some((folder) => folder !== "" && this.skillFolders.has(folder)))
      return segment;
    const isInPackage = node && !node.isFolder && isWithin(this.home, segment.path);
    return isInPackage ? through(segment.path, `/${below(this.home, segment.path)}`) : text(segment.text);
  }

  instructions(given: Instructions): Instructions {
    const body = mapSegments(given.body, (segment) => this.resolve(segment, given));
    return { ...given, body, reached: this.ship(this.around(packagePathsOf(allSegments(body)))) };
  }

  skill(given: Skill): Skill {
    const skill = mapSkillText(given, (segment) => this.resolve(segment, given));
    const paths = unique([...packagePathsOf(segmentsOf(skill)), ...(skill.allowedTools ?? []).flatMap(packagePathsIn)]);
    if (paths.length + Object.keys(skill.variants).length === 0) return skill;
    const variants = mapValues(skill.variants, (variant) => this.skill(variant));
    return { ...skill, variants, reached: this.ship(this.around(paths)) };
  }
}

export function withReachedFiles(
  tree: SourceTree,
  given: Package,
  skillFolders: Set<string>,
  diagnostics: Diagnostic[],
): Package {
  const reach = new Reach(tree, given, skillFolders);
  diagnostics.push(...given.skills.flatMap((skill) => reach.strayLinks(skill)));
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
  const files = reach.ship(
    (reach.isClientFolder ? namesPackage : shipsWhole) ? [...others(), ...reach.around(paths)] : [],
  );
  const reached = {
    ...given,
    skills: given.skills.map((skill) => reach.skill(skill)),
    agents: given.agents.map((agent) => reach.skill(agent)),
    instructions: given.instructions.map((instructions) => reach.instructions(instructions)),
    files,
  };
  return withScriptFacts(tree, reached, diagnostics);
}
