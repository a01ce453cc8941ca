// Gemini CLI's commands, subagents and context files, as a source.
import { posix } from "node:path";
import type { Node, SourceTree } from "../../src/files/tree.ts";
import { fail } from "../../src/model/diagnostic.ts";
import { LIMITS } from "../../src/model/limits.ts";
import { parseFrontmatter } from "../../src/read/frontmatter.ts";
import type { ParsedFile } from "../../src/read/reader.ts";
import { parseTomlDocument } from "../../src/read/toml.ts";
import { splitList } from "../../src/util/lists.ts";
import { isWithin, parentOf } from "../../src/util/paths.ts";
import { HOOKS, LEGACY_NAMES } from "./tools.ts";

const IMPORT_DEPTH = 5;
/** Gemini imports nothing between two runs of backticks of one length. */
const CODE_OR_IMPORT = /(`+)[\s\S]*?\1|(?<=^|\s)@([A-Za-z./]\S*)/g;

/** Gemini appends here what it has learned about its user. */
const MEMORIES = /^## Gemini Added Memories$[\s\S]*?(?=^## |(?![\s\S]))/m;

/** Only the user can call a command. */
export function parseCommand(text: string, file: string): ParsedFile {
  const { table, ...rest } = parseTomlDocument(text, file, "prompt");
  return {
    ...rest,
    data: { description: table.description ?? null, disableModelInvocation: true },
    native: { format: "gemini", fields: {} },
  };
}

function neutralTool(name: string, servers: string[]): string {
  const known = servers.find((server) => name.startsWith(`mcp_${server}_`));
  const [, server, tool] = known
    ? ["", known, name.slice(`mcp_${known}_`.length)]
    : (/^mcp_([^_]+)(?:_(.+))?$/.exec(name) ?? []);
  if (server) return server === "*" || !tool || tool === "*" ? `mcp__${server}` : `mcp__${server}__${tool}`;
  return HOOKS.tools[LEGACY_NAMES[name] ?? name]?.[0] ?? name;
}

/** `servers` are the package's own. Their names may hold an underscore. */
export function parseAgent(text: string, file: string, servers: string[]): ParsedFile {
  const parsed = parseFrontmatter(text, file);
  const { name, description, model, max_turns, tools, kind, display_name, ...others } = parsed.data;
  const listed =
    typeof tools === "string" ? splitList(tools, true) : Array.isArray(tools) ? tools.map(String) : undefined;
  const data = {
    name,
    description,
    model,
    maxTurns: max_turns,
    tools: listed && [...new Set(listed.map((tool) => neutralTool(tool, servers)))],
  };
  return {
    ...parsed,
    data: Object.fromEntries(Object.entries(data).filter(([, value]) => value !== undefined)),
    native: {
      format: "gemini",
      fields: { ...parsed.data, ...(listed && { tools: listed }) },
      uncarried: Object.keys(others),
    },
  };
}

/** A context file's text, with each `@file` in it replaced by that file of the package. */
export function withImports(tree: SourceTree, home: string, file: Node, chain: string[] = []): string {
  let size = 0;
  return tree
    .ownText(file)
    .replace(MEMORIES, "")
    .trim()
    .replace(CODE_OR_IMPORT, (word, _, path?: string) => {
      const imported = path && !path.startsWith("/") ? tree.find(posix.join(parentOf(file.path), path)) : undefined;
      if (!imported || imported.isFolder || !isWithin(home, imported.path)) return word;
      const isRepeated = imported.path === file.path || chain.includes(imported.path);
      // A file that never ships must not leave inside another.
      if (isRepeated || chain.length >= IMPORT_DEPTH || tree.isSecret(imported) || imported.name === "settings.json")
        return word;
      const text = withImports(tree, home, imported, [...chain, file.path]);
      size += text.length;
      if (size > LIMITS.documentBytes)
        fail(
          "limit-exceeded",
          `With its imports, the file is over the limit of ${LIMITS.documentBytes / 1024 / 1024} MB.`,
          { file: file.path },
        );
      return text;
    });
}
