// What Claude Code calls a skill, a subagent and a server's tool. Each keeps the names that its source gives it.
import { segmentsOf } from "../../src/body/segments.ts";
import type { Draft } from "../../src/emit/draft.ts";
import type { Naming } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import type { Skill } from "../../src/model/skill.ts";
import { namesOf } from "../../src/normalize/duplicates.ts";
import { folderNameOf } from "../../src/resolve/links.ts";
import { nameInSource, prefixOf } from "../../src/util/item-names.ts";
import { allHooks } from "../../src/util/variants.ts";
import { pluginName } from "./names.ts";

/** The name of the plugin that holds a package. Undefined for a loose install. */
export function pluginOf(pkg: Package, { request: { layout, packages } }: Draft): string | undefined {
  if (layout === "project" || layout === "user") return undefined;
  const { statedName } = pkg;
  // Entries for one folder are one plugin under several names, of which a user installs one. A session has them all.
  const isRival = (other: Package): boolean =>
    other.name !== pkg.name && prefixOf(other) === statedName && (other.folder !== pkg.folder || layout === "session");
  const isOwn = statedName !== undefined && !packages.some(isRival);
  return pluginName(isOwn ? statedName : pkg.name);
}

/** Another client has no plugin's name before a command, so authors give theirs a group of that name. One is enough. */
export function slashOf(skill: Skill, pkg: Package, plugin: string | undefined): string | undefined {
  const { slash, native, kind, sourceId, written, lines } = skill;
  // Claude Code takes a command's file name in any script.
  const isAsWritten = kind === "command" && pkg.origin !== "folder" && !(native || sourceId || lines.slashCommand);
  if (isAsWritten && /^[\p{L}\p{N}_:-]+$/u.test(written.stem) && /[^ -~]/.test(written.stem)) return written.stem;
  const short = native && slash?.startsWith(`${plugin}:`) ? slash.slice(`${plugin}:`.length) : undefined;
  return short && !pkg.skills.some((other) => namesOf(other).includes(short.toLowerCase())) ? short : slash;
}

/** The `name` for a header. Claude Code answers to it as well as to the folder or the file. */
export function statedName({ written: { name }, sourceId, native }: Skill, { origin }: Package): string | undefined {
  return origin !== "folder" && sourceId === undefined && !native && /^[\p{L}\p{N}_.:-]+$/u.test(name ?? "")
    ? name
    : undefined;
}

/** The folders of a subagent, and its name. A loose install knows no groups, and its hooks know a subagent by its id. */
export function agentName(agent: Skill, pkg: Package, plugin: string | undefined): [groups: string[], name: string] {
  const groups = (agent.sourceId ? agent.id : nameInSource(agent, pkg)).split(":");
  const name = groups.pop() as string;
  const isShared = (other: Skill): boolean => other.file !== agent.file && other.name === agent.name;
  if (plugin) return agent.written.name?.includes(":") ? [[], [...groups, name].join(":")] : [groups, name];
  return [[], allHooks(pkg).length > 0 || pkg.agents.some(isShared) ? agent.id : name];
}

/** Only a SKILL.md is told where it lies. So in a project, a command that names a folder becomes one. */
export function needsSkillDir(skill: Skill, { request }: Draft): boolean {
  return (
    request.layout === "project" &&
    (skill.resources.length + skill.reached.length > 0 || segmentsOf(skill).some(({ kind }) => kind.endsWith("Dir")))
  );
}

export const naming = {
  called(item, pkg, draft) {
    const plugin = pluginOf(pkg, draft);
    const name =
      item.kind === "agent"
        ? agentName(item, pkg, plugin).flat().join(":")
        : item.kind === "skill" || needsSkillDir(item, draft)
          ? folderNameOf(item).replaceAll(".", plugin ? "-" : ".")
          : (slashOf(item, pkg, plugin) ?? item.id);
    return plugin ? `${plugin}:${name}` : name;
  },
  typed: (item, pkg, draft): string => `/${naming.called(item, pkg, draft)}`,
  serverTools(server, pkg, draft) {
    const plugin = pluginOf(pkg, draft);
    return `mcp__${plugin ? `plugin_${plugin}_` : ""}${server.id}__`;
  },
  preloadsSkills: true,
} satisfies Naming;
