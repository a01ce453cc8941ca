// Takes out of a source all that a client would run, so that verifying runs none of it.

import { mapSkillText, text } from "../../body/segments.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Segment } from "../../model/segment.ts";
import type { Skill } from "../../model/skill.ts";
import { mapValues } from "../../util/collections.ts";

/** How any of the clients starts a snippet. Native text is never parsed, so it is searched. */
const SNIPPET = /!`|```!|!\{/;

function runs(segment: Segment): boolean {
  return segment.kind === "shell" || (segment.kind === "raw" && SNIPPET.test(segment.text));
}

export function defuse(source: Source): { source: Source; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const note = (what: string, file: string): void =>
    void diagnostics.push(diagnostic("not-checked", `${what} was not run, so it is not checked.`, { file }));
  const defuseSkill = (skill: Skill): Skill => {
    for (const { event } of skill.hooks) note(`The ${event} hook`, skill.file);
    const quiet = mapSkillText(skill, (segment) => {
      if (!runs(segment)) return segment;
      note("A shell snippet", skill.file);
      return text("(not run)");
    });
    // A subagent's own fields may name servers.
    const native = skill.native && { ...skill.native, fields: {} };
    return { ...quiet, native, hooks: [], variants: mapValues(skill.variants, defuseSkill) };
  };
  const packages = source.packages.map((pkg) => {
    for (const { event, file } of pkg.hooks) note(`The ${event} hook`, file);
    for (const { name, file } of pkg.servers) note(`The MCP server ${name}`, file);
    return {
      ...pkg,
      skills: pkg.skills.map(defuseSkill),
      agents: pkg.agents.map(defuseSkill),
      hooks: [],
      servers: [],
      native: [],
    };
  });
  return { source: { ...source, packages }, diagnostics };
}
