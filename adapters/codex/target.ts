import { addHomeGitignore } from "../../src/emit/home.ts";
import type { Abilities } from "../../src/emit/restrictions.ts";
import type { LayoutTable, Target } from "../../src/emit/target.ts";
import bridgeScript from "./bridge.ts?bundle";
import { addAgentWithHooks, hookGroups } from "./hooks.ts";
import { addInstructions } from "./instructions.ts";
import { listing } from "./listing.ts";
import { addMarketplace, addPluginManifest } from "./manifests.ts";
import { naming } from "./naming.ts";
import { serverEntry } from "./servers.ts";
import { addSettings, reportTrust } from "./settings.ts";
import { addSkill } from "./skills.ts";
import { SUPPORT } from "./support.ts";
import { HOOKS } from "./tools.ts";

const ABILITIES: Abilities = { agents: true, hooks: HOOKS, agentHooks: true, userOnly: true };

const HOME: LayoutTable = {
  abilities: ABILITIES,
  hooks: { path: "hooks.json", isShared: true },
  servers: { path: "config.toml", key: "mcp_servers", isShared: true },
};

const PLUGIN: LayoutTable = {
  isNamespaced: true,
  sharesServerNames: true,
  folderOf: ({ name }) => `codex/${name}`,
  abilities: { ...ABILITIES, agents: false },
  hooks: { path: "hooks/hooks.json", isShared: false },
  servers: { path: ".mcp.json", key: "mcpServers", isShared: false },
  sendsInstructionsByHook: true,
};

export const target: Target = {
  id: "codex",
  support: SUPPORT,
  naming,
  layouts: { build: HOME, session: HOME, project: HOME, user: HOME, plugin: PLUGIN },
  listing,
  bridgeScript,
  takesNativeParts: true,
  printers: (draft) => ({
    skill: (skill, output) => addSkill(draft, skill, output),
    hooks: (hooks, output) => hookGroups(draft, hooks, output),
    agent: (agent, output) => addAgentWithHooks(draft, agent, output),
    server: (server, output) => serverEntry(draft, server, output),
    instructions: (texts, { pkg }) => addInstructions(draft, texts, pkg),
    package: (output) => addPluginManifest(draft, output),
    finish(outputs) {
      const { layout } = draft.request;
      const hasHooks = outputs.some(({ hooks }) => hooks.length > 0);
      if (layout === "plugin") addMarketplace(draft, outputs);
      if (hasHooks) reportTrust(draft);
      addSettings(draft, hasHooks);
      if (layout === "build")
        addHomeGitignore(draft, ["agents", "hooks.json", "prompts", "skillc", "skills"], ["skills/.system"]);
    },
  }),
  installCommands: ({ name, packages, location, branch }) => [
    ["codex", "plugin", "marketplace", "add", location, ...(branch ? ["--ref", branch] : [])],
    ...packages.map((plugin) => ["codex", "plugin", "add", `${plugin}@${name}`]),
  ],
  usage: (root) => ({ env: { CODEX_HOME: root }, command: ["codex"] }),
};
