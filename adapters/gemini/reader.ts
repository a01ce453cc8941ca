// A Gemini CLI extension, or a `.gemini` folder.
import * as z from "zod/mini";
import type { Node } from "../../src/files/tree.ts";
import { diagnostic, probe } from "../../src/model/diagnostic.ts";
import type { Hook } from "../../src/model/package.ts";
import { METADATA } from "../../src/model/schemas.ts";
import { fromClientFolder, projectOf, sharedSkillFolders } from "../../src/read/client-folder.ts";
import { otherKeys, requireForm, tableAt } from "../../src/read/components.ts";
import { findMarkdown, stemOf } from "../../src/read/discover.ts";
import { filesBelow, folderSpellings, foldersAt, skillFoldersIn } from "../../src/read/layout.ts";
import { descriptionOf, type Manifest, readManifest, valuesOf } from "../../src/read/manifests.ts";
import type { Components, Found, InstructionText, Reader, Reading, ReadRequest } from "../../src/read/reader.ts";
import { isRecord, valueAt } from "../../src/util/collections.ts";
import { below, child } from "../../src/util/paths.ts";
import { parseAgent, parseCommand, withImports } from "./read-documents.ts";
import { exclusionPolicy, guardOf, readPolicy } from "./read-policies.ts";
import { geminiHooks, geminiServers, isGeminiEvent } from "./read-programs.ts";
import { commandSyntax, installPaths, VARIABLES, withPlaceholders } from "./source-syntax.ts";

const MANIFEST = "gemini-extension.json";
const CONTEXT_FILE = "GEMINI.md";
const LISTING_KEYS = ["name", "contextFileName", "migratedTo"];
const SHARED_EVENTS = ["SessionStart", "SessionEnd", "Notification"];
const FOLDER_SPELLINGS = { name: ".gemini", project: /\{\{project_dir\}\}/ };
const toolList = z.optional(z.array(z.string()));

function extensionName({ manifest }: ReadRequest): string | undefined {
  return typeof manifest?.data.name === "string" ? manifest.data.name : undefined;
}

function findAgents(reading: Reading, { folder }: ReadRequest, format: Found["format"]): Found[] {
  const { tree, diagnostics } = reading;
  const all = foldersAt(reading, folder, "agents").flatMap((agents) => findMarkdown(tree, agents, "agent"));
  return all.map((found) => {
    if (!/^kind:\s*["']?remote/m.test(probe(() => tree.text(found.file)) ?? "")) return { ...found, format };
    diagnostics.push(
      diagnostic("not-supported", "Only Gemini CLI has remote subagents, so no other client gets this one.", {
        file: found.file.path,
        hint: undefined,
      }),
    );
    return { ...found, format, onlyFor: "gemini" };
  });
}

function discover(reading: Reading, request: ReadRequest): Found[] {
  const { folder, leader, isClientFolder } = request;
  const paths = installPaths(extensionName(request));
  const command = { syntax: commandSyntax(paths), parse: parseCommand };
  const commands = foldersAt(reading, folder, "commands").flatMap((start) =>
    filesBelow(reading, start, ".toml").map(
      (file): Found => ({
        kind: "command",
        file,
        stem: stemOf(below(start.path, file.path)).replaceAll("/", ":"),
        format: command,
      }),
    ),
  );
  // Another format's skills and subagents lie in the same folders.
  if (leader !== reader) return commands;
  const syntax = { isNeutral: true, spellings: { ...folderSpellings(reading), ...VARIABLES, ...paths } };
  const skillFolders = [
    ...foldersAt(reading, folder, "skills"),
    ...(isClientFolder ? sharedSkillFolders(reading, folder) : []),
  ];
  return [
    ...skillFolders.flatMap((skills) => skillFoldersIn(reading, skills, { syntax })),
    ...commands,
    ...findAgents(reading, request, { syntax, parse: parseAgent }),
  ];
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

function readExtension(reading: Reading, request: ReadRequest, { file, data }: Manifest): Omit<Components, "found"> {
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
  return {
    hooks: hooks.length > 0 ? hooks : undefined,
    restrictions: guardOf([excluded, ...policies], true),
    servers: isRecord(data.mcpServers)
      ? geminiServers(reading, { file, data: data.mcpServers }, inCommand, variables)
      : undefined,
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
      carried: ["excludeTools", ...(policies.some(({ hasPlanRules }) => hasPlanRules) ? [] : ["policies"])],
    },
  };
}

function readFolder(reading: Reading, request: ReadRequest): Omit<Components, "found"> {
  const { tree, diagnostics } = reading;
  const { folder } = request;
  const file = child(folder.path, "settings.json");
  const data = readManifest(tree, file)?.data ?? {};
  const tableOf = (value: unknown): Manifest => ({ file, data: isRecord(value) ? value : {} });
  const hooksAreOn = valueAt(data, ["hooksConfig", "enabled"]) !== false;
  const programs = fromClientFolder(reading, folder, FOLDER_SPELLINGS, {
    hooks: geminiHooks(tableOf(hooksAreOn && data.hooks), withPlaceholders),
    servers: geminiServers(reading, tableOf(data.mcpServers), withPlaceholders, []),
  });
  const excluded = requireForm(
    toolList,
    valueAt(data, ["tools", "exclude"]) ?? data.excludeTools,
    file,
    "tools",
    "exclude",
  );
  const policies = policyFiles(reading, folder).map((node) => readPolicy(tree.text(node), node.path, true));
  const lost = [
    ...(valueAt(data, ["tools", "core"])
      ? [[file, "The list `tools.core` is not compiled, so the model gets the other tools too."]]
      : []),
    ...policies.flatMap((policy) =>
      policy.hasPlanRules ? [[policy.file, "The rules for plan mode are not compiled."]] : [],
    ),
  ];
  for (const [path, message = ""] of lost)
    diagnostics.push(
      diagnostic("not-supported", message, { file: path, hint: "Set it in the client's own settings." }),
    );
  const restrictions = guardOf([exclusionPolicy(excluded ?? [], file), ...policies], false);
  const project = projectOf(folder);
  const names = [valueAt(data, ["context", "fileName"]) ?? [], CONTEXT_FILE].flat();
  return {
    ...programs,
    restrictions,
    instructions: contextIn(reading, request, [folder.path, project ?? []].flat(), names),
  };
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
  read: (reading, request) => ({
    found: discover(reading, request),
    ...(request.manifest ? readExtension(reading, request, request.manifest) : readFolder(reading, request)),
  }),
};
