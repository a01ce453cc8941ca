// The files of a package that its texts and programs need. An output holds them once, outside every folder of skills.
import { joinedText } from "../body/segments.ts";
import type { PlanRequest } from "../model/adapter.ts";
import type { Package } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import { uniqueBy } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import type { Draft } from "./draft.ts";
import type { LayoutTable, PackageOutput } from "./target.ts";

/** The folder of all that skillc adds for a package. */
export function ownFolderOf({ name }: Pick<Package, "name">, { layout }: PlanRequest): string {
  // A session's home also has a copy of what the user has installed, which may be another package of this name.
  return `skillc/${name}${layout === "session" ? ".session" : ""}`;
}

export function filesFolderOf(pkg: Pick<Package, "name">, request: PlanRequest): string {
  return `${ownFolderOf(pkg, request)}/package`;
}

function distinct(files: Resource[]): Resource[] {
  return uniqueBy(files, ({ path }) => path);
}

/** What the package's texts point at, and no skill has a copy of. */
export function reachedFiles({ skills, agents, instructions }: Package): Resource[] {
  const texts = [...skills.filter(({ hasOwnCopy }) => !hasOwnCopy), ...agents, ...instructions];
  return distinct(texts.flatMap(({ reached }) => reached));
}

function sizeOf(files: Resource[]): number {
  return files.reduce((sum, { size }) => sum + size, 0);
}

/**
 * For an output in which a skill may see only its own folder: each skill gets a copy of what it points at, unless those
 * copies would more than double the package, or be listed as skills.
 */
export function withOwnCopies(pkg: Package, { prefersOwnCopies, searchesOwnCopies }: LayoutTable): Package {
  const copies = prefersOwnCopies ? pkg.skills.flatMap(({ reached }) => reached) : [];
  if (copies.length === 0 || (searchesOwnCopies && copies.some(({ path }) => /(^|\/)SKILL\.md$/i.test(path))))
    return pkg;
  const own = pkg.skills.reduce((sum, { resources, body }) => sum + sizeOf(resources) + joinedText(body).length, 0);
  if (sizeOf(copies) > own + sizeOf(distinct(copies))) return pkg;
  return { ...pkg, skills: pkg.skills.map((skill) => ({ ...skill, hasOwnCopy: true })) };
}

/** A package that a client installs by itself gets the files that its scripts expect beside their skills. No SKILL.md comes along. */
export function addNeighbours(draft: Draft, { pkg, folder, firstFile }: PackageOutput): void {
  const files = distinct(pkg.skills.flatMap(({ neighbours = [] }) => neighbours));
  const taken = new Set(files.length > 0 ? draft.plan.files.slice(firstFile).map(({ path }) => path) : []);
  const skills = child(folder, "skills");
  draft.copy(
    skills,
    files.filter(({ path }) => !path.endsWith("/SKILL.md") && !taken.has(child(skills, path))),
    pkg.folder,
  );
}

/** The folder of the output that holds a package's files. */
export function packageFolderOf({ request }: Draft, table: LayoutTable, { pkg, folder }: PackageOutput): string {
  if (table.holdsPackageFiles) return folder;
  const forTexts = reachedFiles(pkg).length > 0 ? table.textFilesFolderOf?.(pkg) : undefined;
  return forTexts ?? child(folder, filesFolderOf(pkg, request));
}

export function addPackageFiles(draft: Draft, folder: string, { pkg, bridge }: PackageOutput): void {
  draft.copy(folder, distinct([...reachedFiles(pkg), ...(bridge.isUsed ? pkg.files : [])]), pkg.folder);
}
