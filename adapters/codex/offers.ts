// What Codex offers from a plugin, a marketplace or a home.
import { isAbsolute, join } from "node:path";
import fs from "fs-extra";
import { stringify } from "smol-toml";
import { readIfPresent } from "../../src/files/system.ts";
import { disarmJson, disarmMarkdown, pickKeys } from "../../src/launch/disarm.ts";
import { eventsOf } from "../../src/launch/headless.ts";
import { listOf, type Settings, tableOf } from "../../src/launch/user-files.ts";
import { fail, probe } from "../../src/model/diagnostic.ts";
import type { ClientRunner, Disarm, Offer, Offered, OwnFormat, PluginInCopy } from "../../src/model/offers.ts";
import { parseSourceToml } from "../../src/read/toml.ts";
import { isRecord, listAt, otherKeys, valueAt } from "../../src/util/collections.ts";
import { folders } from "./folders.ts";

const MARKETPLACE = ".agents/plugins/marketplace.json";
/** The keys of a manifest or an entry that decide which items load, and under which names. */
const DISCOVERY_KEYS = ["name", "strict", "skills", "commands"];
const BUILT_IN_AGENTS = ["default", "explorer", "worker"];

interface Request {
  method: string;
  params: unknown;
}

interface ListedSkill {
  name: string;
  scope: string;
  enabled: boolean;
}

function disarmToml(keep: (data: Settings) => Settings): Disarm {
  return (text) => {
    const data = probe(() => parseSourceToml(text, ""));
    return data && stringify(keep(data));
  };
}

/** A home's config declares subagents, and turns skills off. A subagent whose file lies outside the home is left out. */
function discoverySettings({ agents, skills }: Settings): Settings {
  const roles = Object.entries(tableOf(agents)).flatMap(([name, role]) =>
    isRecord(role) && !isAbsolute(String(role.config_file)) && !/^~|\.\./.test(String(role.config_file))
      ? [[name, pickKeys(role, ["description", "config_file"])]]
      : [],
  );
  return { agents: Object.fromEntries(roles), skills: pickKeys(skills, ["config"]) };
}

const disarmDocument = disarmMarkdown(["hooks"]);

function disarmerFor(fileName: string): Disarm | undefined {
  if (/\.md$/i.test(fileName)) return disarmDocument;
  if (fileName === "plugin.json") return disarmJson((data) => pickKeys(data, DISCOVERY_KEYS));
  if (fileName === "config.toml") return disarmToml(discoverySettings);
  // Codex discards a subagent that has an unknown key, so all the harmless keys stay.
  return fileName.endsWith(".toml")
    ? disarmToml((data) => otherKeys(data, ["mcp_servers", "hooks", "notify"]))
    : undefined;
}

/** Sends the requests to `codex app-server`, each after the answer to the one before, and then lists the skills. */
async function listSkills(runner: ClientRunner, env: Record<string, string>, before: Request[]): Promise<Offered> {
  const requests = [
    { method: "initialize", params: { clientInfo: { name: "skillc", version: "0" } } },
    ...before,
    { method: "skills/list", params: { forceReload: true } },
  ].map((request, id) => `${JSON.stringify({ id, ...request })}\n`);
  const answers: Settings[] = [];
  await runner.run({
    args: ["app-server"],
    env,
    input: requests[0],
    respond(line) {
      const [answer] = eventsOf(line);
      return answer?.id === answers.length && !answer.method ? (requests[answers.push(answer)] ?? null) : undefined;
    },
  });
  const [listed] = listAt(answers.at(-1), "result", "data");
  if (!listed) fail("client-failed", "Codex did not list its skills.");
  const skills = listOf<ListedSkill>(valueAt(listed, ["skills"]));
  return {
    offers: skills.flatMap(({ name, scope, enabled }): Offer | [] =>
      enabled && (scope === "user" || scope === "repo") ? { kind: "skill", names: [name] } : [],
    ),
    problems: [
      ...answers.flatMap(({ error }) => (error ? String(valueAt(error, ["message"])) : [])),
      ...listOf<Settings>(valueAt(listed, ["errors"])).map(({ path, message }) => `${path}: ${message}`),
    ],
  };
}

/** A plugin can hold no subagent. Codex installs one only from a marketplace, so a lone plugin gets one too. */
function askPlugins(root: string, plugins: PluginInCopy[], runner: ClientRunner): Promise<Offered> {
  const marketplacePath = join(root, MARKETPLACE);
  const entries = plugins.map(({ entry, name, folder }) => ({
    name,
    ...pickKeys(entry, DISCOVERY_KEYS),
    source: { source: "local", path: `./${folder}` },
  }));
  // Codex refuses some names for a marketplace. No skill is named after one, so the copy has its own.
  fs.outputJsonSync(marketplacePath, { name: "compared", plugins: entries });
  const home = join(runner.home, folders.project);
  fs.ensureDirSync(home);
  const installs = entries.map(({ name }) => ({
    method: "plugin/install",
    params: { marketplacePath, pluginName: name },
  }));
  return listSkills(runner, { CODEX_HOME: home }, installs);
}

/** The config turns a skill off by its absolute path, which is another in the copy. */
function moveSkillSwitches(home: string): void {
  const file = join(home, "config.toml");
  const config = parseSourceToml(readIfPresent(file) ?? "", file);
  const switches = listOf<Settings>(valueAt(config, ["skills", "config"])).map((entry) => {
    const [, shared, path] = /(\.agents[\\/])?(skills[\\/].*)$/.exec(String(entry.path)) ?? [];
    return path ? { ...entry, path: join(home, shared ? "../.agents" : "", path) } : entry;
  });
  fs.outputFileSync(file, stringify({ ...config, skills: { config: switches } }));
}

async function askHome(root: string, runner: ClientRunner): Promise<Offered> {
  const env = { HOME: root, USERPROFILE: root, CODEX_HOME: join(root, folders.project) };
  moveSkillSwitches(env.CODEX_HOME);
  const skills = await listSkills(runner, env, []);
  // A model that Codex does not know gets every tool at once, and `spawn_agent` describes each role as `name: {`.
  const { stdout, sent } = await runner.run({
    args: ["-c", 'model="stand-in"', ...runner.client.headless],
    env,
    input: "Hello.",
  });
  const agents = [...sent.matchAll(/^(.+): (?:\{|no description)$/gm)].flatMap(([, name = ""]): Offer | [] =>
    BUILT_IN_AGENTS.includes(name) ? [] : { kind: "subagent", names: [name] },
  );
  return {
    offers: [...skills.offers, ...agents],
    problems: [...skills.problems, ...runner.client.transcript(eventsOf(stdout), "").problems],
  };
}

export const ownFormat: OwnFormat = {
  manifest: ".codex-plugin/plugin.json",
  marketplace: MARKETPLACE,
  pluginLayout: "plugin",
  folderParts: ["skills", "agents", "config.toml", "../.agents/skills"],
  disarmerFor,
  offers: ({ root, plugins }, startClient) =>
    plugins ? askPlugins(root, plugins, startClient()) : askHome(root, startClient()),
  convertedCommand: ({ file, package: plugin }) => {
    const path = /(?:^|\/)commands\/(.*)\.md$/.exec(file)?.[1];
    return path === undefined
      ? { reason: "Codex no longer reads prompts, so skillc builds each as a skill." }
      : {
          name: `${plugin}:source-command-${path.replaceAll("/", "-")}`,
          reason: "Codex renames or drops a plugin's commands. skillc builds each as a skill of its own name.",
        };
  },
};
