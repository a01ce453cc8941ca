// The skills and subagents that a Codex plugin and a Codex home both have.
import type { Node } from "../../src/files/tree.ts";
import { peekHeader, stemOf } from "../../src/read/discover.ts";
import { filesBelow, foldersAt, plainSkillFormat, skillsFrom } from "../../src/read/layout.ts";
import type { Found, Reading } from "../../src/read/reader.ts";
import { parentOf } from "../../src/util/paths.ts";
import { parseAgent } from "./read-documents.ts";

export const PLAIN_TEXT = { isNeutral: false, spellings: {} };

/** Codex searches on inside a skill, and lists each SKILL.md there that has a description. */
function innerSkills({ tree }: Reading, outer: Found, folder: Node): Found[] {
  return tree
    .filesIn(folder, ({ name }) => !name.startsWith("."))
    .filter((file) => file.name === "SKILL.md" && file !== outer.file && /^description:/m.test(peekHeader(tree, file)))
    .map((file) => {
      const own = tree.find(parentOf(file.path)) as Node;
      return { ...outer, file, folder: own, stem: own.name };
    });
}

/** Codex fills in nothing in a skill. It takes only folders for skills, at any depth. */
export function findSkillsIn(reading: Reading, home: Node, starts: Node[]): Found[] {
  const format = plainSkillFormat(reading);
  return skillsFrom(reading, home, starts).skills.flatMap((found) => {
    const skill = { ...found, format };
    return found.folder ? [skill, ...innerSkills(reading, skill, found.folder)] : [];
  });
}

export function findAgents(reading: Reading, home: Node): Found[] {
  const format = { syntax: PLAIN_TEXT, parse: parseAgent };
  return foldersAt(reading, home, "agents")
    .flatMap((folder) => filesBelow(reading, folder, ".toml"))
    .map((file) => ({ kind: "agent", file, stem: stemOf(file.name), format }));
}
