import type { Node, SourceTree } from "../../src/files/tree.ts";
import { probe } from "../../src/model/diagnostic.ts";
import type { Resource } from "../../src/model/resource.ts";
import { METADATA } from "../../src/model/schemas.ts";
import {
  envFileVariables,
  reportContext,
  reportSettings,
  type Switches,
  sharedSkillFolders,
  withoutSwitchedOff,
} from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { tableAt, tablesOf } from "../../src/read/components.ts";
import { findMarkdown, stemOf } from "../../src/read/discover.ts";
import { filesBelow, foldersAt, listedIn, plainSkillFormat, skillsFrom } from "../../src/read/layout.ts";
import { descriptionOf, follow, type Manifest, valuesOf } from "../../src/read/manifests.ts";
import { guardOfRules } from "../../src/read/permission-rules.ts";
import type {
  Components,
  Found,
  InstructionText,
  ParsedFile,
  Reader,
  Reading,
  ReadRequest,
} from "../../src/read/reader.ts";
import { parseSourceToml } from "../../src/read/toml.ts";
import { defined, isRecord, listAt, otherKeys, valueAt } from "../../src/util/collections.ts";
import { child, isWithin } from "../../src/util/paths.ts";
import { fieldsBeside, PROMPT_SYNTAX, parseAgent, parsePrompt } from "./read-documents.ts";
import { codexHooks, codexServers } from "./read-programs.ts";
import { readRules } from "./read-rules.ts";
import { HOOK_FEATURES } from "./tools.ts";

const MANIFEST = ".codex-plugin/plugin.json";
const USUAL = { hooks: "hooks/hooks.json", mcpServers: ".mcp.json" };
const CONFIG_KEYS =
  /^(model|model_provider|mcp_servers|approval_policy|sandbox_mode|features|projects|hooks|developer_instructions)$/;
const PLAIN_TEXT = { isNeutral: false, spellings: {} };
const FOLDER_SPELLINGS = {
  name: ".codex",
  project: /\$\{PWD\}|\$PWD\b/,
  home: /\$\{CODEX_HOME(?::-[^{}]*)?\}|\$CODEX_HOME\b/,
};

/** Codex fills in nothing in a skill. It takes only folders for skills, at any depth. */
function findSkillsIn(reading: Reading, home: Node, starts: Node[]): Found[] {
  const format = plainSkillFormat(reading);
  return skillsFrom(reading, home, starts).skills.flatMap((found) => (found.folder ? { ...found, format } : []));
}

function findAgents(reading: Reading, home: Node): Found[] {
  const format = { syntax: PLAIN_TEXT, parse: parseAgent };
  return foldersAt(reading, home, "agents")
    .flatMap((folder) => filesBelow(reading, folder, ".toml"))
    .map((file) => ({ kind: "agent", file, stem: stemOf(file.name), format }));
}

function findPrompts(reading: Reading, home: Node): Found[] {
  const format = { syntax: PROMPT_SYNTAX, parse: parsePrompt };
  // Codex reads no subfolder.
  return foldersAt(reading, home, "prompts")
    .flatMap((folder) => findMarkdown(reading.tree, folder, "command"))
    .flatMap((found) => (found.stem.includes(":") ? [] : { ...found, format }));
}

/** The files that some keys of a manifest point at, such as its icons. */
function filesNamedIn({ tree, diagnostics }: Reading, folder: Node, { file }: Manifest, fields: unknown): Resource[] {
  const paths = (JSON.stringify(fields ?? null).match(/"\.\/[^"\\]+"/g) ?? []).map((quoted) => quoted.slice(1, -1));
  const nodes = [...new Set(paths)].flatMap((path) => follow(tree, folder.path, path, file, diagnostics) ?? []);
  return tree.ship(
    nodes.filter((node) => !node.isFolder && isWithin(folder.path, node.path)),
    folder.path,
  );
}

function readPlugin(reading: Reading, { folder, leader }: ReadRequest, manifest: Manifest): Components {
  const isLeader = leader === reader;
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

function readHome(reading: Reading, { folder }: ReadRequest): Components {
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
      envFileVariables(reading, folder),
    ),
    restrictions: guardOfRules(rules, ruleFiles[0]?.path ?? file),
    instructions: instructionsOf(reading, folder, { file, data: config }),
  };
  return withoutSwitchedOff(reading, file, components, switchesOf(config));
}

function isHome(tree: SourceTree): boolean {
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

export const reader: Reader = {
  id: "codex",
  rank: 3,
  names: {},
  findManifest: (tree, folder) => tree.firstFile(folder, [MANIFEST]),
  marketplace: ".agents/plugins/marketplace.json",
  clientFolder: {
    name: ".codex",
    privatePaths:
      /^(sessions|archived_sessions|logs?|cache|\.?tmp|plugins|packages|shell_snapshots|memories|secrets|worktrees|vendor_imports|skills\/\.system)\/|^[^/]*\.(jsonl|sqlite[^/]*)$/,
    isHome,
  },
  read: (reading, request) =>
    request.manifest ? readPlugin(reading, request, request.manifest) : readHome(reading, request),
  fieldsBeside,
};
