import { join } from "node:path";
import type { LayoutTable, Target } from "../../src/emit/target.ts";
import type { PlanRequest } from "../../src/model/adapter.ts";
import bridgeScript from "./bridge.ts?bundle";
import { stateFile } from "./folders.ts";
import { addRule } from "./instructions.ts";
import { listing } from "./listing.ts";
import { addMarketplace, addPluginManifest } from "./manifests.ts";
import { pluginName } from "./names.ts";
import { naming } from "./naming.ts";
import { addPluginFiles } from "./package-files.ts";
import { pathsOf, projectFilesFolder } from "./paths.ts";
import { addPermissionRules } from "./permissions.ts";
import { packageHooks, serverEntry } from "./programs.ts";
import { addAgent, addSkill } from "./skills.ts";
import { SUPPORT } from "./support.ts";

function pluginsIn(parent: (request: PlanRequest) => string | undefined): LayoutTable {
  return {
    isNamespaced: true,
    folderOf: ({ name }, request) => (parent(request) ? `${parent(request)}/${pluginName(name)}` : ""),
    hooks: { path: "hooks/hooks.json", isShared: false },
    servers: { path: ".mcp.json", key: "mcpServers", isShared: false },
    sendsInstructionsByHook: true,
    holdsPackageFiles: true,
    hasDataFolder: true,
    keepsWrittenNames: true,
  };
}

function loose(serversFile: (request: PlanRequest) => string): LayoutTable {
  return {
    keepsWrittenNames: true,
    hooks: { path: "settings.json", isShared: true },
    servers: { path: serversFile, key: "mcpServers", isShared: true },
  };
}

const PROJECT_SERVERS = "../.mcp.json";

export const target: Target = {
  id: "claude",
  support: SUPPORT,
  naming,
  layouts: {
    build: pluginsIn(({ isCollection }) => (isCollection ? "plugins" : undefined)),
    session: pluginsIn(() => "plugins"),
    plugin: pluginsIn(() => "claude"),
    project: { ...loose(() => PROJECT_SERVERS), textFilesFolderOf: projectFilesFolder },
    user: loose(({ user }) => (user ? stateFile(user) : PROJECT_SERVERS)),
  },
  listing,
  bridgeScript,
  takesNativeParts: true,
  printers: (draft) => ({
    skill: (skill, output) => addSkill(draft, skill, pathsOf(draft, output)),
    agent: (agent, output) => addAgent(draft, agent, pathsOf(draft, output)),
    hooks(hooks, output) {
      addPermissionRules(draft, hooks);
      return packageHooks(draft, hooks, pathsOf(draft, output));
    },
    server: (server, output) => serverEntry(draft, server, pathsOf(draft, output)),
    instructions: (texts, output) => addRule(draft, texts, pathsOf(draft, output)),
    package(output) {
      const paths = pathsOf(draft, output);
      if (paths.plugin) addPluginManifest(draft, paths);
      addPluginFiles(draft, paths, output.firstFile);
    },
    finish(outputs) {
      const { layout, isCollection } = draft.request;
      if (layout === "plugin" || (layout === "build" && isCollection)) addMarketplace(draft, outputs);
    },
  }),
  installCommands: ({ name, packages, location, branch }) => [
    ["claude", "plugin", "marketplace", "add", branch ? `${location}#${branch}` : location],
    ...packages.map((plugin) => ["claude", "plugin", "install", `${plugin}@${name}`]),
  ],
  usage: (root, isCollection) => ({
    env: {},
    command: ["claude", "--plugin-dir", isCollection ? join(root, "plugins") : root],
  }),
};
