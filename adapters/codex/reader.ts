// Codex's formats as a source.
import type { Reader } from "../../src/read/reader.ts";
import { fieldsBeside } from "./read-documents.ts";
import { isHome, readHome } from "./read-home.ts";
import { readPlugin } from "./read-plugin.ts";

const MANIFEST = ".codex-plugin/plugin.json";

export const reader: Reader = {
  id: "codex",
  rank: 3,
  names: {},
  findManifest: (tree, folder) => tree.firstFile(folder, [MANIFEST]),
  marketplace: ".agents/plugins/marketplace.json",
  clientFolder: {
    name: ".codex",
    privatePaths:
      /^(sessions|archived_sessions|logs?|cache|\.?tmp|plugins|packages|shell_snapshots|memories|secrets|worktrees|vendor_imports|skills\/\.system)\/|^[^/]*\.(jsonl|sqlite[^/]*)$/,
    isHome,
  },
  read: (reading, request) =>
    request.manifest ? readPlugin(reading, request, request.manifest) : readHome(reading, request),
  fieldsBeside,
};
