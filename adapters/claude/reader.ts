import { probe } from "../../src/model/diagnostic.ts";
import { reportSettings } from "../../src/read/client-folder.ts";
import { hooksIn, serversIn, tablesOf } from "../../src/read/components.ts";
import { readManifest } from "../../src/read/manifests.ts";
import type { Components, DefaultReader, Reading, ReadRequest } from "../../src/read/reader.ts";
import { child } from "../../src/util/paths.ts";
import { discover } from "./discover.ts";
import { MANIFEST, MARKETPLACE } from "./plugin-paths.ts";
import { withProjectParts } from "./read-project.ts";
import { syntax, withPlaceholders } from "./source-syntax.ts";

const MANIFESTS = [MANIFEST, "plugin.json"];
/** The components of a plugin that only Claude Code has. */
const OWN_FIELDS = ["lspServers", "userConfig", "channels", "outputStyles", "dependencies"];
const OWN_PATHS = ["bin", ".lsp.json", "output-styles", "monitors", "settings.json"];

function read(reading: Reading, request: ReadRequest): Components {
  const { tree } = reading;
  const { folder, manifest, entry, isClientFolder } = request;
  const manifests = [manifest ?? [], entry ?? []].flat();
  const found = discover(reading, request);
  // In a plain folder, a file of this name may be anybody's.
  const stray =
    manifest || isClientFolder ? undefined : probe(() => readManifest(tree, child(folder.path, "settings.json")));
  if (stray) reportSettings(reading, stray, ["hooks", "permissions"]);
  const hooks = tablesOf(reading, folder.path, "hooks/hooks.json", "hooks", manifests);
  const servers = tablesOf(reading, folder.path, ".mcp.json", "mcpServers", manifests);
  const ownNodes = manifest ? OWN_PATHS.flatMap((path) => tree.find(child(folder.path, path)) ?? []) : [];
  const components = {
    found,
    hooks: hooks.flatMap((table) => hooksIn(table, withPlaceholders)),
    servers: servers.flatMap((table) => serversIn(table, withPlaceholders)),
    native: {
      fields: Object.fromEntries(
        manifests.flatMap(({ data }) => Object.entries(data)).filter(([key]) => OWN_FIELDS.includes(key)),
      ),
      files: tree.ship(
        ownNodes.flatMap((node) => tree.filesIn(node)),
        folder.path,
      ),
    },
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
  packageSigns: ["skills", "commands", "agents", "hooks/hooks.json", ".mcp.json"],
  syntax,
  withPlaceholders,
  read,
};
