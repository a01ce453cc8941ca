// A Codex plugin.
import type { Node } from "../../src/files/tree.ts";
import type { Resource } from "../../src/model/resource.ts";
import { METADATA } from "../../src/model/schemas.ts";
import { tablesOf } from "../../src/read/components.ts";
import { findMarkdown } from "../../src/read/discover.ts";
import { foldersAt, listedIn } from "../../src/read/layout.ts";
import { descriptionOf, follow, type Manifest, valuesOf } from "../../src/read/manifests.ts";
import type { Components, Found, Reading, ReadRequest } from "../../src/read/reader.ts";
import { otherKeys } from "../../src/util/collections.ts";
import { isWithin } from "../../src/util/paths.ts";
import { findAgents, findSkillsIn } from "./read-components.ts";
import { codexHooks, codexServers } from "./read-programs.ts";

const USUAL = { hooks: "hooks/hooks.json", mcpServers: ".mcp.json" };

/** The files that some keys of a manifest point at, such as its icons. */
function filesNamedIn({ tree, diagnostics }: Reading, folder: Node, { file }: Manifest, fields: unknown): Resource[] {
  const paths = (JSON.stringify(fields ?? null).match(/"\.\/[^"\\]+"/g) ?? []).map((quoted) => quoted.slice(1, -1));
  const nodes = [...new Set(paths)].flatMap((path) => follow(tree, folder.path, path, file, diagnostics) ?? []);
  return tree.ship(
    nodes.filter((node) => !node.isFolder && isWithin(folder.path, node.path)),
    folder.path,
  );
}

export function readPlugin(reading: Reading, { folder, leader }: ReadRequest, manifest: Manifest): Components {
  const isLeader = leader.id === "codex";
  // A key takes the place of the usual file. Where that file is the default format's too, it is the leader's.
  const tables = (key: keyof typeof USUAL): Manifest[] | undefined => {
    const values = valuesOf(manifest, key);
    const isStated = manifest.data[key] !== undefined;
    const isUsual = !isStated || (values.length === 1 && String(values[0]).replace(/^\.\//, "") === USUAL[key]);
    if (isUsual && leader === reading.readers[0]) return undefined;
    const found = tablesOf(reading, folder.path, isStated ? undefined : USUAL[key], key, [manifest]);
    return isStated || found.length > 0 ? found : undefined;
  };
  // Manifests name the usual folder whether or not the plugin has skills.
  const otherPaths = valuesOf(manifest, "skills").filter((path) => !/^(\.\/)?skills\/?$/.test(String(path)));
  const listed = listedIn(reading, folder, { ...manifest, data: { skills: otherPaths } }, "skills");
  // Codex turns Markdown commands of the default format into skills, unless the manifest lists none.
  const commands =
    manifest.data.commands === undefined
      ? foldersAt(reading, folder, "commands")
      : listedIn(reading, folder, manifest, "commands");
  const found = (): Found[] => [
    ...findSkillsIn(reading, folder, [...foldersAt(reading, folder, "skills"), ...listed]),
    ...commands.flatMap((start) => findMarkdown(reading.tree, start, "command")),
    ...foldersAt(reading, folder, "agents").flatMap((start) => findMarkdown(reading.tree, start, "agent")),
    ...findAgents(reading, folder),
  ];
  const fields = otherKeys(manifest.data, [
    ...Object.keys(METADATA),
    ...Object.keys(USUAL),
    "skills",
    "commands",
    "interface",
    "$schema",
  ]);
  const listing = { interface: manifest.data.interface };
  return {
    // A port may list a folder of skills of its own.
    found: isLeader ? found() : findSkillsIn(reading, folder, listed),
    hooks: tables("hooks")?.flatMap((table) => codexHooks(isLeader ? table : withoutOtherEvents(table))),
    servers: tables("mcpServers")?.flatMap((table) => codexServers(reading, table, true)),
    native: {
      fields,
      files: filesNamedIn(reading, folder, manifest, fields),
      listing: {
        fields: { ...(!isLeader && descriptionOf(manifest)), ...listing, hooks: manifest.data.hooks && {} },
        files: filesNamedIn(reading, folder, manifest, listing),
      },
    },
  };
}

/** Beside another format, the usual hooks file may hold that one's events. */
function withoutOtherEvents({ file, data }: Manifest): Manifest {
  const isOthers = ([event, groups]: [string, unknown]): boolean =>
    /^(Before|After)|^PreCompress$/.test(event) || JSON.stringify(groups).includes("${extensionPath}");
  return { file, data: Object.fromEntries(Object.entries(data).filter((entry) => !isOthers(entry))) };
}
