// What a Gemini CLI extension and a `.gemini` folder both have.
import * as z from "zod/mini";
import type { Node } from "../../src/files/tree.ts";
import { diagnostic, probe } from "../../src/model/diagnostic.ts";
import type { Server } from "../../src/model/programs.ts";
import { sharedSkillFolders } from "../../src/read/client-folder.ts";
import { findMarkdown, stemOf } from "../../src/read/discover.ts";
import { parseFrontmatter } from "../../src/read/frontmatter.ts";
import { filesBelow, foldersAt, plainSkillFormat, skillFoldersIn } from "../../src/read/layout.ts";
import type { DocumentFormat, Found, InstructionText, Reader, Reading, ReadRequest } from "../../src/read/reader.ts";
import { listAt } from "../../src/util/collections.ts";
import { below, child } from "../../src/util/paths.ts";
import { parseAgent, parseCommand, withImports } from "./read-documents.ts";
import { commandSyntax, installPaths, VARIABLES } from "./source-syntax.ts";
import { HOOKS } from "./tools.ts";

export const CONTEXT_FILE = "GEMINI.md";
/** The events that have the same name in the default format. */
export const SHARED_EVENTS = ["SessionStart", "SessionEnd", "Notification"];
export const toolList = z.optional(z.array(z.string()));

export function isLeader({ id }: Reader): boolean {
  return id === "gemini";
}

export function extensionName({ manifest }: ReadRequest): string | undefined {
  return typeof manifest?.data.name === "string" ? manifest.data.name : undefined;
}

/** Beside another format, a subagent is Gemini's if it names Gemini's tools. */
function findAgents(reading: Reading, { folder, leader }: ReadRequest, format: DocumentFormat): Found[] {
  const { tree, diagnostics } = reading;
  const all = foldersAt(reading, folder, "agents").flatMap((agents) => findMarkdown(tree, agents, "agent"));
  return all.flatMap((found) => {
    const header = probe(() => parseFrontmatter(tree.text(found.file), found.file.path).data) ?? {};
    const isOwn = listAt(header, "tools").some((tool) => Object.hasOwn(HOOKS.tools, String(tool)));
    if (header.kind !== "remote") return isLeader(leader) || isOwn ? { ...found, format } : [];
    const message = "Only Gemini CLI has remote subagents, so no other client gets this one.";
    diagnostics.push(diagnostic("not-supported", message, { file: found.file.path, hint: undefined }));
    return { ...found, format, onlyFor: "gemini" };
  });
}

export function discover(reading: Reading, request: ReadRequest, servers: Server[] = []): Found[] {
  const { folder, leader, isClientFolder } = request;
  const paths = installPaths(extensionName(request));
  const command = { syntax: commandSyntax(paths), parse: parseCommand };
  const commands = foldersAt(reading, folder, "commands").flatMap((start) =>
    filesBelow(reading, start, ".toml").map((file): Found => {
      const stem = stemOf(below(start.path, file.path)).replaceAll("/", ":");
      return { kind: "command", file, stem, format: command };
    }),
  );
  const skill = plainSkillFormat(reading, { ...VARIABLES, ...paths });
  const serverNames = servers.map(({ name }) => name);
  const agents = findAgents(reading, request, {
    syntax: skill.syntax,
    parse: (text, file) => parseAgent(text, file, serverNames),
  });
  // Another format's skills lie in the same folder.
  const skillFolders = isLeader(leader)
    ? [...foldersAt(reading, folder, "skills"), ...(isClientFolder ? sharedSkillFolders(reading, folder) : [])]
    : [];
  return [...skillFolders.flatMap((skills) => skillFoldersIn(reading, skills, skill)), ...commands, ...agents];
}

export function contextIn(
  { tree }: Reading,
  request: ReadRequest,
  folders: string[],
  names: unknown[],
): InstructionText[] | undefined {
  const syntax = { isNeutral: false, spellings: installPaths(extensionName(request)) };
  const texts = folders.flatMap((folder) =>
    (names.length > 0 ? names : [CONTEXT_FILE]).flatMap((name) => {
      const node = tree.find(child(folder, String(name).replace(/^\.\//, "")));
      const isShipped = node && !node.isFolder && !tree.isSecret(node);
      return isShipped ? { file: node.path, text: withImports(tree, folder, node), syntax } : [];
    }),
  );
  return texts.length > 0 ? texts : undefined;
}

export function policyFiles(reading: Reading, folder: Node): Node[] {
  return foldersAt(reading, folder, "policies").flatMap((policies) => filesBelow(reading, policies, ".toml"));
}
