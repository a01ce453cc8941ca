// Makes the names inside one package unique.

import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Skill } from "../model/skill.ts";
import { idOf, slugOf } from "../util/ids.ts";
import { parentOf } from "../util/paths.ts";

/** Every name that a skill answers to, in the form that a case-blind disk gives it. */
export function namesOf({ id, slash }: Skill): string[] {
  const typed = slash?.toLowerCase();
  return typed && typed !== id ? [id, typed] : [id];
}

/** Equal for two copies of one skill. */
export function fingerprint(skill: Skill): string {
  const placeless = new Set([
    "file",
    "folder",
    "package",
    "lines",
    "from",
    "bytes",
    "reached",
    "forkBase",
    "written",
    "neighbours",
  ]);
  return JSON.stringify(skill, (key, value) =>
    placeless.has(key) ? undefined : value?.kind === "link" ? value.text : value,
  );
}

function overlap(a: Skill, b: Skill): boolean {
  return (
    a.enabled &&
    b.enabled &&
    (!a.providers || !b.providers || a.providers.some((provider) => b.providers?.includes(provider)))
  );
}

/**
 * Whether the source itself gives two items one name, side by side. If `isKnownByPath`, its client tells two skills of one
 * name apart by their folders.
 */
function isOneName(a: Skill, b: Skill, isKnownByPath: boolean): boolean {
  const nameOf = ({ written }: Skill): string => written.name ?? written.stem;
  const groupOf = ({ folder, file }: Skill): string => parentOf(folder ?? file);
  if (a.slash !== undefined && a.slash === b.slash) return a.written.stem === b.written.stem || a.kind !== "command";
  if (nameOf(a) !== nameOf(b) || groupOf(a) !== groupOf(b) || a.kind === "command") return false;
  // A skill whose folder has the name too keeps it, and the other goes by its own folder.
  return (
    a.kind === "agent" ||
    !(isKnownByPath || (a.folder && b.folder && [a, b].some(({ id, written }) => written.stem === id)))
  );
}

/** Under the first name that is free: that of its folder or file, and then its own with a number. */
function underFreeName(skill: Skill, isTaken: (name: string) => boolean): Skill {
  const free = (name: string, first = name): string => {
    let candidate = first;
    for (let number = 2; isTaken(candidate.toLowerCase()); number++) candidate = idOf(`${name}-${number}`);
    return candidate;
  };
  const id = isTaken(skill.id) ? free(skill.id, slugOf(skill.written.stem)) : skill.id;
  return renamed(skill, id, skill.slash && (isTaken(skill.slash.toLowerCase()) ? id : skill.slash));
}

/** Skills choose their names before commands, and an item whose path spells its id before the others. */
function rankOf({ kind, id, written }: Skill): number {
  return (kind === "command" ? 2 : 0) + (written.stem === id ? 0 : 1);
}

export function resolveDuplicates(
  skills: Skill[],
  diagnostics: Diagnostic[],
  broken: string[],
  isKnownByPath = false,
): Skill[] {
  const holders = new Map<string, Skill[]>();
  const holderOf = (name: string, skill: Skill): Skill | undefined =>
    holders.get(name)?.find((other) => overlap(skill, other));
  const rivalOf = (skill: Skill): Skill | undefined =>
    namesOf(skill)
      .map((name) => holderOf(name, skill))
      .find(Boolean);
  const kept = new Map<Skill, Skill>();
  for (const given of skills.toSorted((a, b) => rankOf(a) - rankOf(b))) {
    const place = { file: given.file, line: given.lines.name, skill: given.id };
    let skill = given;
    const rival = rivalOf(skill);
    if (rival && rival.kind !== skill.kind && namesOf(rival).includes(skill.slash?.toLowerCase() ?? "")) {
      const id = idOf(`${skill.id}-command`);
      skill = underFreeName({ ...renamed(skill, id, id), written: { stem: id } }, (name) => !!holderOf(name, given));
      diagnostics.push(
        diagnostic("command-renamed", `${rival.file} has the same name, so this command is /${skill.slash}.`, place),
      );
    } else if (
      rival &&
      fingerprint(rival) === fingerprint(skill) &&
      (!isKnownByPath || rival.written.stem === skill.written.stem)
    ) {
      diagnostics.push(diagnostic("duplicate-skill", `This is ${rival.file} again. It is built once.`, place));
      continue;
    } else if (rival && rival.kind === skill.kind && isOneName(rival, skill, isKnownByPath)) {
      const name = namesOf(skill).find((candidate) => namesOf(rival).includes(candidate));
      diagnostics.push(diagnostic("duplicate-id", `${rival.file} and ${skill.file} are both named "${name}".`, place));
      for (const [original, holder] of kept) if (holder === rival) kept.delete(original);
      broken.push(rival.file, skill.file);
      continue;
    } else if (rival) {
      const isTaken = (name: string): boolean =>
        holderOf(name, given) !== undefined ||
        skills.some((other) => other !== given && other.id === name && name !== given.id);
      skill = underFreeName(skill, isTaken);
      diagnostics.push(
        diagnostic("id-suffixed", `${rival.file} has the id "${given.id}" too, so this one is "${skill.id}".`, place),
      );
    }
    kept.set(given, skill);
    for (const name of namesOf(skill)) holders.set(name, [...(holders.get(name) ?? []), skill]);
  }
  const isCommand = ({ kind }: Skill): number => Number(kind === "command");
  return skills.toSorted((a, b) => isCommand(a) - isCommand(b)).flatMap((skill) => kept.get(skill) ?? []);
}

export function renamed(skill: Skill, id: string, slash: string | undefined): Skill {
  const variants = Object.fromEntries(
    Object.entries(skill.variants).map(([provider, variant]) => [provider, renamed(variant, id, slash)]),
  );
  return { ...skill, id, slash, variants, name: skill.name === skill.id ? id : skill.name };
}
