// What Claude Code offers from a plugin, a marketplace or a `.claude` folder.
import { join } from "node:path";
import fs from "fs-extra";
import { disarmJson, disarmMarkdown, pickKeys } from "../../src/launch/disarm.ts";
import { eventsOf } from "../../src/launch/headless.ts";
import { allEnded } from "../../src/launch/pool.ts";
import { listOf, readSettings } from "../../src/launch/user-files.ts";
import { explain, fail } from "../../src/model/diagnostic.ts";
import type { ClientRunner, Disarm, Offer, Offered, OwnFormat, PluginInCopy } from "../../src/model/offers.ts";
import { valueAt } from "../../src/util/collections.ts";
import { isWithin } from "../../src/util/paths.ts";
import { folders } from "./folders.ts";

const MARKETPLACE = ".claude-plugin/marketplace.json";
/** Claude Code refuses some names for a marketplace. No item is named after one, so the copy has its own. */
const MARKETPLACE_NAME = "compared";
/** The keys of a manifest or an entry that decide which items load, and under which names. */
const DISCOVERY_KEYS = ["name", "strict", "skills", "commands", "agents", "workflows"];
const BUILT_IN_AGENTS = ["claude", "Explore", "general-purpose", "Plan", "statusline-setup"];
const SETTINGS = { disableAllHooks: true, disableBundledSkills: true };
/** The first line asks for every command with its aliases. The second causes a request, which has the model's listing. */
const INPUT = [
  { type: "control_request", request_id: "1", request: { subtype: "initialize" } },
  { type: "user", message: { role: "user", content: "Hello." } },
]
  .map((message) => `${JSON.stringify(message)}\n`)
  .join("");
const LISTING = /skills are available for use with the Skill tool:\n\n((?:- .*\n?)*)/;

interface Command {
  name: string;
  aliases?: string[];
  builtin?: boolean;
}

const disarmDocument = disarmMarkdown(["hooks", "mcpServers"]);

function disarmerFor(fileName: string): Disarm | undefined {
  if (/\.md$/i.test(fileName)) return disarmDocument;
  // Claude Code parses a workflow's `meta` to list it, and runs the script only when it is called.
  if (/\.m?js$/.test(fileName)) return (text) => (/export\s+const\s+meta\b/.test(text) ? text : undefined);
  if (fileName === "plugin.json") return disarmJson((data) => pickKeys(data, DISCOVERY_KEYS));
  return fileName === "settings.json" ? disarmJson((data) => pickKeys(data, ["skillOverrides"])) : undefined;
}

/** The model's listing has a line `- folder (name): description` for each skill. */
function listedSkills(sent: string): Offer[] {
  const lines = LISTING.exec(sent)?.[1] ?? "";
  return [...lines.matchAll(/^- (.+?)(?: \((\S+)\))?(?:: |$)/gm)].map(([, name = "", alias]) => ({
    kind: "skill",
    names: alias ? [name, alias] : [name],
  }));
}

