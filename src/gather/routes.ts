// The segments that lead from a text to a path of the source, in every output.
import { joinedText, text } from "../body/segments.ts";
import type { SourceTree } from "../files/tree.ts";
import type { Package } from "../model/package.ts";
import type { LinkSegment, Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { below, child, isWithin, nameOf } from "../util/paths.ts";
import type { NameIndex } from "./name-index.ts";
import { OTHER_FILES, type Reach } from "./reach.ts";

/** Most projects have these, so in code they are the user's. */
const PROJECT_FILE =
  /^(\..*|package(-lock)?\.json|[jt]sconfig.*\.json|.*\.config\.\w+|README\.md|Makefile|Dockerfile|(pyproject|Cargo)\.toml|requirements\.txt|go\.mod)$/;
const COMMAND_LANGUAGE = /^(|(ba|z)?sh|shell|console|powershell|pwsh|te?xt)$/;
const TEXT_OR_SCRIPT = /\.(md|sh|py|[cm]?[jt]s)$/;

function folderSegments(kind: "skillDir" | "packageDir", path: string): Segment[] {
  return [{ kind, path }, text(path && `/${path}`)];
}

/** Whether a link is a part of example code about the user's project. */
function isExample(path: string, language: string | undefined): boolean {
  return language !== undefined && (PROJECT_FILE.test(nameOf(path)) || !COMMAND_LANGUAGE.test(language));
}

export class Routes {
  private readonly tree: SourceTree;
  private readonly index: NameIndex;
  private readonly pkg: Package;
  private readonly reach: Reach;

  constructor(tree: SourceTree, index: NameIndex, pkg: Package, reach: Reach) {
    this.tree = tree;
    this.index = index;
    this.pkg = pkg;
    this.reach = reach;
  }

  /** Whether a path is among the package's own files. A skill of another package is not, even in a folder that they share. */
  isInPackage(path: string): boolean {
    const owner = this.index.skillAt(path, this.pkg.name)?.package ?? this.pkg.name;
    return owner === this.pkg.name && isWithin(this.pkg.folder, path) && !path.startsWith("..");
  }

  /** Where a path of the source lies among the package's files. */
  storedPathOf(path: string): string {
    return this.isInPackage(path) ? below(this.pkg.folder, path) : child(OTHER_FILES, path);
  }

  /** Through the one copy of the package's files. */
  private throughPackage(path: string): Segment[] {
    return folderSegments("packageDir", this.storedPathOf(path));
  }

  /** A link into another skill. It has that skill's files, for an output in which the two do not lie side by side. */
  private toSibling(sibling: Skill, path: string, written: string, isAbsolute: boolean): LinkSegment {
    const files = this.reach.filesFor(child(OTHER_FILES, sibling.folder ?? ""));
    const copy = { path: child(OTHER_FILES, path), files, providers: sibling.enabled ? sibling.providers : [] };
    return { kind: "link", path, text: written, isAbsolute, copy };
  }

  /** A path that holds wherever the model works. `folder` is that of the skill whose output holds the text. */
  absolute(path: string, written: string, folder: string | undefined): Segment[] {
    const skill = this.index.skillAt(path, this.pkg.name);
    if (skill && !skill.enabled) return [text(written)];
    if (folder === undefined) return this.throughPackage(path);
    if ((skill?.folder ?? "") === folder) return folderSegments("skillDir", below(folder, path));
    return skill && folder !== "" ? [this.toSibling(skill, path, written, true)] : this.throughPackage(path);
  }

  /** A relative link. `codeAround` gives the language of the code that holds it. */
  relative(
    { path, text: written }: LinkSegment,
    folder: string | undefined,
    codeAround: () => string | undefined,
  ): Segment[] {
    const node = this.tree.find(path);
    const skill = node && this.index.skillAt(path, this.pkg.name);
    if (!node || (folder !== undefined && (skill?.folder ?? "") === folder && (folder === "" || skill)))
      return [text(written)];
    if (skill && folder) return [this.toSibling(skill, path, written, false)];
    const isOutside = !skill && !isWithin(this.pkg.folder, path);
    const isUsersOwn = isOutside && (this.reach.isClientFolder || !TEXT_OR_SCRIPT.test(path));
    if (node.isFolder || isUsersOwn || skill?.enabled === false || (!skill && isExample(path, codeAround())))
      return [text(written)];
    const [placeholder, rest] = this.throughPackage(path) as [Segment, Segment];
    return [placeholder, written.includes("%20") ? text(joinedText([rest]).replaceAll(" ", "%20")) : rest];
  }
}
