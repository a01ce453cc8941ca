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

export interface Arrival {
  name: string;
  adapter: Adapter;
  plan: Plan;
}

interface Present {
  name: string;
  file: string;
}

/** The skills and commands of one folder. */
function presentIn(folder: string, warnings: Diagnostic[]): Present[] {
  return namesIn(folder).flatMap((entry) => {
    if (/\.(md|toml)$/.test(entry))
      return folder.endsWith("commands") ? { name: entry.replace(/\.\w+$/, ""), file: join(folder, entry) } : [];
    const file = join(folder, entry, "SKILL.md");
    const text = attemptOptional(warnings, "This skill was not checked for a name clash.", () => readIfPresent(file));
    if (text === undefined) return [];
    // A skill whose header gives no name is known by its folder.
    return { name: String(probe(() => parseFrontmatter(cleanText(text), file).data.name) ?? entry), file };
  });
}

/** Clashes inside the scope are errors. One with the user's own skills only warns, as a project has other users too. */
export function findClashes(
  arrivals: Arrival[],
  adapters: readonly Adapter[],
  scope: Scope,
  force: boolean,
  ownedBy: (adapter: Adapter) => Manifest,
): Diagnostic[] {
  const names = new Set(arrivals.map(({ name }) => name));
  const replaced = new Set(
    adapters
      .flatMap((adapter) =>
        [...ownedBy(adapter).files].flatMap(([path, { owner }]) =>
          names.has(packageOf(owner)) ? join(scope.rootOf(adapter), path) : [],
        ),
      )
      .filter((file) => /SKILL\.md$|[\\/]commands[\\/]/.test(file))
      .map(realPathOf),
  );
  const incoming = arrivals.flatMap((arrival) =>
    arrival.plan.exposed
      .filter(({ skill }) => skill.kind !== "agent")
      .map(({ name, path, skill }) => ({ name, arrival, skill, file: join(scope.rootOf(arrival.adapter), path) })),
  );
  const byName = groupBy(incoming, ({ name }) => name);

  const warnings: Diagnostic[] = [];
  const clashes = [...groupBy(incoming, ({ arrival }) => arrival.adapter)].flatMap(([adapter, own]) => {
    const near = adapter.folders.searched(scope.rootOf(adapter), scope.base).map(realPathOf);
    const far = adapter.folders
      .searched(adapter.folders.user(scope.user), scope.user.home)
      .map(realPathOf)
      .filter((folder) => !near.includes(folder));
    const index = (folders: string[]): Map<string, Present[]> =>
      groupBy(
        folders.flatMap((folder) => presentIn(folder, warnings)).filter(({ file }) => !replaced.has(realPathOf(file))),
        ({ name }) => name,
      );
    const [inScope, outside] = [index(near), index(far)];
    return own.flatMap((one) => {
      const twin = byName
        .get(one.name)
        ?.find(
          (other) =>
            other !== one &&
            (other.arrival.adapter === adapter || near.includes(realPathOf(dirname(dirname(other.file))))),
        );
      const rival = twin ?? inScope.get(one.name)?.[0] ?? outside.get(one.name)?.[0];
      if (!rival) return [];
      const isFatal = twin !== undefined || (inScope.has(one.name) && !force);
      const message = `${adapter.title} ${twin ? "would also find" : "already finds"} a skill named ${one.name} here, so it would clash with that of ${one.arrival.name}.`;
      return diagnostic("name-taken", message, {
        ...(twin && twin.arrival.adapter !== adapter
          ? {
              hint: "A link makes two clients share this folder, and each needs its own variant. Install for one of them.",
            }
          : {}),
        file: rival.file,
        skill: one.skill.id,
        target: adapter.id,
        severity: isFatal ? "error" : "warning",
      });
    });
  });
  return [...withoutRepeats(warnings), ...clashes];
}
