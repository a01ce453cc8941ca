// A Codex home, or a project's `.codex` folder.
import type { Node, SourceTree } from "../../src/files/tree.ts";
import { probe } from "../../src/model/diagnostic.ts";
import {
  envFileVariables,
  reportContext,
  reportSettings,
  type Switches,
  sharedSkillFolders,
  withoutSwitchedOff,
} from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { tableAt } from "../../src/read/components.ts";
import { findMarkdown } from "../../src/read/discover.ts";
import { filesBelow, foldersAt } from "../../src/read/layout.ts";
import { follow, type Manifest } from "../../src/read/manifests.ts";
import { guardOfRules } from "../../src/read/permission-rules.ts";
import type { Components, Found, InstructionText, ParsedFile, Reading, ReadRequest } from "../../src/read/reader.ts";
import { parseSourceToml } from "../../src/read/toml.ts";
import { defined, isRecord, listAt, otherKeys, valueAt } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { findAgents, findSkillsIn, PLAIN_TEXT } from "./read-components.ts";
import { PROMPT_SYNTAX, parseAgent, parsePrompt } from "./read-documents.ts";
import { codexHooks, codexServers } from "./read-programs.ts";
import { readRules } from "./read-rules.ts";
import { HOOK_FEATURES } from "./tools.ts";

const CONFIG_KEYS =
  /^(model|model_provider|mcp_servers|approval_policy|sandbox_mode|features|projects|hooks|developer_instructions)$/;
const FOLDER_SPELLINGS = {
  name: ".codex",
  project: /\$\{PWD\}|\$PWD\b/,
  home: /\$\{CODEX_HOME(?::-[^{}]*)?\}|\$CODEX_HOME\b/,
};

function findPrompts(reading: Reading, home: Node): Found[] {
  const format = { syntax: PROMPT_SYNTAX, parse: parsePrompt };
  // Codex reads no subfolder.
  return foldersAt(reading, home, "prompts")
    .flatMap((folder) => findMarkdown(reading.tree, folder, "command"))
    .flatMap((found) => (found.stem.includes(":") ? [] : { ...found, format }));
}

function readConfig(tree: SourceTree, file: string): Record<string, unknown> {
  const node = tree.find(file);
  return node && !node.isFolder ? parseSourceToml(tree.text(node), file) : {};
}

function instructionsOf({ tree }: Reading, folder: Node, { file, data }: Manifest): InstructionText[] {
  const node = ["AGENTS.override.md", "AGENTS.md"]
    .map((name) => tree.find(child(folder.path, name)))
    .find((found) => found && !found.isFolder && tree.ownText(found) !== "");
  const texts = [
    typeof data.developer_instructions === "string" ? { file, text: data.developer_instructions.trim() } : [],
    node ? { file: node.path, text: tree.ownText(node) } : [],
  ];
  return texts.flat().map((text) => ({ ...text, syntax: PLAIN_TEXT }));
}

/** The subagents that config.toml declares, each with a file of its own. */
function declaredAgents({ tree, diagnostics }: Reading, folder: Node, { file, data }: Manifest): Found[] {
  return Object.entries(isRecord(data.agents) ? data.agents : {}).flatMap(([name, role]): Found | [] => {
    if (!isRecord(role)) return [];
    const node = follow(tree, folder.path, String(role.config_file ?? `${name}.toml`), file, diagnostics);
    const parse = (text: string, path: string): ParsedFile =>
      parseAgent(text, path, defined({ name, description: role.description }));
    return node && !node.isFolder
      ? { kind: "agent", file: node, stem: name, format: { syntax: PLAIN_TEXT, parse } }
      : [];
  });
}

function switchesOf(config: Record<string, unknown>): Switches {
  const off = listAt(config, "skills", "config").filter((entry) => valueAt(entry, ["enabled"]) === false) as Record<
    string,
    unknown
  >[];
  const isAt = (path: unknown, file: Node): boolean =>
    String(path)
      .replaceAll("\\", "/")
      .endsWith(`/${file.path.replace(/^.*?(?=skills\/)/, "")}`);
  return {
    document: (kind, name, file) =>
      kind === "skill" && off.some((entry) => entry.name === name || isAt(entry.path, file)),
  };
}

export function readHome(reading: Reading, { folder }: ReadRequest): Components {
  const { tree, diagnostics } = reading;
  const file = child(folder.path, "config.toml");
  const config = readConfig(tree, file);
  const tableOf = (value: unknown): Manifest => ({ file, data: isRecord(value) ? value : {} });
  // `state` records which hooks the user trusts.
  const inConfig = { file, data: otherKeys(tableOf(config.hooks).data, ["state"]) };
  const ruleFiles = foldersAt(reading, folder, "rules").flatMap((start) => filesBelow(reading, start, ".rules"));
  const rules = ruleFiles.flatMap((node) => readRules(tree.text(node), node.path, diagnostics));
  const restricting = { sandbox_mode: "read-only", approval_policy: "untrusted", web_search: "disabled" };
  reportSettings(reading, { file, data: config }, [
    ...Object.entries(restricting).flatMap(([key, value]) => (config[key] === value ? key : [])),
    "shell_environment_policy",
  ]);
  reportContext(reading, folder, [], ["AGENTS.md"]);
  const hooksAreOn = !HOOK_FEATURES.some((name) => valueAt(config, ["features", name]) === false);
  const components = {
    found: [
      ...findSkillsIn(reading, folder, [
        ...foldersAt(reading, folder, "skills"),
        ...sharedSkillFolders(reading, folder),
      ]),
      ...findPrompts(reading, folder),
      ...declaredAgents(reading, folder, { file, data: config }),
      ...findAgents(reading, folder),
    ],
    ...fromClientFolder(
      reading,
      folder,
      FOLDER_SPELLINGS,
      {
        hooks: [...tableAt(tree, child(folder.path, "hooks.json"), "hooks"), inConfig].flatMap((table) =>
          hooksAreOn ? codexHooks(table) : [],
        ),
        servers: codexServers(reading, tableOf(config.mcp_servers), false),
      },
      envFileVariables,
    ),
    restrictions: guardOfRules(rules, ruleFiles[0]?.path ?? file),
    instructions: instructionsOf(reading, folder, { file, data: config }),
  };
  return withoutSwitchedOff(reading, file, components, switchesOf(config));
}

export function isHome(tree: SourceTree): boolean {
  const holds = (name: string, ending: string): boolean => {
    const folder = tree.find(name);
    return folder?.isFolder === true && tree.list(folder).some((node) => node.name.endsWith(ending));
  };
  const hasConfig = Object.keys(probe(() => readConfig(tree, "config.toml")) ?? {}).some((key) =>
    CONFIG_KEYS.test(key),
  );
  // Many repositories have a `prompts` folder. It makes a home only of a folder that holds little else.
  const isBare = tree
    .list(tree.root)
    .every(({ name, isFolder }) => !isFolder || /^(\.|(prompts|skills|agents|sessions|rules)$)/.test(name));
  const hasOwnSigns =
    !tree.find("skills") || tree.firstFile("", ["auth.json", "hooks.json", "history.jsonl"]) !== undefined;
  return hasConfig || (isBare && (holds("agents", ".toml") || (holds("prompts", ".md") && hasOwnSigns)));
}
