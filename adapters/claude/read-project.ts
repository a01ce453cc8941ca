// What a `.claude` folder has beyond a plugin's layout.
import type { Node } from "../../src/files/tree.ts";
import { projectOf, reportContext, reportSettings, withoutSwitchedOff } from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { eachServer, hooksIn, serversIn, tableAt } from "../../src/read/components.ts";
import { readManifest } from "../../src/read/manifests.ts";
import type { Components, Reading } from "../../src/read/reader.ts";
import { isRecord, listAt, valueAt } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { withPlaceholders } from "./source-syntax.ts";

const FOLDER_SPELLINGS = {
  name: ".claude",
  project: /\$\{CLAUDE_PROJECT_DIR(?::-[^{}]*)?\}|\$CLAUDE_PROJECT_DIR\b/,
};

/** A project keeps its hooks in its settings, and its servers beside the `.claude` folder. */
export function withProjectParts(reading: Reading, folder: Node, components: Components): Components {
  const file = child(folder.path, "settings.json");
  const data = readManifest(reading.tree, file)?.data ?? {};
  const project = projectOf(folder);
  const tables = project === undefined ? [] : tableAt(reading.tree, child(project, ".mcp.json"), "mcpServers");
  const { hooks, servers } = fromClientFolder(reading, folder, FOLDER_SPELLINGS, {
    hooks: isRecord(data.hooks) && !data.disableAllHooks ? hooksIn({ file, data: data.hooks }, withPlaceholders) : [],
    servers: tables.flatMap((table) =>
      eachServer(
        reading,
        table,
        (name, server) => serversIn({ ...table, data: { [name]: server } }, withPlaceholders)[0],
      ),
    ),
  });
  // A hook or a server may depend on the variables of `env`.
  reportSettings(reading, { file, data }, [
    "permissions",
    "sandbox",
    ...(hooks.length + servers.length > 0 ? ["env"] : []),
  ]);
  reportContext(reading, folder, ["CLAUDE.md", "rules", "output-styles"], ["CLAUDE.md"]);
  const all = {
    ...components,
    hooks: [...(components.hooks ?? []), ...hooks],
    servers: [...(components.servers ?? []), ...servers],
  };
  return withoutSwitchedOff(reading, file, all, {
    // A skill that the settings keep from the model must not reach it in another client.
    document: (kind, name) =>
      kind !== "agent" && /^(off|user-invocable-only)$/.test(String(valueAt(data, ["skillOverrides", name]))),
    server: (name) => listAt(data, "disabledMcpjsonServers").includes(name),
  });
}
