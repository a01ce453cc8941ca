// A client's own folder, in a project or as a home. Its settings name their scripts by where that folder lies, and a
// package has to find them wherever it is installed.
import { mapHandler, mapServer, PACKAGE_DIR } from "../body/commands.ts";
import type { Node } from "../files/tree.ts";
import { diagnostic } from "../model/diagnostic.ts";
import type { Hook, Server } from "../model/package.ts";
import { child, parentOf } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import type { Reading } from "./reader.ts";

export interface FolderSpellings {
  /** The folder's name in a project. */
  name: string;
  /** How a command names the project's root. */
  project: RegExp;
  /** How a command names the folder itself, where a variable does. */
  home?: RegExp;
}

const PATH = "[\\p{L}\\p{N}_.@+-][\\p{L}\\p{N}_./@+-]{0,1000}";
/** Files that a script writes to. They stay in the project. */
const STATE_FILE = /\.(log|jsonl|lock|pid|db|sqlite)$/;
const SCRIPT_FILE = /\.([cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|ps1)$/;
/** skillc's own entries, from an install into this folder. */
const INSTALLED = /\bskillc\/[^/]+\/bridge\.cjs/;

/** The path of the project around a client's folder, if the source holds it. */
export function projectOf(folder: Node): string | undefined {
  return folder.path === "" ? undefined : parentOf(folder.path);
}

/** The folders of skills that the project around a client's folder has for several clients. */
export function sharedSkillFolders({ tree, readers }: Reading, folder: Node): Node[] {
  const project = projectOf(folder);
  const shared = project === undefined ? [] : readers.filter(({ clientFolder }) => clientFolder.isShared);
  return shared
    .flatMap(({ clientFolder }) => tree.find(child(project ?? "", `${clientFolder.name}/skills`)) ?? [])
    .filter(({ isFolder }) => isFolder);
}

/** Points the paths into the client's folder at the package. A quote between the parts of such a path is kept. */
function relocator(
  { tree }: Reading,
  folder: Node,
  { name, project, home }: FolderSpellings,
): (text: string) => string {
  const around = `${project.source}|\\$\\(git rev-parse --show-toplevel\\)|\\$\\{HOME\\}|\\$HOME\\b|~`;
  const start = `(?:(?:${around})("?)/|(?<=^|[\\s"'=])(?:\\./)?)${escapeRegExp(name)}${home ? `|${home.source}` : ""}`;
  const pattern = new RegExp(`(?:${start})("?)/(${PATH})`, "gu");
  return (text) =>
    text.replace(pattern, (whole, before = "", after: string, path: string) =>
      tree.find(child(folder.path, path))?.isFolder === false && !STATE_FILE.test(path)
        ? `${PACKAGE_DIR}${before}${after}/${path}`
        : whole,
    );
}

/** The first script that a command runs from elsewhere in the project, or from the client's folder without being there. */
function strandedScript({ tree }: Reading, { name, project }: FolderSpellings, words: string[]): string | undefined {
  const text = words.join(" ").replace(new RegExp(`(?:${project.source})"?/`, "g"), " ");
  return text
    .match(new RegExp(`(?<=^|[\\s"'=]|~/)${PATH}`, "gu"))
    ?.map((path) => path.replace(/^\.\//, ""))
    .find((path) => SCRIPT_FILE.test(path) && (tree.find(path) || path.startsWith(`${name}/`)));
}

export function fromClientFolder(
  reading: Reading,
  folder: Node,
  spellings: FolderSpellings,
  programs: { hooks: Hook[]; servers: Server[] },
): { hooks: Hook[]; servers: Server[] } {
  const relocate = relocator(reading, folder, spellings);
  const isOwn = (program: unknown): boolean => !INSTALLED.test(JSON.stringify(program));
  const hooks = programs.hooks.filter(isOwn).map((hook) => ({ ...hook, handler: mapHandler(hook.handler, relocate) }));
  const servers = programs.servers.filter(isOwn).map((server) => mapServer(server, relocate));
  const report = (what: string, file: string, { command = "", args = [] }: Server["config"]): void => {
    const script = strandedScript(reading, spellings, [command, ...args]);
    if (script)
      reading.diagnostics.push(
        diagnostic("script-missing", `${what} runs ${script}, which does not ship. It works only in this project.`, {
          file,
          hint: `Put the script into ${spellings.name}.`,
        }),
      );
  };
  for (const { event, native, file, handler } of hooks) report(`The ${native?.event ?? event} hook`, file, handler);
  for (const { name, file, config } of servers) report(`The server ${name}`, file, config);
  return { hooks, servers };
}
