import type { ZodMiniType } from "zod/mini";
import type { Node, SourceTree } from "../files/tree.ts";
import { CATALOGUE, type Code } from "../model/catalogue.ts";
import { fail } from "../model/diagnostic.ts";
import { requireKnownFormat } from "../model/format-version.ts";
import { parseWith, record } from "../model/forms.ts";
import type { Config } from "../model/package.ts";
import { CONFIG, CONFIG_FORMAT } from "../model/schemas.ts";
import { child } from "../util/paths.ts";
import { didYouMean } from "../util/wording.ts";
import { parseYaml } from "./yaml.ts";

export const CONFIG_FILE = "skillc.yaml";

/** Reads a YAML file of ours against its schema. `keys` are the names to suggest for a mistyped one. */
export function parseYamlFile<T>(
  text: string,
  file: string,
  code: Code,
  format: number,
  schema: ZodMiniType<T>,
  keys: string[],
): T {
  const parsed = parseYaml(text);
  if ("problem" in parsed)
    fail(parsed.isLimit ? "limit-exceeded" : code, `The YAML does not parse. ${parsed.problem}.`, {
      file,
      line: parsed.line,
    });
  requireKnownFormat(parsed.value, format, "The file", file);
  const result = parseWith(schema, parsed.value ?? {});
  if ("value" in result) return result.value;
  const { problem, path, unknownKey } = result;
  const line = parsed.lines[path[0] ?? unknownKey ?? ""];
  return fail(code, problem + (unknownKey ? didYouMean(unknownKey, keys) : ""), { file, line });
}

export function findConfig(tree: SourceTree, folder: string): Node | undefined {
  return tree.find(child(folder, CONFIG_FILE)) ?? tree.find(child(folder, "skillc.yml"));
}

export function hasConfig(tree: SourceTree, folder: string): boolean {
  return findConfig(tree, folder) !== undefined;
}

/** The skillc.yaml of a folder, if it has one. */
export function readConfig(tree: SourceTree, folder: string): Config | undefined {
  const node = findConfig(tree, folder);
  if (!node) return undefined;
  const file = node.path;
  const config = parseYamlFile(
    tree.text(node),
    file,
    "invalid-config",
    CONFIG_FORMAT,
    record(CONFIG),
    Object.keys(CONFIG),
  );
  const unknown = Object.keys(config.severity ?? {}).find((code) => !Object.hasOwn(CATALOGUE, code));
  if (unknown)
    fail("invalid-config", `severity: there is no code "${unknown}".${didYouMean(unknown, Object.keys(CATALOGUE))}`, {
      file,
    });
  return config;
}
