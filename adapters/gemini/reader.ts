// A Gemini CLI extension, or a `.gemini` folder.

import * as z from "zod/mini";
import type { Node } from "../../src/files/tree.ts";
import { diagnostic, probe } from "../../src/model/diagnostic.ts";
import type { Hook, Server } from "../../src/model/programs.ts";
import { METADATA } from "../../src/model/schemas.ts";
import {
  envFileVariables,
  projectOf,
  reportSettings,
  type Switches,
  sharedSkillFolders,
  withoutSwitchedOff,
} from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { requireForm, tableAt } from "../../src/read/components.ts";
import { findMarkdown, stemOf } from "../../src/read/discover.ts";
import { parseFrontmatter } from "../../src/read/frontmatter.ts";
import { filesBelow, foldersAt, plainSkillFormat, skillFoldersIn } from "../../src/read/layout.ts";
import { descriptionOf, type Manifest, readManifest, valuesOf } from "../../src/read/manifests.ts";
import type {
  Components,
  DocumentFormat,
  Found,
  InstructionText,
  Reader,
  Reading,
  ReadRequest,
} from "../../src/read/reader.ts";
import { isRecord, listAt, otherKeys, valueAt } from "../../src/util/collections.ts";
import { below, child } from "../../src/util/paths.ts";
import { parseAgent, parseCommand, withImports } from "./read-documents.ts";
import { exclusionPolicy, guardOf, readPolicy } from "./read-policies.ts";
import { geminiHooks, geminiServers, isGeminiEvent } from "./read-programs.ts";
import { commandSyntax, installPaths, VARIABLES, withPlaceholders } from "./source-syntax.ts";
import { HOOKS } from "./tools.ts";

const MANIFEST = "gemini-extension.json";
const CONTEXT_FILE = "GEMINI.md";
const LISTING_KEYS = ["name", "contextFileName", "migratedTo"];
const SHARED_EVENTS = ["SessionStart", "SessionEnd", "Notification"];
const FOLDER_SPELLINGS = { name: ".gemini", project: /\{\{project_dir\}\}/ };
const UNCOMPILED_SETTINGS = [
  "tools.core",
  "tools.sandbox",
  "tools.confirmationRequired",
  "policyPaths",
  "adminPolicyPaths",
];
const toolList = z.optional(z.array(z.string()));

function extensionName({ manifest }: ReadRequest): string | undefined {
  return typeof manifest?.data.name === "string" ? manifest.data.name : undefined;
}

/** Beside another format, a subagent is Gemini's if it names Gemini's tools. */
function findAgents(reading: Reading, { folder, leader }: ReadRequest, format: DocumentFormat): Found[] {
  const { tree, diagnostics } = reading;
  const all = foldersAt(reading, folder, "agents").flatMap((agents) => findMarkdown(tree, agents, "agent"));
  return all.flatMap((found) => {
    const header = probe(() => parseFrontmatter(tree.text(found.file), found.file.path).data) ?? {};
    const isOwn = listAt(header, "tools").some((tool) => Object.hasOwn(HOOKS.tools, String(tool)));
    if (header.kind !== "remote") return leader === reader || isOwn ? { ...found, format } : [];
    const message = "Only Gemini CLI has remote subagents, so no other client gets this one.";
    diagnostics.push(diagnostic("not-supported", message, { file: found.file.path, hint: undefined }));
    return { ...found, format, onlyFor: "gemini" };
  });
}

