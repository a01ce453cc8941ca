// What a `.claude` folder has beyond a plugin's layout.

import * as z from "zod/mini";
import { mayBeSecret } from "../../src/files/secret-values.ts";
import type { Node } from "../../src/files/tree.ts";
import { diagnostic } from "../../src/model/diagnostic.ts";
import type { InheritedVariable, PermissionRule } from "../../src/model/programs.ts";
import { projectOf, reportContext, reportSettings, withoutSwitchedOff } from "../../src/read/client-folder.ts";
import { fromClientFolder } from "../../src/read/client-paths.ts";
import { eachServer, hooksIn, requireForm, serversIn, tableAt } from "../../src/read/components.ts";
import { installedIn } from "../../src/read/installed.ts";
import { type Manifest, readManifest } from "../../src/read/manifests.ts";
import { guardOfRules } from "../../src/read/permission-rules.ts";
import type { Components, Reading } from "../../src/read/reader.ts";
import { isRecord, listAt, valueAt } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { withPlaceholders } from "./source-syntax.ts";

const FOLDER_SPELLINGS = {
  name: ".claude",
  project: /\$\{CLAUDE_PROJECT_DIR(?::-[^{}]*)?\}|\$CLAUDE_PROJECT_DIR\b/,
};

const UNCOMPILED_SETTINGS = ["sandbox", "permissions.defaultMode", "permissions.disableBypassPermissionsMode"];
/** Variables that configure Claude Code, or its way to the model. */
const CLIENT_SETTING =
  /^(ANTHROPIC|CLAUDE_CODE|OTEL|VERTEX|DISABLE|MCP|BASH_(DEFAULT|MAX)|MAX_(THINKING|MCP))_|_PROXY$|^API_TIMEOUT_MS$/i;
const ruleList = z.optional(z.array(z.string()));

/** Claude Code gives the `env` of its settings to all that it starts, and expands nothing in it. */
function variablesOf({ diagnostics }: Reading, { file, data }: Manifest): InheritedVariable[] {
  const variables = Object.entries(isRecord(data.env) ? data.env : {}).map(([name, given]) => ({
    name,
    value: mayBeSecret(name, String(given)) ? undefined : String(given),
    isClientSetting: CLIENT_SETTING.test(name),
  }));
  const names = variables.flatMap(({ name, isClientSetting }) => (isClientSetting ? [] : name));
  if (names.length > 0)
    diagnostics.push(
      diagnostic(
        "not-supported",
        `\`env\` reaches only hooks and servers. The model's commands do not get ${names.join(", ")}.`,
        { file, hint: "If they need one, set it before you start the client." },
      ),
    );
  return variables;
}

/** An `allow` is never carried. `Task` is the first name of `Agent`. */
function rulesOf({ tree }: Reading, folder: Node, { file, data }: Manifest): PermissionRule[] {
  const { entries } = installedIn(tree, folder);
  // A rule that an install has added belongs to that package.
  const ownRules = (decision: string): string[] => {
    const rules = requireForm(ruleList, valueAt(data, ["permissions", decision]), file, "permissions", decision) ?? [];
    const installed = entries.flatMap((entry) =>
      "at" in entry && entry.at.join(".") === `permissions.${decision}` ? entry.value : [],
    );
    return rules.filter((rule) => !installed.includes(rule));
  };
  return (["deny", "ask"] as const).flatMap((decision) =>
    ownRules(decision).map((rule) => ({
      rule: rule
        .trim()
        .replace(/^Task\b/, "Agent")
        .replace(/\\([()])/g, "$1"),
      decision,
    })),
  );
}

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
  reportSettings(reading, { file, data }, UNCOMPILED_SETTINGS);
  if (listAt(data, "permissions", "allow").length > 0)
    reading.diagnostics.push(
      diagnostic("entry-skipped", "`permissions.allow` is never granted, so each client asks as usual.", {
        file,
        hint: undefined,
      }),
    );
  reportContext(reading, folder, ["CLAUDE.md", "rules", "output-styles"], ["CLAUDE.md"]);
  const all = {
    ...components,
    restrictions: guardOfRules(rulesOf(reading, folder, { file, data }), file),
    hooks: [...(components.hooks ?? []), ...hooks],
    servers: [...(components.servers ?? []), ...servers],
    native: { fields: {}, files: [], ...components.native, inherited: variablesOf(reading, { file, data }) },
  };
  return withoutSwitchedOff(reading, file, all, {
    // A skill that the settings keep from the model must not reach it in another client.
    document: (kind, name) =>
      kind !== "agent" && /^(off|user-invocable-only)$/.test(String(valueAt(data, ["skillOverrides", name]))),
    server: (name) => listAt(data, "disabledMcpjsonServers").includes(name),
  });
}
