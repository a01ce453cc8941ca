// The skills and subagents that a Codex plugin and a Codex home both have.
import type { Node } from "../../src/files/tree.ts";
import { stemOf } from "../../src/read/discover.ts";
import { filesBelow, foldersAt, plainSkillFormat, skillsFrom } from "../../src/read/layout.ts";
import type { Found, Reading } from "../../src/read/reader.ts";
import { parseAgent } from "./read-documents.ts";

export const PLAIN_TEXT = { isNeutral: false, spellings: {} };

/** Codex fills in nothing in a skill. It takes only folders for skills, at any depth. */
export function findSkillsIn(reading: Reading, home: Node, starts: Node[]): Found[] {
  const format = plainSkillFormat(reading);
  return skillsFrom(reading, home, starts).skills.flatMap((found) => (found.folder ? { ...found, format } : []));
}

export function findAgents(reading: Reading, home: Node): Found[] {
  const format = { syntax: PLAIN_TEXT, parse: parseAgent };
  return foldersAt(reading, home, "agents")
    .flatMap((folder) => filesBelow(reading, folder, ".toml"))
    .map((file) => ({ kind: "agent", file, stem: stemOf(file.name), format }));
}