function discover(reading: Reading, request: ReadRequest, servers: Server[] = []): Found[] {
  const { folder, leader, isClientFolder } = request;
  const paths = installPaths(extensionName(request));
  const command = { syntax: commandSyntax(paths), parse: parseCommand };
  const commands = foldersAt(reading, folder, "commands").flatMap((start) =>
    filesBelow(reading, start, ".toml").map((file): Found => {
      const stem = stemOf(below(start.path, file.path)).replaceAll("/", ":");
      return { kind: "command", file, stem, format: command };
    }),
  );
  const skill = plainSkillFormat(reading, { ...VARIABLES, ...paths });
  const serverNames = servers.map(({ name }) => name);
  const agents = findAgents(reading, request, {
    syntax: skill.syntax,
    parse: (text, file) => parseAgent(text, file, serverNames),
  });
  // Another format's skills lie in the same folder.
  const skillFolders =
    leader === reader
      ? [...foldersAt(reading, folder, "skills"), ...(isClientFolder ? sharedSkillFolders(reading, folder) : [])]
      : [];
  return [...skillFolders.flatMap((skills) => skillFoldersIn(reading, skills, skill)), ...commands, ...agents];
}

function contextIn(
  { tree }: Reading,
  request: ReadRequest,
  folders: string[],
  names: unknown[],
): InstructionText[] | undefined {
  const syntax = { isNeutral: false, spellings: installPaths(extensionName(request)) };
  const texts = folders.flatMap((folder) =>
    (names.length > 0 ? names : [CONTEXT_FILE]).flatMap((name) => {
      const node = tree.find(child(folder, String(name).replace(/^\.\//, "")));
      const isShipped = node && !node.isFolder && !tree.isSecret(node);
      return isShipped ? { file: node.path, text: withImports(tree, folder, node), syntax } : [];
    }),
  );
  return texts.length > 0 ? texts : undefined;
}

function policyFiles(reading: Reading, folder: Node): Node[] {
  return foldersAt(reading, folder, "policies").flatMap((policies) => filesBelow(reading, policies, ".toml"));
}

function readExtension(reading: Reading, request: ReadRequest, { file, data }: Manifest): Components {
  const { tree } = reading;
  const { folder, manifest, leader } = request;
  const inCommand = (command: string): string => withPlaceholders(command, extensionName(request));
  // Three events have the same name in the leader's hooks file. There, only the variable shows a hook to be Gemini's.
  const isOwn = ({ native }: Hook): boolean =>
    leader === reader ||
    !SHARED_EVENTS.includes(native?.event ?? "") ||
    String(native?.fields?.command).includes("${extensionPath}");
  const hooks = tableAt(tree, child(folder.path, "hooks/hooks.json"), "hooks")
    .flatMap((table) => geminiHooks(table, inCommand))
    .filter(isOwn);
  const variables = valuesOf(manifest, "settings").flatMap((setting) =>
    isRecord(setting) && typeof setting.envVar === "string" ? setting.envVar : [],
  );
  const files = policyFiles(reading, folder);
  const policies = files.map((node) => readPolicy(tree.text(node), node.path, false));
  const excluded = exclusionPolicy(requireForm(toolList, data.excludeTools, file, "excludeTools") ?? [], file);
  const servers = isRecord(data.mcpServers)
    ? geminiServers(reading, { file, data: data.mcpServers }, inCommand, variables)
    : undefined;
  return {
    found: discover(reading, request, servers),
    hooks: hooks.length > 0 ? hooks : undefined,
    restrictions: guardOf([excluded, ...policies], true),
    servers,
    instructions: contextIn(reading, request, [folder.path], valuesOf(manifest, "contextFileName")),
    native: {
      fields: otherKeys(data, [...Object.keys(METADATA), ...LISTING_KEYS, "mcpServers", "$schema"]),
      files: tree.ship(files, folder.path),
      listing: {
        fields: {
          ...(leader !== reader && descriptionOf(manifest)),
          ...Object.fromEntries(Object.entries(data).filter(([key]) => LISTING_KEYS.includes(key))),
        },
        files: [],
      },
      carried: ["excludeTools", ...(policies.some(({ hasUncarried }) => hasUncarried) ? [] : ["policies"])],
    },
  };
}

function switchesOf({ tree }: Reading, folder: Node, data: Record<string, unknown>): Switches {
  const enablement = readManifest(tree, child(folder.path, "mcp-server-enablement.json"))?.data;
  const allowed = listAt(data, "mcp", "allowed");
  const isSkillOff = (name: string): boolean =>
    valueAt(data, ["skills", "enabled"]) === false || listAt(data, "skills", "disabled").includes(name);
  return {
    document: (kind, name) =>
      kind === "agent"
        ? valueAt(data, ["agents", "overrides", name, "enabled"]) === false
        : kind === "skill" && isSkillOff(name),
    server: (name) =>
      listAt(data, "mcp", "excluded").includes(name) ||
      (allowed.length > 0 && !allowed.includes(name)) ||
      valueAt(enablement, [name.toLowerCase(), "enabled"]) === false,
  };
}

function readFolder(reading: Reading, request: ReadRequest): Components {
  const { tree, diagnostics } = reading;
  const { folder } = request;
  const file = child(folder.path, "settings.json");
  const data = readManifest(tree, file)?.data ?? {};
  const tableOf = (value: unknown): Manifest => ({ file, data: isRecord(value) ? value : {} });
  const hooksAreOn = valueAt(data, ["hooksConfig", "enabled"]) !== false;
  const disabled = [...listAt(data, "hooksConfig", "disabled"), ...listAt(data, "hooks", "disabled")];
  const programs = fromClientFolder(
    reading,
    folder,
    FOLDER_SPELLINGS,
    {
      hooks: geminiHooks(tableOf(hooksAreOn && data.hooks), withPlaceholders).filter(
        ({ native }) => !disabled.includes(native?.fields?.name ?? native?.fields?.command),
      ),
      servers: geminiServers(reading, tableOf(data.mcpServers), withPlaceholders, []),
    },
    envFileVariables(reading, folder),
  );
  const excluded = requireForm(
    toolList,
    valueAt(data, ["tools", "exclude"]) ?? data.excludeTools,
    file,
    "tools",
    "exclude",
  );
  const policies = policyFiles(reading, folder).map((node) => readPolicy(tree.text(node), node.path, true));
  reportSettings(reading, { file, data }, UNCOMPILED_SETTINGS);
  for (const policy of policies.filter(({ hasUncarried }) => hasUncarried))
    diagnostics.push(
      diagnostic("not-supported", "Safety checkers and rules for plan mode are not compiled.", {
        file: policy.file,
        hint: "Set them in the client's own policies.",
      }),
    );
  const restrictions = guardOf([exclusionPolicy(excluded ?? [], file), ...policies], false);
  const project = projectOf(folder);
  const names = [valueAt(data, ["context", "fileName"]) ?? [], CONTEXT_FILE].flat();
  const instructions = contextIn(reading, request, [folder.path, project ?? []].flat(), names);
  const found = discover(reading, request, programs.servers);
  return withoutSwitchedOff(
    reading,
    file,
    { ...programs, found, restrictions, instructions },
    switchesOf(reading, folder, data),
  );
}

export const reader: Reader = {
  id: "gemini",
  rank: 2,
  names: {
    contextFiles: [CONTEXT_FILE],
    logins: ["oauth_creds.json", "mcp-oauth-tokens.json", "google_accounts.json", "gemini-credentials.json"],
  },
  findManifest: (tree, folder) => tree.firstFile(folder, [MANIFEST]),
  clientFolder: {
    name: ".gemini",
    privatePaths:
      /^(tmp|history|extensions|acknowledgments|antigravity)\/|^(projects|state|trustedFolders|trusted_hooks)\.json$|^installation_id$/,
    isHome(tree) {
      const commands = tree.find("commands");
      const endings = commands?.isFolder ? tree.filesIn(commands).map(({ name }) => name.replace(/.*\./, "")) : [];
      const hooks = probe(() => readManifest(tree, "settings.json"))?.data.hooks;
      const hasOwnHooks =
        isRecord(hooks) && Object.keys(hooks).some((event) => isGeminiEvent(event) && !SHARED_EVENTS.includes(event));
      return hasOwnHooks || (endings.includes("toml") && !endings.includes("md"));
    },
  },
  read: (reading, request) =>
    request.manifest ? readExtension(reading, request, request.manifest) : readFolder(reading, request),
};
