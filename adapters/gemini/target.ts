import { addHomeGitignore } from "../../src/emit/home.ts";
import type { LayoutTable, Target } from "../../src/emit/target.ts";
import { addAgent } from "./agents.ts";
import bridgeScript from "./bridge.ts?bundle";
import { addInstructions } from "./context.ts";
import { addCompanionExtension, addPublishedExtension } from "./extension.ts";
import { pathsOf } from "./paths.ts";
import { hookGroups, serverEntry } from "./programs.ts";
import { skillPrinter } from "./skills.ts";
import { SUPPORT } from "./support.ts";
import { HOOKS } from "./tools.ts";

const EXTENSION: LayoutTable = { abilities: { agents: true, hooks: HOOKS, userOnly: true } };
const GEMINI_FOLDER: LayoutTable = {
  ...EXTENSION,
  hooks: { path: "settings.json", isShared: true },
  servers: { path: "settings.json", key: "mcpServers", isShared: true },
};
const HOME: LayoutTable = { ...GEMINI_FOLDER, folderOf: () => ".gemini" };

const OWN_PATHS = ["agents", "commands", "extensions/skillc-*", "settings.json", "skillc", "skills"];

export const target: Target = {
  id: "gemini",
  support: SUPPORT,
  layouts: { build: HOME, session: HOME, project: GEMINI_FOLDER, user: GEMINI_FOLDER, plugin: EXTENSION },
  listing: {
    entry: ({ name, description, path }) =>
      `<skill><name>${name}</name><description>${description}</description><location>${path}</location></skill>`,
  },
  bridgeScript,
  takesNativeParts: true,
  // A project can hold no extension, and Gemini loads no policy there.
  replacesHook: ({ native }, layout) => native?.fields?.isInExtension === true && layout !== "project",
  printers(draft, packages) {
    const { layout } = draft.request;
    const paths = pathsOf(draft.request);
    return {
      skill: skillPrinter(
        draft,
        packages.flatMap(({ skills }) => skills),
        paths,
      ),
      agent: (agent, { pkg }) => addAgent(draft, agent, pkg, paths),
      hooks: (hooks, { bridge }) => hookGroups(draft, hooks, paths, bridge),
      server: (server, { bridge }) => serverEntry(draft, server, paths, bridge),
      instructions: (texts, { pkg }) => addInstructions(draft, texts, pkg, paths),
      finish(outputs) {
        if (layout === "plugin") addPublishedExtension(draft, outputs, paths);
        else for (const output of outputs) addCompanionExtension(draft, output, paths);
        if (layout === "build")
          addHomeGitignore(
            draft,
            OWN_PATHS.map((path) => paths.prefix + path),
          );
      },
    };
  },
  installCommands: ({ location, branch }) => [
    ["gemini", "extensions", "install", location, ...(branch ? ["--ref", branch] : [])],
  ],
  usage: (root) => ({ env: { GEMINI_CLI_HOME: root }, command: ["gemini"] }),
};
