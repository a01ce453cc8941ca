// Finds the names and paths in an output that lead nowhere, although they led somewhere in the source.
import { segmentsOf } from "../body/segments.ts";
import { uniqueBy } from "../util/collections.ts";
import { child } from "../util/paths.ts";
import type { Draft } from "./draft.ts";
import type { PackageOutput } from "./target.ts";
import { keyOf, type UsedName } from "./translate.ts";

const NOUNS = { skill: "skill", command: "command", agent: "subagent", server: "server", native: "command" };

export function reportDeadNames(draft: Draft, usedNames: UsedName[], outputs: PackageOutput[]): void {
  if (usedNames.length === 0) return;
  const built = new Set([
    ...draft.plan.exposed.map(({ skill }) => keyOf(skill.kind, skill.package, skill.sourceId ?? skill.id)),
    ...outputs.flatMap(({ pkg, builtServers }) => builtServers.map(({ name }) => keyOf("server", pkg.name, name))),
  ]);
  const dead = usedNames.filter(({ name, place }) => place.skill && !built.has(keyOf(name.of, name.package, name.id)));
  for (const { name, place } of uniqueBy(dead, (used) => `${used.place.file} ${used.name.id}`))
    draft.report("untranslated", `The text names the ${NOUNS[name.of]} ${name.id}, which is not in this output.`, {
      ...place,
      word: name.text,
      hint: "Build that too, or put the passage in a `skillc:only` block.",
    });
}

/** `folder` holds the package's files in the output. */
export function reportDeadPaths(draft: Draft, { pkg, firstFile }: PackageOutput, folder: string): void {
  let paths: Set<string> | undefined;
  const planned = (): Set<string> => {
    paths ??= new Set(draft.plan.files.slice(firstFile).map(({ path }) => path));
    return paths;
  };
  for (const item of [...pkg.skills, ...pkg.agents].filter(({ hasOwnCopy }) => !hasOwnCopy)) {
    for (const segment of segmentsOf(item)) {
      if (segment.kind === "packageDir" && segment.isFile && !planned().has(child(folder, segment.path)))
        draft.report("untranslated", `The text names ${segment.path}, which is not in this output.`, {
          file: item.file,
          skill: item.id,
          word: segment.path,
          hint: "Move what it needs into a file that ships, or put the passage in a `skillc:only` block.",
        });
    }
  }
}
