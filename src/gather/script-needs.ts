// What a script needs of its package beyond its own folder. It finds those files by a path that no rewriting can reach.
import type { Node, SourceTree } from "../files/tree.ts";
import { probe } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { below, child, nameOf, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import type { NameIndex } from "./name-index.ts";
import type { Reach } from "./reach.ts";

const SCRIPT = /\.(sh|bash|py|rb|[cm]?[jt]s)$/;
/** `../..`, `"..", ".."`, and the forms that start at the script's file: `.parent.parent`, `parents[1]` and nested `dirname`. */
const CLIMB =
  /((?:\.\.(?:\/|["'], ?["']))*\.\.(?![.\w]))|((?:\.parent\b){2,})|parents\[(\d)\]|((?:dirname[ ("$]+(?:os\.)?(?:path\.)?){2,})/g;

export interface Script {
  /** From the folder of its skill or package. */
  path: string;
  code: string;
}

/** `fileOf` gives a resource's path in the source. */
export function scriptsAmong(tree: SourceTree, resources: Resource[], fileOf: (path: string) => string): Script[] {
  return resources.flatMap(({ path, bytes }) => {
    if (!SCRIPT.test(path)) return [];
    const code = bytes ? Buffer.from(bytes).toString() : probe(() => tree.text(tree.find(fileOf(path)) as Node));
    return { path, code: code ?? "" };
  });
}

/** How many folders a script's paths go up from its own, at most. */
export function levelsClimbed({ code }: Script): number {
  let most = 0;
  for (const [, dots, parents, index, dirnames] of code.matchAll(CLIMB)) {
    const fromFile = (parents ?? dirnames)?.match(/parent|dirname/g)?.length ?? 1;
    most = Math.max(most, dots?.match(/\.\./g)?.length ?? Number(index ?? fromFile - 1));
  }
  return most;
}

function namesFolder(code: string, name: string): boolean {
  return code.includes(name) && new RegExp(`[/"']${escapeRegExp(name)}[/"']`).test(code);
}

/** The scripts of a skill that reach out of its folder. */
export function leavingScripts(tree: SourceTree, { folder, resources }: Skill): Script[] {
  const scripts = folder ? scriptsAmong(tree, resources, (path) => child(folder, path)) : [];
  return scripts.filter((script) => levelsClimbed(script) >= script.path.split("/").length);
}

/** The paths in the package that such scripts name: at its top, or of a skill beside theirs. */
export function packagePathsNamed(reach: Reach, pkg: Package, skill: Skill, scripts: Script[]): string[] {
  const code = scripts.map((script) => script.code).join("\n");
  const beside = pkg.skills.flatMap(({ folder }) =>
    folder &&
    folder !== skill.folder &&
    parentOf(folder) === parentOf(skill.folder ?? "") &&
    namesFolder(code, nameOf(folder))
      ? below(pkg.folder, folder)
      : [],
  );
  const depth = below(pkg.folder, skill.folder ?? "").split("/").length;
  const reachesTop = scripts.some((script) => levelsClimbed(script) >= script.path.split("/").length - 1 + depth);
  return [...beside, ...(reachesTop ? reach.namedIn(code) : [])];
}

/** The files of other packages' skills that such scripts name. Each path starts with its skill's folder. */
export function neighbourFiles(index: NameIndex, skill: Skill, scripts: Script[]): Resource[] {
  return index.otherPackagesSkillsIn(parentOf(skill.folder ?? ""), skill.package).flatMap((other) => {
    const name = nameOf(other.folder ?? "");
    const isNamed = scripts.some(({ code }) => namesFolder(code, name));
    return isNamed ? other.resources.map((file) => ({ ...file, path: child(name, file.path) })) : [];
  });
}
