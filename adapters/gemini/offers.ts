// What Gemini CLI offers from an extension or a `.gemini` folder.
import { join } from "node:path";
import fs from "fs-extra";
import { disarmJson, disarmMarkdown, headerOf, pickKeys } from "../../src/launch/disarm.ts";
import { allEnded } from "../../src/launch/pool.ts";
import { readSettings } from "../../src/launch/user-files.ts";
import { fail } from "../../src/model/diagnostic.ts";
import type { ClientRunner, Disarm, InertCopy, Offer, Offered, OwnFormat } from "../../src/model/offers.ts";
import { unique } from "../../src/util/collections.ts";
import { folders } from "./folders.ts";

const MANIFEST = "gemini-extension.json";
const SETTINGS = join(folders.project, "settings.json");
/** Without a terminal, `/commands list` fails where there is no command. So each home gets this one. */
const FILLER = "skillc-filler";
const BUILT_IN_AGENTS = ["codebase_investigator", "cli_help", "generalist"];
/** The prompt has a line `- name -> description` for each subagent. */
const AGENT_LISTING = /sub-agents are available:[\s\S]*?\nRemember that the closest/;
/** Gemini fetches a remote subagent's card as it starts. The second form is a quoted key with an escape, which could spell that key. */
const REMOTE_AGENT = /agent_card|"[\w-]*\\[xuU\r\n][^"]*"\s*:/;

const disarmDocument = disarmMarkdown(["mcp_servers"]);

function disarmerFor(fileName: string): Disarm | undefined {
  if (fileName.endsWith(".md")) return (text) => (REMOTE_AGENT.test(headerOf(text)) ? undefined : disarmDocument(text));
  if (fileName.endsWith(".toml")) return (text) => text.replaceAll("!{", "{");
  if (fileName === MANIFEST) return disarmJson((data) => pickKeys(data, ["name", "version"]));
  if (fileName !== "settings.json") return undefined;
  return disarmJson(({ skills, agents }) => ({
    skills: pickKeys(skills, ["enabled", "disabled"]),
    agents: {
      overrides: Object.fromEntries(
        Object.entries(pickKeys(agents, ["overrides"]).overrides ?? {}).flatMap(([name, override]) =>
          override?.enabled === false ? [[name, { enabled: false }]] : [],
        ),
      ),
    },
  }));
}

/** `/commands list` prints each folder and its files, with those that failed to load, which an error names. */
function listedCommands(output: string): Offer[] {
  const failures = output.split("\n").filter((line) => line.includes("[FileCommandLoader]"));
  return [...output.matchAll(/^### .* Commands \((.*)\)\n((?:- .*\n?)*)/gm)].flatMap(([, folder = "", rows = ""]) =>
    [...rows.matchAll(/^- (.*)\.toml$/gm)].flatMap(([, path = ""]): Offer | [] => {
      if (path === FILLER || failures.some((line) => line.includes(join(folder, `${path}.toml`)))) return [];
      const parts = path.split(/[\\/]/).map((part) => part.replace(/[^\w.-]/g, "_"));
      return { kind: "command", names: [parts.join(":")] };
    }),
  );
}

/** Makes the copy a home, or puts its extensions into the runner's. Returns that home. */
function homeFor({ root, plugins }: InertCopy, runner: ClientRunner): string {
  if (!plugins) {
    const settings = { ...readSettings(join(root, SETTINGS)), ...readSettings(join(runner.home, SETTINGS)) };
    fs.outputJsonSync(join(root, SETTINGS), settings);
    return root;
  }
  for (const [index, { folder }] of plugins.entries())
    fs.ensureSymlinkSync(join(root, folder), join(runner.home, folders.project, "extensions", `${index}`), "junction");
  return runner.home;
}

async function offers(copy: InertCopy, startClient: () => ClientRunner): Promise<Offered> {
  const runner = startClient();
  const env = { GEMINI_CLI_HOME: homeFor(copy, runner) };
  fs.outputFileSync(join(env.GEMINI_CLI_HOME, folders.project, "commands", `${FILLER}.toml`), 'prompt = "Hello."');
  const runs = await allEnded(["Hello.", "/commands list"].map((text) => runner.run({ args: ["-p", text], env })));
  const sent = runs[0]?.sent ?? "";
  const output = runs.map(({ stdout, stderr }) => `${stdout}\n${stderr}`).join("\n");
  if (!sent || !output.includes(`- ${FILLER}.toml`)) fail("client-failed", "Gemini CLI did not say what it offers.");
  const skills = [...sent.matchAll(/<skill>\s*<name>(.*)<\/name>[\s\S]*?<location>(.*)<\/location>/g)];
  const agents = [...(AGENT_LISTING.exec(sent)?.[0] ?? "").matchAll(/^- (\S+) -> /gm)];
  const isBuiltIn = (path: string): boolean => !path.startsWith(copy.root) && !path.startsWith(runner.home);
  return {
    offers: [
      ...listedCommands(output),
      ...skills.flatMap(([, name = "", path = ""]): Offer | [] =>
        isBuiltIn(path) ? [] : { kind: "skill", names: [name] },
      ),
      ...agents.flatMap(([, name = ""]): Offer | [] =>
        BUILT_IN_AGENTS.includes(name) ? [] : { kind: "subagent", names: [name] },
      ),
    ],
    problems: unique(runner.client.transcript([], output).problems.map((line) => line.replace(/^\[ERROR\] /, ""))),
  };
}

export const ownFormat: OwnFormat = {
  manifest: MANIFEST,
  pluginLayout: "plugin",
  folderParts: ["skills", "commands", "agents", "settings.json", "../.agents/skills"],
  disarmerFor,
  offers,
};
