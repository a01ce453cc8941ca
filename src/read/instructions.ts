// The files of always-on text that skillc.yaml names.
import type { Node } from "../files/tree.ts";
import { fail } from "../model/diagnostic.ts";
import type { Config } from "../model/package.ts";
import { child } from "../util/paths.ts";
import { CONFIG_FILE } from "./config.ts";
import { follow } from "./manifests.ts";
import type { InstructionText, Reading } from "./reader.ts";

export function configuredInstructions({ tree, readers }: Reading, folder: Node, config: Config): InstructionText[] {
  return (config.instructions ?? []).map((path) => {
    const configFolder = tree.find(child(folder.path, CONFIG_FILE)) ? folder.path : "";
    const file = child(configFolder, CONFIG_FILE);
    const node = follow(tree, configFolder, path, file, []);
    if (!node || node.isFolder)
      fail("invalid-config", `instructions: "${path}" is not a file of the source.`, { file });
    if (tree.isSecret(node))
      fail("invalid-config", `instructions: "${path}" may hold a secret, and never ships.`, { file });
    return { file: node.path, text: tree.ownText(node), syntax: readers[0].syntax };
  });
}
