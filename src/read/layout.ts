// Steps that the readers of plugin layouts share.
import type { Spelled } from "../body/source-syntax.ts";
import type { Node } from "../files/tree.ts";
import { child } from "../util/paths.ts";
import { findSkills, type Search } from "./discover.ts";
import { follow, type Manifest, valuesOf } from "./manifests.ts";
import type { DocumentFormat, Found, Reading } from "./reader.ts";

/** A folder in another, as a list that is empty if it is not there. */
export function foldersAt({ tree }: Reading, home: Node, name: string): Node[] {
  const node = tree.find(child(home.path, name));
  return node?.isFolder ? [node] : [];
}

/** What the paths under a manifest's key lead to. */
export function listedIn(
  { tree, diagnostics }: Reading,
  home: Node,
  manifest: Manifest | undefined,
  key: string,
): Node[] {
  return valuesOf(manifest, key).flatMap(
    (path) => follow(tree, home.path, String(path), manifest?.file ?? "", diagnostics) ?? [],
  );
}

/** The skills at or below some nodes of a package, and those in its folders of ready-made skills. `skipped` are not searched. */
export function skillsFrom(
  reading: Reading,
  home: Node,
  starts: Node[],
  skipped: string[] = [],
): { skills: Found[]; readyMade: Found[] } {
  // A folder with a SKILL.md of its own is a skill that happens to be named for a client.
  const folders = reading.readyMade
    .flatMap((name) => foldersAt(reading, home, name))
    .filter((folder) => !reading.tree.list(folder).some((node) => /^skill\.md$/i.test(node.name)));
  const search: Search = { ...reading, home, skipped: new Set([...skipped, ...folders.map((folder) => folder.path)]) };
  return {
    skills: starts.flatMap((start) => findSkills(search, start)),
    readyMade: folders.flatMap((folder) =>
      findSkills(search, folder).flatMap((found) => (found.folder ? { ...found, readyMadeFor: folder.name } : [])),
    ),
  };
}

/** The skills of a client that takes only the folders directly in `skills/`. */
export function skillFoldersIn({ tree }: Reading, skills: Node, format: DocumentFormat): Found[] {
  return tree.list(skills).flatMap((folder): Found | [] => {
    const file = folder.isFolder ? tree.find(child(folder.path, "SKILL.md")) : undefined;
    return file && !file.isFolder ? { kind: "skill", file, folder, stem: folder.name, format } : [];
  });
}

export function filesBelow({ tree }: Reading, folder: Node, ending: string): Node[] {
  return tree.filesIn(folder, ({ name }) => !name.startsWith(".")).filter(({ name }) => name.endsWith(ending));
}

/**
 * A SKILL.md for a client that reads little more than its name and description. The default format's names for the two
 * folders count all the same, as they can mean nothing else.
 */
export function plainSkillFormat(
  { readers: [{ syntax }] }: Reading,
  ownSpellings?: Record<string, Spelled>,
): DocumentFormat {
  const folders = Object.entries(syntax.spellings).filter(
    ([, meaning]) => meaning === "skillDir" || meaning === "packageDir",
  );
  return {
    syntax: { isNeutral: true, spellings: { ...Object.fromEntries(folders), ...ownSpellings } },
    ignoredFields: ["allowedTools", "hooks"],
  };
}
