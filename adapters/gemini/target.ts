import { addHomeGitignore } from "../../src/emit/home.ts";
import type { LayoutTable, Target } from "../../src/emit/target.ts";
import { addAgent } from "./agents.ts";
import bridgeScript from "./bridge.ts?bundle";
import { addInstructions } from "./context.ts";
import { addCompanionExtension, addPublishedExtension } from "./extension.ts";
import { naming } from "./naming.ts";
import { openPackageFiles, pathsOf } from "./paths.ts";
import { hookGroups, serverEntry } from "./programs.ts";
import { skillPrinter } from "./skills.ts";
import { SUPPORT } from "./support.ts";
import { HOOKS } from "./tools.ts";

const COMMON: LayoutTable = { abilities: { agents: true, hooks: HOOKS, userOnly: true }, hasNoUserOnlyFolders: true };
/** An extension cannot open a folder to the model. */
const EXTENSION: LayoutTable = { ...COMMON, prefersOwnCopies: true };
const GEMINI_FOLDER: LayoutTable = {
  ...COMMON,
  hooks: { path: "settings.json", isShared: true },
  servers: { path: "settings.json", key: "mcpServers", isShared: true },
};
const HOME: LayoutTable = { ...GEMINI_FOLDER, folderOf: () => ".gemini" };

const OWN_PATHS = ["agents", "commands", "extensions/skillc-*", "settings.json", "skillc", "skills"];

export const target: Target = {
  id: "gemini",
  support: SUPPORT,
  naming,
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
    const skills = skillPrinter(
      draft,
      packages.flatMap((pkg) => pkg.skills),
      paths,
    );
    return {
      skill: skills.print,
      agent: (agent, { pkg }) => addAgent(draft, agent, pkg, paths, skills),
      hooks: (hooks, { bridge }) => hookGroups(draft, hooks, paths, bridge),
      server: (server, { bridge }) => serverEntry(draft, server, paths, bridge),
      instructions: (texts, { pkg }) => addInstructions(draft, texts, pkg, paths),
      package: (output) => openPackageFiles(draft, output, paths),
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
