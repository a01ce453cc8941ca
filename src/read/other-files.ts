// The rest of a plugin's folder: the files that are neither its components nor their resources.
import { isAuthorsFile } from "../files/authors-files.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { attemptOptional, diagnostic } from "../model/diagnostic.ts";
import type { Resource } from "../model/resource.ts";
import { byText, groupBy } from "../util/collections.ts";
import { below, child, isWithin, parentOf } from "../util/paths.ts";
import { skillFileIn } from "./discover.ts";
import type { Found, Reading, ReadRequest } from "./reader.ts";

function sizeOf(tree: SourceTree, files: Node[]): number {
  return files.reduce((sum, file) => sum + (tree.files.stat(file.real)?.size ?? 0), 0);
}

/**
 * Each package of a shared folder gets its own copy. So that all the copies together are no larger than the folder,
 * the largest files and folders at its top stay behind.
 */
function withinShare({ tree, diagnostics }: Reading, home: Node, files: Node[], whole: Node[], copies: number): Node[] {
  const units = [...groupBy(files, ({ path }) => below(home.path, path).split("/")[0] as string)]
    .map(([name, inside]) => ({ name, inside, size: sizeOf(tree, inside) }))
    .sort((a, b) => a.size - b.size || byText(a.name, b.name));
  let room = sizeOf(tree, whole) / copies;
  const kept: Node[] = [];
  for (const { name, inside, size } of units) {
    room -= size;
    if (room >= 0) kept.push(...inside);
    else
      diagnostics.push(
        diagnostic(
          "entry-skipped",
          `${copies} packages share the folder that holds ${name}. It is too large for each to have a copy, so it ships only where a hook, a server or a text names it.`,
          { file: child(home.path, name), hint: "Give each package a folder of its own." },
        ),
      );
  }
  return kept;
}

/**
 * `found` has what is compiled. `isLoaded` says whether the client would load a file or a folder by its place in the
 * output, where only the compiled ones may be.
 */
export function readOtherFiles(
  reading: Reading,
  { folder: home, otherPackages = [] }: ReadRequest,
  found: Found[],
  isLoaded: (node: Node) => boolean,
): Resource[] {
  const { tree } = reading;
  // By real path, as a link to the skills would ship them again.
  const taken = new Set(found.map(({ file, folder = file }) => folder.real));
  // A skill that is the package's folder has all of it as its resources.
  if (taken.has(home.real)) return [];
  const inner = new Set(otherPackages.filter((path) => path !== home.path && isWithin(home.path, path)));
  const copies = 1 + otherPackages.filter((path) => path === home.path).length;
  const isOfPackage = (node: Node): boolean =>
    !inner.has(node.path) &&
    // A session has what git ignores, and such a folder can be huge.
    !(node.isFolder && node.isIgnored && tree.keepsIgnored) &&
    !(parentOf(node.path) === home.path && isAuthorsFile(node.name, tree.clientNames));
  const isOthersSkill = (node: Node): boolean => copies > 1 && node.isFolder && skillFileIn(tree, node) !== undefined;
  const read = (): Resource[] => {
    const files = tree.filesIn(
      home,
      (node) => isOfPackage(node) && !taken.has(node.real) && !isLoaded(node) && !isOthersSkill(node),
    );
    return tree.ship(
      copies > 1 ? withinShare(reading, home, files, tree.filesIn(home, isOfPackage), copies) : files,
      home.path,
    );
  };
  return attemptOptional(reading.diagnostics, "So only the plugin's components, and what they name, ship.", read) ?? [];
}