/** `loaded` has the ids of the plugins that loaded. */
async function ask(
  runner: ClientRunner,
  args: string[],
  env: Record<string, string> = {},
): Promise<Offered & { loaded: string[] }> {
  const { stdout, stderr, sent } = await runner.run({
    args: [...args, "--settings", JSON.stringify(SETTINGS), "--input-format", "stream-json", ...runner.client.headless],
    // With no budget, neither side's listing is cut.
    env: { ...env, SLASH_COMMAND_TOOL_CHAR_BUDGET: "100000000" },
    input: INPUT,
  });
  const events = eventsOf(stdout);
  const answer = valueAt(
    events.find(({ type }) => type === "control_response"),
    ["response", "response"],
  );
  const commands = listOf<Command>(valueAt(answer, ["commands"]));
  // Two empty lists would be equal. Claude Code always has commands of its own.
  if (commands.length === 0 || !sent) fail("client-failed", "Claude Code did not say what it offers.");
  const builtIn = commands.flatMap(({ name, builtin }) => (builtin ? name : []));
  const own = commands.filter(({ builtin }) => !builtin);
  const isBuiltIn = (name: string): boolean => builtIn.includes(name) && !own.some((command) => command.name === name);
  const agents = listOf<{ name: string }>(valueAt(answer, ["agents"])).map(({ name }) => name);
  return {
    offers: [
      ...own.map(({ name, aliases = [] }): Offer => ({ kind: "command", names: [name, ...aliases] })),
      ...listedSkills(sent).filter(({ names }) => !isBuiltIn(names[0])),
      ...agents.flatMap((name): Offer | [] =>
        BUILT_IN_AGENTS.includes(name) ? [] : { kind: "subagent", names: [name] },
      ),
    ],
    problems: runner.client.transcript(events, stderr).problems,
    loaded: events.flatMap(({ plugins }) => listOf<{ source: string }>(plugins)).map(({ source }) => source),
  };
}

/**
 * A user installs entries one by one. Loaded together, two that share a name or files could hide each other's items.
 * So they go into different groups, and each group takes one run.
 */
function independentGroups(plugins: PluginInCopy[]): PluginInCopy[][] {
  const overlap = (a: PluginInCopy, b: PluginInCopy): boolean =>
    a.name === b.name || isWithin(a.folder, b.folder) || isWithin(b.folder, a.folder);
  const groups: PluginInCopy[][] = [];
  for (const plugin of plugins) {
    const group = groups.find((members) => !members.some((member) => overlap(member, plugin)));
    if (group) group.push(plugin);
    else groups.push([plugin]);
  }
  return groups;
}

/** A local marketplace is read in place, so turning an entry on loads what `plugin install` would. */
async function askMarketplace(
  root: string,
  plugins: PluginInCopy[],
  startClient: () => ClientRunner,
): Promise<Offered> {
  fs.outputJsonSync(join(root, MARKETPLACE), {
    name: MARKETPLACE_NAME,
    owner: { name: MARKETPLACE_NAME },
    plugins: plugins.map(({ entry, folder }) => ({ ...pickKeys(entry, DISCOVERY_KEYS), source: `./${folder}` })),
  });
  const all = await allEnded(
    independentGroups(plugins).map(async (group) => {
      const runner = startClient();
      await runner.run({ args: ["plugin", "marketplace", "add", root] });
      const file = join(runner.home, folders.project, "settings.json");
      const ids = group.map(({ entry }) => `${entry?.name}@${MARKETPLACE_NAME}`);
      const enabledPlugins = Object.fromEntries(ids.map((id) => [id, true]));
      fs.outputJsonSync(file, { ...readSettings(file), enabledPlugins });
      const { offers, problems, loaded } = await ask(runner, []);
      // A run skips an entry with an invalid manifest in silence. Installing it gives the reason.
      for (const id of ids.filter((wanted) => !loaded.includes(wanted)))
        await runner.run({ args: ["plugin", "install", id] }).catch((error: unknown) => {
          problems.push(...explain(error).map(({ message }) => message));
        });
      return { offers, problems };
    }),
  );
  return { offers: all.flatMap(({ offers }) => offers), problems: all.flatMap(({ problems }) => problems) };
}

export const ownFormat: OwnFormat = {
  manifest: ".claude-plugin/plugin.json",
  marketplace: MARKETPLACE,
  pluginLayout: "build",
  folderParts: ["skills", "commands", "agents", "workflows", "settings.json"],
  disarmerFor,
  offers({ root, plugins }, startClient) {
    if (!plugins) return ask(startClient(), [], { CLAUDE_CONFIG_DIR: join(root, folders.project) });
    if (plugins.some(({ entry }) => entry)) return askMarketplace(root, plugins, startClient);
    return ask(
      startClient(),
      plugins.flatMap(({ folder }) => ["--plugin-dir", join(root, folder)]),
    );
  },
};
