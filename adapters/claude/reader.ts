// Claude Code's plugin layout, and its `.claude` folder. A folder with no manifest at all is read in this layout too.
import type { Node } from "../../src/files/tree.ts";
import { probe } from "../../src/model/diagnostic.ts";
import { reportSettings } from "../../src/read/client-folder.ts";
import { hooksIn, serversIn, tablesOf } from "../../src/read/components.ts";
import { findMarkdown, findSkills, kindOfFolder } from "../../src/read/discover.ts";
import { foldersAt, listedIn, skillsFrom } from "../../src/read/layout.ts";
import { type Manifest, readManifest, valuesOf } from "../../src/read/manifests.ts";
import type { Components, DefaultReader, Found, Reading, ReadRequest } from "../../src/read/reader.ts";
import { child } from "../../src/util/paths.ts";
import { withProjectParts } from "./read-project.ts";
import { syntax, withPlaceholders } from "./source-syntax.ts";

const MANIFESTS = [".claude-plugin/plugin.json", "plugin.json"];
/** The components of a plugin that only Claude Code has. */
const OWN_FIELDS = ["lspServers", "userConfig", "channels", "outputStyles", "dependencies"];
const OWN_PATHS = ["bin", ".lsp.json", "output-styles", "monitors", "settings.json"];

function discover(reading: Reading, { folder: home, manifest, entry }: ReadRequest): Found[] {
  const { tree } = reading;
  const ownKind = manifest ? undefined : kindOfFolder(home);
  if (ownKind && findSkills({ ...reading, home, skipped: new Set() }, home).every(({ folder }) => !folder))
    return findMarkdown(tree, home, ownKind);

  const listed = (key: string, ...manifests: (Manifest | undefined)[]): Node[] =>
    manifests.flatMap((listing) => listedIn(reading, home, listing, key));
  const isPicked = valuesOf(entry, "skills").length > 0;
  const [usual = home] = manifest ? foldersAt(reading, home, "skills") : [];
  const { skills, readyMade } = skillsFrom(
    reading,
    home,
    isPicked ? listed("skills", entry) : [usual, ...listed("skills", manifest)],
  );
  if (!manifest && skills.length === 1 && skills[0]?.folder === home) return skills;

  const markdown = (key: string, kind: "command" | "agent"): Found[] =>
    [...(isPicked && !manifest ? [] : foldersAt(reading, home, key)), ...listed(key, manifest, entry)].flatMap(
      (start) => findMarkdown(tree, start, kind),
    );
  return [...skills, ...markdown("commands", "command"), ...markdown("agents", "agent"), ...readyMade];
}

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
  marketplace: ".claude-plugin/marketplace.json",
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
