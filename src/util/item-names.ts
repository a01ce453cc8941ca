// The names that a source gives its packages, skills, commands, subagents and servers.
import type { Package } from "../model/package.ts";
import type { Server } from "../model/programs.ts";
import type { Skill } from "../model/skill.ts";
import { unique } from "./collections.ts";

/** What the source's own client puts before the name of each item, as in `prefix:item`. */
export function prefixOf({ name, statedName }: Package): string {
  return statedName ?? name;
}

/** A subagent's folders and its name, joined by colons. */
function agentPath({ written: { stem, name } }: Skill): string {
  return name === undefined ? stem : stem.replace(/[^:]*$/, () => name);
}

/** The name under which the source's own client lists an item. */
export function nameInSource(item: Skill, { origin, folder }: Package): string {
  const { id, sourceId = id, kind, written, native } = item;
  // A package's own folder has another name in each clone.
  if (origin === "folder" || native || item.folder === folder || written.stem === "") return sourceId;
  return kind === "agent" ? agentPath(item) : written.stem;
}

/** Every name that an item answers to, without its package's. */
export function writtenNames(item: Skill): string[] {
  const { id, sourceId = id, slash, written, kind } = item;
  return unique([
    sourceId,
    kind === "agent" ? agentPath(item) : written.stem,
    written.name ?? sourceId,
    slash ?? sourceId,
  ]);
}

/** The server in a tool's name: `plugin_<package>_<server>`, or `<server>` alone for one of the package `from`. */
export function serverNamed(name: string, from: string, packages: Iterable<Package>): [Server, Package] | undefined {
  for (const pkg of packages) {
    const server = pkg.servers.find(
      (candidate) =>
        (pkg.name === from && name === candidate.name) || name === `plugin_${prefixOf(pkg)}_${candidate.name}`,
    );
    if (server) return [server, pkg];
  }
  return undefined;
}
