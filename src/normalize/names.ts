// The id of a skill, the name that is typed for it, and its description.
import { type Diagnostic, diagnostic, fail, type Position } from "../model/diagnostic.ts";
import type { Fields } from "../model/schemas.ts";
import type { Skill } from "../model/skill.ts";
import type { Document } from "../read/documents.ts";
import { idOf, isValidId, slugOf } from "../util/ids.ts";
import { isPortableName } from "../util/paths.ts";
import { count, oneLine, shorten } from "../util/wording.ts";

const DESCRIPTION_LIMIT = 1024;

function isTypeable(slash: string): boolean {
  return (
    slash.length <= 64 && slash.split(":").every((part) => /^[A-Za-z0-9][\w.-]*$/.test(part) && isPortableName(part))
  );
}

export function nameSkill(
  document: Document,
  fields: Fields,
  place: Position,
  diagnostics: Diagnostic[],
): Pick<Skill, "id" | "name" | "slash" | "written"> {
  const name = oneLine(fields.name ?? "");
  const given = fields.slashCommand?.trim().replace(/^\//, "");
  const { stem, kind, folder } = document;
  // The folders of a subagent are no part of its id.
  const candidates = [name, given ?? "", kind === "agent" ? stem.replace(/.*:/, "") : stem].filter(Boolean);
  if (candidates.length === 0) fail("invalid-field", "A skill in a list needs a name or a slashCommand.", place);
  let id = candidates.find(isValidId) ?? candidates.map(slugOf).find(Boolean);
  if (!id) {
    id = idOf(candidates[0] as string);
    diagnostics.push(diagnostic("generated-id", `"${candidates[0]}" gives no valid id, so the id is "${id}".`, place));
  }
  const typed = kind === "agent" ? undefined : (given ?? (folder ? undefined : stem || undefined));
  const slash = typed === undefined || isTypeable(typed) ? typed : (slugOf(typed) ?? id);
  if (given && slash !== given) {
    diagnostics.push(
      diagnostic("generated-id", `Not every client can take "/${given}", so the command is "/${slash}".`, place),
    );
  }
  return { id, name: name || (slugOf(stem) ? id : stem || id), slash, written: { stem, name: name || undefined } };
}

/** The first heading or paragraph. */
function openingOf(body: string): string {
  const [first = ""] = body
    .replace(/^(\s*<!--[\s\S]*?-->)+/, "")
    .trim()
    .split(/\n\s*\n|\n(?=#)/, 1);
  return shorten(oneLine(first.startsWith("#") ? (first.split("\n", 1)[0] as string).replace(/^#+/, "") : first), 250);
}

export function describe(
  skill: Pick<Skill, "kind" | "name">,
  fields: Fields,
  body: string,
  place: Position,
  diagnostics: Diagnostic[],
): string {
  const given = fields.description?.trim() || fields.whenToUse?.trim();
  if (!given) {
    const description = openingOf(body) || skill.name;
    if (skill.kind !== "command")
      diagnostics.push(
        diagnostic("missing-description", `There is no description, so "${shorten(description, 60)}" is used.`, place),
      );
    return description;
  }
  const length = given.length > DESCRIPTION_LIMIT ? [...given].length : 0;
  if (length > DESCRIPTION_LIMIT && skill.kind === "skill") {
    diagnostics.push(diagnostic("long-description", `The description has ${count(length, "character")}.`, place));
  }
  return given;
}
