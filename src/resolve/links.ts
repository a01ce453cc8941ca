// Links between skills, as they hold in one output.
import { posix } from "node:path";
import { mapSegments, mapSkillText, text } from "../body/segments.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Resource } from "../model/resource.ts";
import type { LinkSegment, Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { groupBy, unique, uniqueBy } from "../util/collections.ts";
import { below, lineage, parentOf } from "../util/paths.ts";

export interface SkillFolders {
  /** Each package has a namespace of its own, and so a folder that a client may install by itself. */
  isNamespaced?: boolean;
  /** A skill that only the user may call is no folder with a SKILL.md. */
  hasNoUserOnlyFolders?: boolean;
}

export function folderNameOf({ folderName, id }: Skill): string {
  return folderName ?? id;
}

/** Gives a function that makes a skill's links hold. A skill that is not built beside it is reached as a copy. */
export function linker(
  skills: Skill[],
  layout: SkillFolders,
  target: string,
  diagnostics: Diagnostic[],
): (skill: Skill) => Skill {
  const byFolder = groupBy(skills, ({ folder }) => folder || undefined);
  const isBeside = (from: Skill, to: Skill): boolean =>
    (!layout.isNamespaced || from.package === to.package) &&
    !(layout.hasNoUserOnlyFolders && (from.disableModelInvocation || to.disableModelInvocation));

  return (skill) => {
    const [linked, copies]: [Skill[], Resource[]] = [[], []];
    const follow = ({ path, text: written, isAbsolute, copy }: LinkSegment, subfolder: string): Segment[] => {
      const slash = written.endsWith("/") ? "/" : "";
      const candidates = lineage(path).flatMap((folder) => byFolder.get(folder) ?? []);
      const to = candidates.find((other) => other.folder === candidates[0]?.folder && isBeside(skill, other));
      if (to?.folder) {
        linked.push(to);
        const inside = path === to.file ? "SKILL.md" : below(to.folder, path);
        const from = `/${folderNameOf(skill)}/${isAbsolute ? "" : subfolder}`;
        const link = posix.relative(from, `/${folderNameOf(to)}/${inside}`) + slash;
        return isAbsolute ? [{ kind: "skillDir", path: link }, text(`/${link}`)] : [text(link.replaceAll(" ", "%20"))];
      }
      if (copy && (copy.providers?.includes(target) ?? true)) {
        copies.push(...copy.files);
        return [{ kind: "packageDir", path: copy.path }, text(`/${copy.path}${slash}`)];
      }
      const place = { file: skill.file, skill: skill.id, target, word: written };
      diagnostics.push(diagnostic("link-unbuilt", `${written} leads into a skill that is not built here.`, place));
      return [text(written)];
    };
    const inText = (subfolder: string) => (segment: Segment) =>
      segment.kind === "link" ? follow(segment, subfolder) : segment;
    const result = mapSkillText(skill, inText(""));
    if (result === skill && !skill.resources.some(({ body }) => body)) return skill;
    const resources = skill.resources.map((resource) =>
      resource.body ? { ...resource, body: mapSegments(resource.body, inText(parentOf(resource.path))) } : resource,
    );
    const reached = copies.length > 0 ? uniqueBy([...skill.reached, ...copies], ({ path }) => path) : skill.reached;
    return { ...result, resources, reached, linksTo: unique(linked.map(({ id }) => id)) };
  };
}
