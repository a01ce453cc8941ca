// A `.gemini` folder, in a project or as a home.
import type { Node, SourceTree } from "../../src/files/tree.ts";
import { diagnostic, probe } from "../../src/model/diagnostic.ts";
import {
  envFileVariables,
  projectOf,
  reportSettings,
  type Switches,
  withoutSwitchedOff,
} from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { requireForm } from "../../src/read/components.ts";
import { type Manifest, readManifest } from "../../src/read/manifests.ts";
import type { Components, Reading, ReadRequest } from "../../src/read/reader.ts";
import { isRecord, listAt, valueAt } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { CONTEXT_FILE, contextIn, discover, policyFiles, SHARED_EVENTS, toolList } from "./read-components.ts";
import { guardOfIgnoreFile } from "./read-ignore-file.ts";
import { exclusionPolicy, guardOf, readPolicy } from "./read-policies.ts";
import { geminiHooks, geminiServers, isGeminiEvent } from "./read-programs.ts";
import { withPlaceholders } from "./source-syntax.ts";

const FOLDER_SPELLINGS = { name: ".gemini", project: /\{\{project_dir\}\}/ };
const UNCOMPILED_SETTINGS = [
  "tools.core",
  "tools.sandbox",
  "tools.confirmationRequired",
  "policyPaths",
  "adminPolicyPaths",
];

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

export function readFolder(reading: Reading, request: ReadRequest): Components {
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
    envFileVariables,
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
  const project = projectOf(folder);
  const respectsIgnoreFile = valueAt(data, ["context", "fileFiltering", "respectGeminiIgnore"]) !== false;
  const restrictions = [
    ...guardOf([exclusionPolicy(excluded ?? [], file), ...policies], false),
    ...(project !== undefined && respectsIgnoreFile ? guardOfIgnoreFile(reading, project) : []),
  ];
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

export function isHome(tree: SourceTree): boolean {
  const commands = tree.find("commands");
  const endings = commands?.isFolder ? tree.filesIn(commands).map(({ name }) => name.replace(/.*\./, "")) : [];
  const hooks = probe(() => readManifest(tree, "settings.json"))?.data.hooks;
  const hasOwnHooks =
    isRecord(hooks) && Object.keys(hooks).some((event) => isGeminiEvent(event) && !SHARED_EVENTS.includes(event));
  return hasOwnHooks || (endings.includes("toml") && !endings.includes("md"));
}
