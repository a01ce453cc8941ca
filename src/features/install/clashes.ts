// A client that finds two skills of one name hides one, or calls neither. So a clash stops an install before it writes.
import { dirname, join } from "node:path";
import type { Adapter } from "../../adapter.ts";
import { namesIn, readIfPresent, realPathOf } from "../../files/system.ts";
import { attemptOptional, type Diagnostic, diagnostic, probe, withoutRepeats } from "../../model/diagnostic.ts";
import type { Plan } from "../../model/plan.ts";
import { parseFrontmatter } from "../../read/frontmatter.ts";
import { groupBy } from "../../util/collections.ts";
import { cleanText } from "../../util/text.ts";
import type { Manifest } from "../../write/manifest.ts";
import { packageOf, type Scope } from "./scope.ts";

/** The plan of one package for one target. */
export interface TargetPlan {
  /** The package's name. */
  name: string;
  adapter: Adapter;
  plan: Plan;
}

interface ExistingSkill {
  name: string;
  file: string;
}

/** The skills and commands of one folder, without those that the install replaces. */
function skillsIn(folder: string, isReplaced: (file: string) => boolean, warnings: Diagnostic[]): ExistingSkill[] {
  return namesIn(folder).flatMap((entry) => {
    const isFile = /\.(md|toml)$/.test(entry);
    const file = isFile ? join(folder, entry) : join(folder, entry, "SKILL.md");
    if (isReplaced(file)) return [];
    if (isFile) return folder.endsWith("commands") ? { name: entry.replace(/\.\w+$/, ""), file } : [];
    const text = attemptOptional(warnings, "This skill was not checked for a name clash.", () => readIfPresent(file));
    if (text === undefined) return [];
    // A skill whose header gives no name is known by its folder.
    return { name: String(probe(() => parseFrontmatter(cleanText(text), file).data.name) ?? entry), file };
  });
}

/** Says whether a path leads to one of some files. Links are resolved only once a path is not among them as it stands. */
function isAmong(files: string[]): (path: string) => boolean {
  const given = new Set(files);
  let real: Set<string> | undefined;
  return (path) => {
    if (given.has(path)) return true;
    real ??= new Set(files.map(realPathOf));
    return real.has(realPathOf(path));
  };
}

/**
 * A clash inside the scope is an error. A project's clash with the user's global skills is a warning, as it affects
 * only this user.
 */
export function findClashes(
  targetPlans: TargetPlan[],
  adapters: readonly Adapter[],
  scope: Scope,
  force: boolean,
  ownedBy: (adapter: Adapter) => Manifest,
): Diagnostic[] {
  const names = new Set(targetPlans.map(({ name }) => name));
  const isReplaced = isAmong(
    adapters.flatMap((adapter) => {
      const root = realPathOf(scope.rootOf(adapter));
      return [...ownedBy(adapter).files].flatMap(([path, { owner }]) =>
        /SKILL\.md$|(^|\/)commands\//.test(path) && names.has(packageOf(owner)) ? join(root, path) : [],
      );
    }),
  );
  const incoming = targetPlans.flatMap((targetPlan) =>
    targetPlan.plan.exposed
      .filter(({ skill }) => skill.kind !== "agent")
      .map(({ name, path, skill }) => ({
        name,
        targetPlan,
        skill,
        file: join(scope.rootOf(targetPlan.adapter), path),
      })),
  );
  const byName = groupBy(incoming, ({ name }) => name);

  const warnings: Diagnostic[] = [];
  const clashes = [...groupBy(incoming, ({ targetPlan }) => targetPlan.adapter)].flatMap(([adapter, own]) => {
    const scopeFolders = adapter.folders.searched(scope.rootOf(adapter), scope.base).map(realPathOf);
    const userFolders = adapter.folders
      .searched(adapter.folders.user(scope.user), scope.user.home)
      .map(realPathOf)
      .filter((folder) => !scopeFolders.includes(folder));
    const index = (folders: string[]): Map<string, ExistingSkill[]> =>
      groupBy(
        folders.flatMap((folder) => skillsIn(folder, isReplaced, warnings)),
        ({ name }) => name,
      );
    const [inScope, outside] = [index(scopeFolders), index(userFolders)];
    return own.flatMap((incomingSkill) => {
      const duplicate = byName
        .get(incomingSkill.name)
        ?.find(
          (other) =>
            other !== incomingSkill &&
            (other.targetPlan.adapter === adapter || scopeFolders.includes(realPathOf(dirname(dirname(other.file))))),
        );
      const conflicting = duplicate ?? inScope.get(incomingSkill.name)?.[0] ?? outside.get(incomingSkill.name)?.[0];
      if (!conflicting) return [];
      const isFatal = duplicate !== undefined || (inScope.has(incomingSkill.name) && !force);
      const message = `${adapter.title} ${duplicate ? "would also find" : "already finds"} a skill named ${incomingSkill.name} here, so it would clash with that of ${incomingSkill.targetPlan.name}.`;
      return diagnostic("name-taken", message, {
        ...(duplicate && duplicate.targetPlan.adapter !== adapter
          ? {
              hint: "A link makes two clients share this folder, and each needs its own variant. Install for one of them.",
            }
          : {}),
        file: conflicting.file,
        skill: incomingSkill.skill.id,
        target: adapter.id,
        severity: isFatal ? "error" : "warning",
      });
    });
  });
  return [...withoutRepeats(warnings), ...clashes];
}
