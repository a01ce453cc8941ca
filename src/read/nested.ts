// Finds the plugins that lie anywhere in a source whose root has no manifest.
import type { Node } from "../files/tree.ts";
import { probe } from "../model/diagnostic.ts";
import { uniqueBy } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import { findSkills, skillFileIn } from "./discover.ts";
import { manifestsIn } from "./entries.ts";
import { foldersAt } from "./layout.ts";
import type { Found, Reading } from "./reader.ts";
import { isCopyOf, isSampleFolder } from "./samples.ts";

export function hasComponents({ tree, readers }: Reading, folder: Node): boolean {
  return readers[0].packageSigns.some((sign) => tree.find(child(folder.path, sign)));
}

/** Many programs have a bare plugin.json, so away from the root only a name that is a client's own counts. */
function hasClientManifest({ tree, readers }: Reading, { path }: Node): boolean {
  const bare = child(path, "plugin.json");
  return readers.some((reader) => (reader.findManifest(tree, path) ?? bare) !== bare);
}

function skillsIn({ tree }: Reading, home: Node, starts: Node[]): Found[] {
  return starts.flatMap((start) => findSkills({ tree, home, skipped: new Set(), diagnostics: [], broken: [] }, start));
}

/** `known` are packages already, and are not searched. Nor are skills, hidden folders, fixtures and examples. */
export function findNestedPackages(reading: Reading, known: Node[]): Node[] {
  const { tree } = reading;
  const visit = (folder: Node): Node[] => {
    const isSkill = skillFileIn(tree, folder) !== undefined;
    // A skill with a manifest and nothing else is a skill among the others.
    if (hasClientManifest(reading, folder) && (!isSkill || hasComponents(reading, folder))) return [folder];
    return isSkill ? [] : below(folder);
  };
  const below = (folder: Node): Node[] =>
    tree
      .list(folder)
      .filter((node) => node.isFolder && !node.name.startsWith(".") && !isSampleFolder(node.name))
      .filter((node) => !known.includes(node))
      // The search for skills reports a folder that cannot be read.
      .flatMap((node) => probe(() => visit(node)) ?? []);
  const nested = below(tree.root);
  if (nested.length === 0) return [];

  const isInRootSkills = ({ path }: Node): boolean => path.startsWith("skills/");
  const isCopy = isCopyOf(tree, skillsIn(reading, tree.root, foldersAt(reading, tree.root, "skills")));
  const mirrorsRoot = (folder: Node): boolean => {
    const skills = isInRootSkills(folder) ? [] : skillsIn(reading, folder, [folder]);
    return skills.length > 0 && skills.every(isCopy);
  };
  const nameOf = (folder: Node): string => String(manifestsIn(reading, folder)[0]?.data.name ?? folder.name);
  const taken = new Set(known.map(nameOf));
  return uniqueBy(
    nested.filter((folder) => !mirrorsRoot(folder) && !taken.has(nameOf(folder))),
    nameOf,
  );
}
