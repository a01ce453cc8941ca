import type { Node, SourceTree } from "../files/tree.ts";
import { diagnostic, fail } from "../model/diagnostic.ts";
import type { Resource } from "../model/resource.ts";
import { fieldOf } from "../model/schemas.ts";
import { isRecord, otherKeys } from "../util/collections.ts";
import { below, isWithin } from "../util/paths.ts";
import { cleanText, lineAt } from "../util/text.ts";
import { type Frontmatter, parseFrontmatter } from "./frontmatter.ts";
import { dataOf, type JsonNode, parseJsonTree } from "./json.ts";
import type { Found, ParsedFile, Reading } from "./reader.ts";

/** One skill as it was written. */
export interface Document extends Omit<ParsedFile, "stem">, Found {
  resources: Resource[];
}

/** At a package's top level, these are its other components, or its author's settings. */
const NOT_OF_A_SKILL = /^(skills|skillc\.(ya?ml|lock)|\.(github|[a-z]+-plugin))$/;

/** A skill's whole folder ships. Eval cases are for the author, so they do only if the body names them. */
function resourcesOf(tree: SourceTree, { file, folder }: Found, home: Node, body: string): Resource[] {
  if (!folder) return [];
  const isShipped = (node: Node): boolean => {
    const path = below(folder.path, node.path);
    if (isWithin("evals", path)) return body.includes(node.isFolder ? `${path}/` : path) && !path.endsWith(".yaml");
    return (
      node.path !== file.path &&
      !(folder.path === home.path && (NOT_OF_A_SKILL.test(path) || tree.clientNames.settings.includes(path)))
    );
  };
  return tree.ship(tree.filesIn(folder, isShipped), folder.path);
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

function parseFile(text: string, file: string): ParsedFile[] {
  if (!/\.json$/i.test(file)) return [parseFrontmatter(text, file)];
  const root = parseJsonTree(text, file);
  // The skills of a list cannot all be named for the file.
  return root.type === "array"
    ? (root.children ?? []).map((node) => ({ ...jsonDocument(node, text, file), stem: "" }))
    : [jsonDocument(root, text, file)];
}

/** The fields that other clients keep beside a SKILL.md. The header outranks them. */
function withFieldsBeside(reading: Reading, folder: Node, parsed: ParsedFile): ParsedFile {
  const beside = reading.readers.flatMap((reader) => Object.entries(reader.fieldsBeside?.(reading, folder) ?? {}));
  const added = beside.filter(([name]) => !Object.keys(parsed.data).some((key) => fieldOf(key) === name));
  return added.length > 0 ? { ...parsed, data: { ...parsed.data, ...Object.fromEntries(added) } } : parsed;
}

function withDeclared(parsed: ParsedFile, fields: Record<string, unknown>): ParsedFile {
  const names = Object.keys(fields).flatMap((key) => fieldOf(key) ?? []);
  const outranked = Object.keys(parsed.data).filter((key) => names.some((name) => name === fieldOf(key)));
  return { ...parsed, data: { ...otherKeys(parsed.data, outranked), ...fields } };
}

function withoutIgnored({ diagnostics }: Reading, { file, format }: Found, parsed: ParsedFile): ParsedFile {
  const keys = Object.keys(format?.ignoredFields ? parsed.data : {}).filter((key) =>
    format?.ignoredFields?.some((name) => name === fieldOf(key)),
  );
  for (const key of keys)
    diagnostics.push(
      diagnostic(
        "entry-skipped",
        `The client that this skill was written for ignores its ${key}, so no client gets that.`,
        {
          file: file.path,
          line: parsed.lines[key],
          severity: "warning",
          hint: "To build it all the same, add a skillc.yaml to the package.",
        },
      ),
    );
  return keys.length > 0 ? { ...parsed, data: otherKeys(parsed.data, keys) } : parsed;
}

/** `home` is the folder of its package. */
export function readDocuments(reading: Reading, found: Found, home: Node, readsBeside: boolean): Document[] {
  const { tree } = reading;
  const { file, folder, format, declared } = found;
  const parsed =
    declared?.text === undefined
      ? tree.files.cached(file.real, `${file.path} ${format?.parse !== undefined} ${found.kind}`, () =>
          format?.parse ? [format.parse(tree.text(file), file.path)] : parseFile(tree.text(file), file.path),
        )
      : [parseFrontmatter(cleanText(declared.text), file.path)];
  return parsed
    .map((item) => (declared ? withDeclared(item, declared.fields) : item))
    .map((item) => withoutIgnored(reading, found, item))
    .map((item) => ({
      ...found,
      ...(readsBeside && folder ? withFieldsBeside(reading, folder, item) : item),
      stem: item.stem ?? found.stem,
      resources: resourcesOf(tree, found, home, item.body),
    }));
}
