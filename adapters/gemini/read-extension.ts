// A Gemini CLI extension.
import type { Hook } from "../../src/model/programs.ts";
import { METADATA } from "../../src/model/schemas.ts";
import { requireForm, tableAt } from "../../src/read/components.ts";
import { descriptionOf, type Manifest, valuesOf } from "../../src/read/manifests.ts";
import type { Components, Reading, ReadRequest } from "../../src/read/reader.ts";
import { isRecord, otherKeys } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import {
  contextIn,
  discover,
  extensionName,
  isLeader,
  policyFiles,
  SHARED_EVENTS,
  toolList,
} from "./read-components.ts";
import { exclusionPolicy, guardOf, readPolicy } from "./read-policies.ts";
import { geminiHooks, geminiServers } from "./read-programs.ts";
import { withPlaceholders } from "./source-syntax.ts";

const LISTING_KEYS = ["name", "contextFileName", "migratedTo"];

export function readExtension(reading: Reading, request: ReadRequest, { file, data }: Manifest): Components {
  const { tree } = reading;
  const { folder, manifest, leader } = request;
  const inCommand = (command: string): string => withPlaceholders(command, extensionName(request));
  // Three events have the same name in the leader's hooks file. There, only the variable shows a hook to be Gemini's.
  const isOwn = ({ native }: Hook): boolean =>
    isLeader(leader) ||
    !SHARED_EVENTS.includes(native?.event ?? "") ||
    String(native?.fields?.command).includes("${extensionPath}");
  const hooks = tableAt(tree, child(folder.path, "hooks/hooks.json"), "hooks")
    .flatMap((table) => geminiHooks(table, inCommand))
    .filter(isOwn);
  const variables = valuesOf(manifest, "settings").flatMap((setting) =>
    isRecord(setting) && typeof setting.envVar === "string" ? setting.envVar : [],
  );
  const files = policyFiles(reading, folder);
  const policies = files.map((node) => readPolicy(tree.text(node), node.path, false));
  const excluded = exclusionPolicy(requireForm(toolList, data.excludeTools, file, "excludeTools") ?? [], file);
  const servers = isRecord(data.mcpServers)
    ? geminiServers(reading, { file, data: data.mcpServers }, inCommand, variables)
    : undefined;
  return {
    found: discover(reading, request, servers),
    hooks: hooks.length > 0 ? hooks : undefined,
    restrictions: guardOf([excluded, ...policies], true),
    servers,
    instructions: contextIn(reading, request, [folder.path], valuesOf(manifest, "contextFileName")),
    native: {
      fields: otherKeys(data, [...Object.keys(METADATA), ...LISTING_KEYS, "mcpServers", "$schema"]),
      files: tree.ship(files, folder.path),
      listing: {
        fields: {
          ...(!isLeader(leader) && descriptionOf(manifest)),
          ...Object.fromEntries(Object.entries(data).filter(([key]) => LISTING_KEYS.includes(key))),
        },
        files: [],
      },
      carried: ["excludeTools", ...(policies.some(({ hasUncarried }) => hasUncarried) ? [] : ["policies"])],
    },
  };
}
