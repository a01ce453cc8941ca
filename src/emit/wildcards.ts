// A tool list may name all of a plugin's servers or skills by a wildcard. Outside that plugin, each has to be named.
import type { Package } from "../model/package.ts";
import type { Skill } from "../model/skill.ts";
import { unique } from "../util/collections.ts";
import { nameInSource, prefixOf } from "../util/item-names.ts";

function namesOf(pkg: Package): string[] {
  const prefix = prefixOf(pkg);
  return [
    ...pkg.servers.map(({ name }) => `mcp__plugin_${prefix}_${name}__*`),
    ...pkg.skills.map((skill) => `Skill(${prefix}:${nameInSource(skill, pkg)})`),
  ];
}

/** The wildcard stays too, as it may cover a plugin that is not in this output. */
function expanded(entries: string[] | undefined, packages: Package[]): string[] | undefined {
  return (
    entries &&
    unique(
      entries.flatMap((entry) => {
        const start = /^(mcp__plugin_.*|Skill\([^:]+:.*)\*\)?$/.exec(entry)?.[1];
        return start ? [entry, ...packages.flatMap(namesOf).filter((name) => name.startsWith(start))] : entry;
      }),
    )
  );
}

export function withoutWildcards(pkg: Package, packages: Package[]): Package {
  const inItem = (item: Skill): Skill =>
    item.tools || item.allowedTools || item.disallowedTools
      ? {
          ...item,
          tools: expanded(item.tools, packages),
          allowedTools: expanded(item.allowedTools, packages),
          disallowedTools: expanded(item.disallowedTools, packages),
        }
      : item;
  return { ...pkg, skills: pkg.skills.map(inItem), agents: pkg.agents.map(inItem) };
}
