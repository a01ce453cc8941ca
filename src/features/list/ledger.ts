// The fate of every file of a source, with a reason for each that is skipped.
import { join } from "node:path";
import { isAuthorsFile } from "../../files/authors-files.ts";
import { hasSecretName } from "../../files/secrets.ts";
import type { LeftOut, Node, SourceTree } from "../../files/tree.ts";
import type { Code } from "../../model/catalogue.ts";
import { attempt, type Diagnostic, isError, probe } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { type Loaded, planFor } from "../../pipeline.ts";
import { adapterFor } from "../../registry.ts";
import { variantFor } from "../../resolve/target.ts";
import { byText, groupBy } from "../../util/collections.ts";
import { child, lineage, nameOf, parentOf } from "../../util/paths.ts";
import { Fates } from "../shared/fates.ts";
import { findUnbuilt } from "../shared/unbuilt.ts";
import type { ListedFile } from "./types.ts";

/** Beside errors, these say why something is in no output. The earlier code explains more. */
const EXPLAINING: Code[] = [
  "secret-skipped",
  "duplicate-skill",
  "left-out",
  "entry-skipped",
  "invalid-config",
  "invalid-json",
  "script-missing",
  "not-supported",
];

const UNLISTED = "It is not where its package's components are, and no manifest lists it.";

function skipped(path: string, reason: string): ListedFile {
  return { path, fate: "skipped", reason };
}

/** The reason for each file, and for each folder whose files share one. */
function statedReasons({ packages }: Source, targets: string[], diagnostics: Diagnostic[]): Map<string, string> {
  const reasons = new Map<string, string>();
  const rankOf = (found: Diagnostic): number => (isError(found) ? -1 : EXPLAINING.indexOf(found.code));
  const explaining = diagnostics.filter((found) => isError(found) || EXPLAINING.includes(found.code));
  for (const [file, group] of groupBy(explaining, (found) => found.file)) {
    const [first = group[0]] = group.toSorted((a, b) => rankOf(a) - rankOf(b));
    if (file !== undefined) reasons.set(file, first.message);
  }
  for (const skill of packages.flatMap(({ skills, agents }) => [...skills, ...agents])) {
    const built = targets.map((target) => variantFor(skill, target));
    if (built.every((variant) => !variant))
      reasons.set(skill.file, skill.enabled ? `It is not meant for ${targets.join(" or ")}.` : "It is disabled.");
    else if (built.every((variant) => variant?.file !== skill.file))
      reasons.set(skill.file, "Each target has a version of its own.");
    for (const [target, { file }] of Object.entries(skill.variants))
      if (file !== skill.file && !targets.includes(target)) reasons.set(file, `It is only for ${target}.`);
  }
  return reasons;
}

/** Returns the function that says why a file of the view is in no output. */
function reasonFinder({ source, tree }: Loaded, fates: Fates, stated: Map<string, string>): (file: Node) => string {
  const homes = new Set(source.packages.map(({ folder }) => folder));
  return ({ path }) => {
    const own = stated.get(path);
    if (own) return own;
    if (hasSecretName(path, tree.clientNames.logins)) return "It may hold a secret.";
    const steps = lineage(path);
    const broken = steps.find((step) => source.broken.includes(step));
    if (broken !== undefined) return `${broken || "The package"} has errors.`;
    for (const step of steps) {
      const skillFile = tree.find(child(step, "SKILL.md"));
      if (skillFile && skillFile.path !== path && !homes.has(step))
        return !fates.of(skillFile)
          ? `It belongs to ${skillFile.path}, which is skipped.`
          : path.startsWith(child(step, "evals/"))
            ? "Eval cases are for the author."
            : `No target of ${skillFile.path} takes it.`;
      if (homes.has(parentOf(step)) && step !== "" && isAuthorsFile(nameOf(step), tree.clientNames))
        return `${nameOf(step)} is for the author's own tools.`;
      // A note on a package's folder is about the package, and not about each file.
      const ofFolder = homes.has(step) ? undefined : stated.get(step);
      if (ofFolder) return ofFolder;
    }
    return steps.some((step) => homes.has(step))
      ? `${UNLISTED} Nothing that is built names it.`
      : "It lies outside every package.";
  };
}

/** The files of something that is not in the view. No link is followed. */
function leftOutFiles(tree: SourceTree, { node, reason, isSealed }: LeftOut): ListedFile[] {
  if (!node.isFolder) return [skipped(node.path, reason)];
  const entries = isSealed ? undefined : probe(() => tree.files.list(node.real));
  if (!entries) return [skipped(`${node.path}/`, reason)];
  return entries.flatMap((entry) => {
    const { name } = entry;
    const inner = { name, path: child(node.path, name), real: join(node.real, name), isFolder: entry.isDirectory() };
    return leftOutFiles(tree, { node: inner, reason, isSealed: name === ".git" || name === "node_modules" });
  });
}

/** The ledger of a build for these targets. */
export async function ledgerOf(loaded: Loaded, targets: string[]): Promise<ListedFile[]> {
  const { source, tree } = loaded;
  const fates = new Fates(source, tree);
  const diagnostics = [...loaded.diagnostics];
  for (const target of targets) {
    const plan = await planFor(source, adapterFor(target), { layout: "build" });
    fates.add(target, plan);
    for (const found of plan.diagnostics) diagnostics.push(found);
  }
  const stated = statedReasons(source, targets, diagnostics);
  const reasonOf = reasonFinder(loaded, fates, stated);
  const unbuilt = findUnbuilt(source, tree, fates);
  const ofFile = (file: Node): ListedFile => {
    const { path } = file;
    const built = fates.of(file);
    if (!built) return skipped(path, reasonOf(file));
    const reason = `It ships as a plain file, and no client offers it. ${stated.get(path) ?? UNLISTED}`;
    return { path, ...built, ...(unbuilt.has(file.real) && { reason }) };
  };
  // The files behind a link are listed where they really lie.
  const ofLink = (link: Node): ListedFile => {
    const behind = (probe(() => tree.filesIn(link)) ?? []).flatMap((file) => fates.of(file) ?? []);
    const built = behind.find(({ fate }) => fate === "compiled") ?? behind[0];
    return built ? { path: link.path, ...built } : skipped(link.path, "It is a link to a folder that is skipped.");
  };
  const visit = (folder: Node): ListedFile[] => {
    const errors: Diagnostic[] = [];
    const nodes = attempt(errors, () => tree.list(folder));
    if (!nodes) return errors.map(({ message }) => skipped(`${folder.path}/`, message));
    return [
      ...nodes.flatMap((node) =>
        !node.isFolder ? ofFile(node) : node.real === join(folder.real, node.name) ? visit(node) : ofLink(node),
      ),
      ...tree.leftOutIn(folder).flatMap((leftOut) => leftOutFiles(tree, leftOut)),
    ];
  };
  return visit(tree.root).sort((a, b) => byText(a.path, b.path));
}
