import { probe } from "../../src/model/diagnostic.ts";
import { reportSettings } from "../../src/read/client-folder.ts";
import { readManifest } from "../../src/read/manifests.ts";
import type { Components, DefaultReader, Reading, ReadRequest } from "../../src/read/reader.ts";
import { child } from "../../src/util/paths.ts";
import { discover } from "./discover.ts";
import { HOOKS_FILE, isPlugin, MANIFEST, MARKETPLACE } from "./plugin-paths.ts";
import { readNative } from "./read-native.ts";
import { readHooks, readServers } from "./read-programs.ts";
import { withProjectParts } from "./read-project.ts";
import { syntax, withPlaceholders } from "./source-syntax.ts";

const MANIFESTS = [MANIFEST, "plugin.json"];

function read(reading: Reading, request: ReadRequest): Components {
  const { folder, manifest, isClientFolder } = request;
  const found = discover(reading, request);
  // In a plain folder, a file of this name may be anybody's.
  const isPlain = !manifest && !isPlugin(request) && !isClientFolder;
  const stray = isPlain ? probe(() => readManifest(reading.tree, child(folder.path, "settings.json"))) : undefined;
  if (stray) reportSettings(reading, stray, ["hooks", "permissions"]);
  const [hooks, hookTables] = readHooks(reading, request);
  const components = {
    found,
    hooks,
    servers: readServers(reading, request),
    native: readNative(reading, request, found, hookTables),
  };
  return isClientFolder ? withProjectParts(reading, folder, components) : components;
}

export const reader: DefaultReader = {
  id: "claude",
  rank: 0,
  names: {
    settings: [".claude.json"],
    contextFiles: ["CLAUDE.md"],
    logins: ["settings.local.json", ".claude.json"],
  },
  findManifest: (tree, folder) => tree.firstFile(folder, MANIFESTS),
  marketplace: MARKETPLACE,
  clientFolder: {
    name: ".claude",
    privatePaths:
      /^(projects|plugins|todos|tasks|plans|sessions|session-env|shell-snapshots|file-history|paste-cache|backups|debug|statsig|ide|cache|worktrees)\/|^history\.jsonl$/,
  },
  packageSigns: ["skills", "commands", "agents", HOOKS_FILE, ".mcp.json"],
  syntax,
  withPlaceholders,
  read,
};
