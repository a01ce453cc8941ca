// Makes the names inside one package unique.

import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Skill } from "../model/skill.ts";
import { groupBy } from "../util/collections.ts";
import { idOf } from "../util/ids.ts";

/** Every name that a skill answers to, in the form that a flat namespace and a case-blind disk give it. */
export function namesOf({ id, slash }: Skill): string[] {
  const typed = slash?.toLowerCase().replaceAll(":", "-");
  return typed && typed !== id ? [id, typed] : [id];
}

/** Equal for two copies of one skill. */
export function fingerprint(skill: Skill): string {
  const placeless = new Set(["file", "folder", "package", "lines", "from", "bytes", "reached", "forkBase"]);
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

export function resolveDuplicates(skills: Skill[], diagnostics: Diagnostic[], broken: string[]): Skill[] {
  const holders = new Map<string, Skill[]>();
  const rivalOf = (skill: Skill): Skill | undefined =>
    namesOf(skill)
      .flatMap((name) => holders.get(name) ?? [])
      .find((other) => overlap(skill, other));
  const kept = new Set<Skill>();
  const byKind = groupBy(skills, (skill) => skill.kind === "command");
  // Skills choose first, as it is the command that gives way.
  for (let skill of [...(byKind.get(false) ?? []), ...(byKind.get(true) ?? [])]) {
    const place = { file: skill.file, line: skill.lines.name, skill: skill.id };
    let rival = rivalOf(skill);
    if (rival && rival.kind !== skill.kind) {
      const id = idOf(`${skill.id}-command`);
      diagnostics.push(
        diagnostic("command-renamed", `${rival.file} has the same name, so this command is /${id}.`, place),
      );
      skill = renamed(skill, id, id);
      rival = rivalOf(skill);
    }
    if (!rival) {
      kept.add(skill);
      for (const name of namesOf(skill)) holders.set(name, [...(holders.get(name) ?? []), skill]);
    } else if (fingerprint(rival) === fingerprint(skill)) {
      diagnostics.push(diagnostic("duplicate-skill", `This is ${rival.file} again. It is built once.`, place));
    } else {
      const name = namesOf(skill).find((candidate) => namesOf(rival).includes(candidate));
      diagnostics.push(diagnostic("duplicate-id", `${rival.file} and ${skill.file} are both named "${name}".`, place));
      kept.delete(rival);
      broken.push(rival.file, skill.file);
    }
  }
  return [...kept];
}

export function renamed(skill: Skill, id: string, slash: string | undefined): Skill {
  const variants = Object.fromEntries(
    Object.entries(skill.variants).map(([provider, variant]) => [provider, renamed(variant, id, slash)]),
  );
  return { ...skill, id, slash, variants, name: skill.name === skill.id ? id : skill.name };
}
