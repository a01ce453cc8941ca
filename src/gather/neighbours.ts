// A script may call one of the skill beside it, by a path that no rewriting can reach.
import type { Node, SourceTree } from "../files/tree.ts";
import { probe } from "../model/diagnostic.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { child, nameOf, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import type { NameIndex } from "./name-index.ts";

const SCRIPT = /\.(sh|bash|py|rb|[cm]?[jt]s)$/;

/** The files of those skills of other packages that a skill's scripts name. Each path starts with its skill's folder. */
export function neighbourFiles(tree: SourceTree, index: NameIndex, skill: Skill): Resource[] | undefined {
  const { folder, resources } = skill;
  const scripts = resources.filter(({ path }) => SCRIPT.test(path));
  const others = folder && scripts.length > 0 ? index.otherPackagesSkillsIn(parentOf(folder), skill.package) : [];
  if (!folder || others.length === 0) return undefined;
  const code = scripts.map(({ path }) => probe(() => tree.text(tree.find(child(folder, path)) as Node))).join("\n");
  return others.flatMap((other) => {
    const name = nameOf(other.folder ?? "");
    const isNamed = code.includes(name) && new RegExp(`[/"']${escapeRegExp(name)}[/"']`).test(code);
    return isNamed ? other.resources.map((file) => ({ ...file, path: child(name, file.path) })) : [];
  });
}
