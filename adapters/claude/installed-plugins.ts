// No setting hides a plugin's skills and keeps its hooks. So a session turns each of the user's plugins off, and loads
// in its place a plugin of the same name that has everything but the skills and commands.
import { join, resolve } from "node:path";
import { printJson } from "../../src/emit/print.ts";
import { namesIn, statIfPresent } from "../../src/files/system.ts";
import { listOf, readSettings, type Settings, tableOf } from "../../src/launch/user-files.ts";
import type { SessionSetup, User } from "../../src/model/client.ts";
import { isRecord, mapValues, valueAt } from "../../src/util/collections.ts";
import { toSlashes } from "../../src/util/paths.ts";
import { assignment } from "../../src/util/shell.ts";
import { userFolder } from "./folders.ts";

export const MANIFEST = ".claude-plugin/plugin.json";
const NOT_LINKED = [".claude-plugin", ".mcp.json", "SKILL.md", "commands", "hooks", "skills"];

export interface InstalledPlugin {
  id: string;
  root: string;
  /** The folder of CLAUDE_PLUGIN_DATA. */
  data: string;
  /** Its own manifest, and its entry in the marketplace. */
  manifests: Settings[];
}

/** The plugins that `enabled` turns on, and those in the user's skills folder. */
export function installedPlugins(user: User, enabled: Settings): InstalledPlugin[] {
  const folder = userFolder(user);
  const store = resolve(user.env.CLAUDE_CODE_PLUGIN_CACHE_DIR || join(folder, "plugins"));
  const pluginAt = (id: string, root: unknown, entry: Settings = {}): InstalledPlugin | [] =>
    typeof root === "string" && statIfPresent(root)
      ? {
          id,
          root,
          data: join(store, "data", id.replace(/[^\w-]/g, "-")),
          manifests: [readSettings(join(root, MANIFEST)), entry],
        }
      : [];
  const fromMarketplaces = Object.keys(enabled).flatMap((id) => {
    if (!enabled[id]) return [];
    const [name, marketplace = ""] = id.split("@");
    const known = tableOf(readSettings(join(store, "known_marketplaces.json"))[marketplace]);
    const location = String(known.installLocation);
    const listing = statIfPresent(location)?.isFile() ? location : join(location, ".claude-plugin/marketplace.json");
    const entry = listOf<Settings>(readSettings(listing).plugins).find((plugin) => plugin.name === name);
    const copies = listOf<Settings>(valueAt(readSettings(join(store, "installed_plugins.json")), ["plugins", id]));
    // A marketplace in a local folder is read in place.
    const isInPlace = valueAt(known, ["source", "source"]) === "directory" && /^\.\//.test(String(entry?.source));
    const copy =
      copies.find(({ scope }) => scope === "user") ??
      copies.find(({ projectPath }) => projectPath === user.cwd) ??
      copies[0];
    return pluginAt(id, isInPlace ? join(location, String(entry?.source)) : copy?.installPath, entry);
  });
  const fromSkills = namesIn(join(folder, "skills")).flatMap((name) => {
    const root = join(folder, "skills", name);
    const id = `${readSettings(join(root, MANIFEST)).name ?? name}@skills-dir`;
    return statIfPresent(join(root, MANIFEST)) && enabled[id] !== false ? pluginAt(id, root) : [];
  });
  return [...fromMarketplaces, ...fromSkills];
}

/** The tables of one component: from its usual file, and from what the manifests name or hold. */
function tablesOf({ root, manifests }: InstalledPlugin, key: string, usual: string): Settings[] {
  const given = manifests.flatMap((manifest) => manifest[key] ?? []);
  const files = new Set(
    [usual, ...given.filter((value) => typeof value === "string")].map((path) => resolve(root, path)),
  );
  return [...[...files].map(readSettings), ...given.filter(isRecord)];
}

