// Finds the files that look like a component, and are not built as one. It goes by paths, and reads no file.
import type { Node, SourceTree } from "../../files/tree.ts";
import { probe } from "../../model/diagnostic.ts";
import type { ComponentKind, Source } from "../../model/package.ts";
import { nameOf, parentOf } from "../../util/paths.ts";
import type { Fates } from "./fates.ts";

/** The first that matches a path says what its file looks like. */
const LOOKS: [ComponentKind, RegExp][] = [
  ["skills", /(^|\/)skill\.md$/i],
  ["commands", /(^|\/)commands\/.*\.(md|toml)$/],
  ["agents", /(^|\/)(sub)?agents\/.*\.(md|toml)$/],
  ["hooks", /(^|\/)(hooks\.json|hooks\/.*\.json)$/],
  ["servers", /(^|\/)(\.?mcp\.json|mcps\/.*\.json)$/],
];
const NO_COMPONENT = /^(readme.*|package(-lock)?\.json|tsconfig.*)$/i;
/** In a hidden folder, only these are searched. The rest may be a client's history, or a cache. */
const COMPONENT_NAME = /^(skills|commands|agents|hooks|hooks\.json|mcp\.json)$/;

/** By real path. A file counts even if it ships, as no client offers a plain file. */
export function findUnbuilt({ packages }: Source, tree: SourceTree, fates: Fates): Map<string, ComponentKind> {
  const unbuilt = new Map<string, ComponentKind>();
  const homes = new Set(["", ...packages.map(({ folder }) => folder)]);
  const visitFile = (file: Node): void => {
    const fate = fates.of(file)?.fate;
    if (fate === "compiled" || NO_COMPONENT.test(file.name)) return;
    const kind = LOOKS.find(([, pattern]) => pattern.test(file.path))?.[0];
    const isDataOfHooks =
      kind === "hooks" && fate && !file.name.includes("hooks") && homes.has(file.path.replace(/(^|\/)hooks\/.*/, ""));
    if (kind && !isDataOfHooks) unbuilt.set(file.real, kind);
  };
  const visitFolder = (folder: Node): void => {
    // A folder that cannot be read is reported where it is needed.
    const nodes = probe(() => tree.list(folder)) ?? [];
    const isCollection = homes.has(folder.path) || folder.name === "skills";
    // What else lies in a skill is its resources.
    const skillFile = isCollection ? undefined : nodes.find(({ name }) => name === "SKILL.md");
    const isHidden =
      !homes.has(folder.path) && folder.name.startsWith(".") && nameOf(parentOf(folder.path)) !== "skills";
    const searched = skillFile ? [skillFile] : nodes.filter(({ name }) => !isHidden || COMPONENT_NAME.test(name));
    for (const node of searched) (node.isFolder ? visitFolder : visitFile)(node);
  };
  visitFolder(tree.root);
  return unbuilt;
}
