// An Agent Plugin, to the specification at agent-plugins.org, and a project's `.agents` folder.
import * as z from "zod/mini";
import { diagnostic, fail, probe } from "../../src/model/diagnostic.ts";
import { requireForm } from "../../src/read/components.ts";
import { foldersAt, plainSkillFormat, skillFoldersIn } from "../../src/read/layout.ts";
import type { Manifest } from "../../src/read/manifests.ts";
import type { Components, Reader, Reading, ReadRequest } from "../../src/read/reader.ts";
import { isRecord, otherKeys } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { readServers, SCHEMAS } from "./read-servers.ts";

const optionalText = z.optional(z.string());
const manifestSchema = () =>
  z.object({
    $schema: z.string(),
    name: z
      .string()
      .check(
        z.regex(
          /^(?!.*(--|\.\.))[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?$/,
          "use up to 64 lower-case letters, digits, single hyphens and dots",
        ),
      ),
    version: optionalText,
    description: optionalText,
    author: z.optional(z.strictObject({ name: optionalText, email: optionalText, url: optionalText })),
    homepage: optionalText,
    repository: optionalText,
    license: optionalText,
    keywords: z.optional(z.array(z.string())),
  });

/** Refuses a manifest that the specification rejects, and reports the keys that it ignores. */
function checkManifest({ diagnostics }: Reading, { file, data }: Manifest): void {
  if (data.$schema !== `${SCHEMAS}/plugin.schema.json`)
    fail("newer-format", `The plugin follows ${String(data.$schema)}, and this release reads Agent Plugins 1.0.0.`, {
      file,
    });
  const schema = manifestSchema();
  requireForm(schema, data, file);
  const known = [...Object.keys(schema.shape), ...(isRecord(data.extensions) ? ["extensions"] : [])];
  for (const key of Object.keys(otherKeys(data, known)))
    diagnostics.push(
      diagnostic("entry-skipped", `An Agent Plugin has no "${key}" of this form, so it is ignored.`, {
        file,
        severity: "warning",
        hint: "Put a client's own data into an object under `extensions`.",
      }),
    );
}

function readPlugin(reading: Reading, { folder, leader }: ReadRequest, manifest: Manifest): Components {
  const { tree } = reading;
  checkManifest(reading, manifest);
  // `allowed-tools` is a part of the Agent Skills specification.
  const format = { ...plainSkillFormat(reading), ignoredFields: ["hooks" as const] };
  const extensions = isRecord(manifest.data.extensions) ? manifest.data.extensions : {};
  // A client's own files lie in a folder with a reverse domain for a name.
  const ownFolders = tree
    .list(folder)
    .filter(({ name, isFolder }) => isFolder && (name in extensions || /^[a-z]{2,6}(\.[a-z0-9-]+){2,}$/.test(name)));
  return {
    found:
      leader === reader
        ? foldersAt(reading, folder, "skills").flatMap((skills) => skillFoldersIn(reading, skills, format))
        : [],
    servers: readServers(reading, child(folder.path, "mcp.json")),
    native: {
      fields: extensions,
      files: tree.ship(
        ownFolders.flatMap((node) => tree.filesIn(node)),
        folder.path,
      ),
    },
  };
}

export const reader: Reader = {
  id: "agents",
  rank: 1,
  names: {},
  findManifest(tree, folder) {
    const node = tree.find(child(folder, "plugin.json"));
    // Searched as text, so that a manifest that does not parse is still reported as this format's.
    return node &&
      !node.isFolder &&
      /"\$schema"\s*:\s*"https:\/\/agent-plugins\.org\//.test(probe(() => tree.text(node)) ?? "")
      ? node.path
      : undefined;
  },
  clientFolder: { name: ".agents", isShared: true },
  read(reading, request) {
    if (request.manifest) return readPlugin(reading, request, request.manifest);
    const [plain] = reading.readers;
    return { ...plain.read(reading, { ...request, isClientFolder: false }), native: undefined };
  },
};