/** Options and code modules are tied to the plugin's id, and a bundled server to its folder. Such a plugin stays as it is. */
export function canStandIn(plugin: InstalledPlugin): boolean {
  const tables = [...plugin.manifests, ...tablesOf(plugin, "hooks", "hooks/hooks.json")];
  return !tables.some(
    ({ userConfig, modules, mcpServers }) => userConfig || modules || /\.(mcpb|dxt)\b/.test(String(mcpServers)),
  );
}

/** Points a hook or a server at the installed plugin's own folders, where its skills' files and its data are. */
function inOwnFolders(program: Settings, { root, data }: InstalledPlugin, isServer: boolean): Settings {
  const env = { CLAUDE_PLUGIN_ROOT: toSlashes(root), CLAUDE_PLUGIN_DATA: toSlashes(data) };
  if (!isServer && typeof program.command === "string" && !program.args) {
    const shell = program.shell === "powershell" ? "powershell" : "posix";
    const lines = Object.entries(env).map(
      ([name, value]) => `${shell === "posix" ? "export " : ""}${assignment(name, value, shell)}; `,
    );
    return { ...program, command: lines.join("") + program.command };
  }
  const fill = (_: string, value: unknown): unknown =>
    typeof value === "string"
      ? value.replace(/\$\{(CLAUDE_PLUGIN_(?:ROOT|DATA))\}/g, (_, name: keyof typeof env) => env[name])
      : value;
  const filled: Settings = JSON.parse(JSON.stringify(program), fill);
  if (!filled.command) return filled;
  if (isServer) return { ...filled, env: { ...env, ...tableOf(filled.env) } };
  // A hook without a shell has no field for variables.
  const variables = Object.entries(env).map((pair) => pair.join("="));
  return process.platform === "win32"
    ? filled
    : { ...filled, command: "env", args: [...variables, filled.command, ...listOf(filled.args)] };
}

function hooksOf(plugin: InstalledPlugin): Record<string, Settings[]> {
  const hooks: Record<string, Settings[]> = {};
  for (const table of tablesOf(plugin, "hooks", "hooks/hooks.json")) {
    for (const [event, groups] of Object.entries(tableOf(table.hooks ?? table))) {
      const moved = listOf<Settings>(groups).map((group) => ({
        ...group,
        hooks: listOf<Settings>(group.hooks).map((hook) => inOwnFolders(hook, plugin, false)),
      }));
      if (moved.length > 0) hooks[event] = [...(hooks[event] ?? []), ...moved];
    }
  }
  return hooks;
}

/** The stand-in's files, below `folder` in the session's home. Where the session has a package of its name, only its hooks stay. */
export function standInFor(
  plugin: InstalledPlugin,
  folder: string,
  takenNames: string[],
): Pick<SessionSetup, "seeds" | "links"> {
  const [own = {}, entry = {}] = plugin.manifests;
  const name = String(own.name ?? plugin.id.split("@")[0]);
  const isTaken = takenNames.includes(name);
  const { skills, commands, hooks, mcpServers, dependencies, defaultEnabled, ...fields } = {
    agents: entry.agents,
    lspServers: entry.lspServers,
    ...own,
  } as Settings;
  const servers = tablesOf(plugin, "mcpServers", ".mcp.json").flatMap((table) =>
    Object.entries(tableOf(table.mcpServers ?? table)),
  );
  const seeds = {
    [`${folder}/${MANIFEST}`]: printJson(isTaken ? { name: `${name}-installed` } : { ...fields, name }),
    [`${folder}/hooks/hooks.json`]: printJson({ hooks: hooksOf(plugin) }),
    [`${folder}/.mcp.json`]: printJson({
      mcpServers: isTaken
        ? {}
        : mapValues(Object.fromEntries(servers), (server) => inOwnFolders(tableOf(server), plugin, true)),
    }),
  };
  const linked = isTaken ? [] : namesIn(plugin.root).filter((entryName) => !NOT_LINKED.includes(entryName));
  return {
    seeds,
    links: linked.map((entryName) => ({ from: join(plugin.root, entryName), to: join(folder, entryName) })),
  };
}
