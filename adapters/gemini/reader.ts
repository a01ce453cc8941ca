// Gemini CLI's formats as a source.
import type { Reader } from "../../src/read/reader.ts";
import { CONTEXT_FILE } from "./read-components.ts";
import { readExtension } from "./read-extension.ts";
import { isHome, readFolder } from "./read-folder.ts";

const MANIFEST = "gemini-extension.json";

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
    isHome,
  },
  read: (reading, request) =>
    request.manifest ? readExtension(reading, request, request.manifest) : readFolder(reading, request),
};
