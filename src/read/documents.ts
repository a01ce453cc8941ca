import type { Node, SourceTree } from "../files/tree.ts";
import { fail } from "../model/diagnostic.ts";
import type { Resource, Skill } from "../model/package.ts";
import { fieldOf } from "../model/schemas.ts";
import { isRecord } from "../util/collections.ts";
import { below, isWithin } from "../util/paths.ts";
import { lineAt } from "../util/text.ts";
import { type Frontmatter, parseFrontmatter } from "./frontmatter.ts";
import { dataOf, type JsonNode, parseJsonTree } from "./json.ts";

/** Where discovery found a skill, a command or a subagent. */
export interface Found {
  kind: Skill["kind"];
  file: Node;
  /** A skill's own folder. */
  folder?: Node;
  /** The name that its place gives it. The folders of a command are joined by colons. */
  stem: string;
  /** The provider that it is ready-made for. */
  readyMadeFor?: string;
}

/** One skill as it was written. */
export interface Document extends Frontmatter, Found {
  resources: Resource[];
}

/** At a package's top level, these are its other components, or its author's settings. */
const NOT_OF_A_SKILL = /^(skills|skillc\.(ya?ml|lock)|\.(claude|codex|gemini|agents|github|[a-z]+-plugin))$/;

/** A skill's whole folder ships. Eval cases are for the author, so they do only if the body names them. */
function resourcesOf(tree: SourceTree, { file, folder }: Found, home: Node, body: string): Resource[] {
  if (!folder) return [];
  const isShipped = (node: Node): boolean => {
    const path = below(folder.path, node.path);
    if (isWithin("evals", path)) return body.includes(node.isFolder ? `${path}/` : path) && !path.endsWith(".yaml");
    return node.path !== file.path && !(folder.path === home.path && NOT_OF_A_SKILL.test(path));
  };
  return tree.ship(tree.files(folder, isShipped), folder.path);
}

function jsonDocument(node: JsonNode, text: string, file: string): Frontmatter {
  const bodyLine = lineAt(text, node.offset);
  const data = dataOf(node);
  if (!isRecord(data))
    fail("invalid-json", "A JSON skill is an object with a promptTemplate.", { file, line: bodyLine });
  const lines: Record<string, number> = {};
  for (const [key, value] of (node.children ?? []).map((property) => property.children as [JsonNode, JsonNode])) {
    lines[key.value] = bodyLine + lineAt(text.slice(node.offset, key.offset), key.offset) - 1;
    if (value.type === "number" && fieldOf(key.value) === "version")
      data[key.value] = text.slice(value.offset, value.offset + value.length);
  }
  return { data, lines, repairs: [], body: "", bodyLine };
}

function parseFile(text: string, file: string): (Frontmatter & { stem?: string })[] {
  if (!/\.json$/i.test(file)) return [parseFrontmatter(text, file)];
  const root = parseJsonTree(text, file);
  // The skills of a list cannot all be named for the file.
  return root.type === "array"
    ? (root.children ?? []).map((node) => ({ ...jsonDocument(node, text, file), stem: "" }))
    : [jsonDocument(root, text, file)];
}

/** `home` is the folder of its package. */
export function readDocuments(tree: SourceTree, found: Found, home: Node): Document[] {
  const { file } = found;
  const parsed = tree.memory.recall(file.real, file.path, () => parseFile(tree.text(file), file.path));
  return parsed.map((one) => ({ ...found, ...one, resources: resourcesOf(tree, found, home, one.body) }));
}
