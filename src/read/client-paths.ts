// The settings in a client's own folder name their scripts by where that folder lies. A package has to find them wherever
// it is installed.
import { type MapText, mapHandler, mapServer, PACKAGE_DIR } from "../body/commands.ts";
import type { Node } from "../files/tree.ts";
import { diagnostic } from "../model/diagnostic.ts";
import type { Hook, Server } from "../model/programs.ts";
import { child, isStateFile, toSlashes } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { installedIn } from "./installed.ts";
import type { Reading } from "./reader.ts";

export interface FolderSpellings {
  /** The folder's name in a project. */
  name: string;
  /** How a command names the project's root. */
  project: RegExp;
  /** How a command names the folder itself, where a variable does. */
  home?: RegExp;
}

interface Programs {
  hooks: Hook[];
  servers: Server[];
}

const PATH = "[\\p{L}\\p{N}_.@+-][\\p{L}\\p{N}_./@+-]{0,1000}";
const SCRIPT_FILE = /\.([cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|ps1)$|\/[^./]+$/;
const REPOSITORY_ROOT = "\\$\\(git rev-parse --show-toplevel\\)";
/** A hook or a server that skillc has compiled. */
const COMPILED = /\bskillc\/[^/]+\/bridge\.cjs/;

/** Points the paths into the client's folder at the package. A quote between the parts of such a path is kept. */
function relocator({ tree }: Reading, folder: Node, { name, project, home }: FolderSpellings): MapText {
  const around = `${project.source}|${REPOSITORY_ROOT}|\\$\\{HOME\\}|\\$HOME\\b|~`;
  const starts = [
    `(?:(?:${around})("?)/|(?<=^|[\\s"'=])(?:\\./)?)${escapeRegExp(name)}`,
    escapeRegExp(toSlashes(folder.real)),
    home?.source ?? [],
  ];
  const pattern = new RegExp(`(?:${starts.flat().join("|")})("?)(?=/(${PATH})([^"'\\n]{0,300}))`, "gu");
  return (text) =>
    text.replace(pattern, (whole, before = "", after: string, word: string, rest: string, offset: number) => {
      // A path with a space in it runs up to its closing quote.
      const node = [word + rest, word]
        .map((path) => tree.find(child(folder.path, path.replace(/\/$/, ""))))
        .find(Boolean);
      // Any other folder may be one that the script writes to.
      const isEntered = /\b(cd|pushd|--directory|--project)[ =]+["']?$/.test(text.slice(0, offset));
      return node && (node.isFolder ? isEntered : !isStateFile(node.path)) ? `${PACKAGE_DIR}${before}${after}` : whole;
    });
}

/** The first script that a command runs from elsewhere in the project, or from the client's folder without being there. */
function strandedScript({ tree }: Reading, { name, project }: FolderSpellings, words: string[]): string | undefined {
  const text = words.join(" ").replace(new RegExp(`(?:${project.source}|${REPOSITORY_ROOT})"?/`, "g"), " ./");
  return text
    .match(new RegExp(`(?<=^|[\\s"'=]|~/)${PATH}`, "gu"))
    ?.filter((path) => SCRIPT_FILE.test(path))
    .map((path) => path.replace(/^\.\//, ""))
    .find((path) => tree.find(path)?.isFolder === false || (path.startsWith(`${name}/`) && path.lastIndexOf(".") > 0));
}

/** A folder's own hooks and servers, with their scripts in the package. */
export function fromClientFolder(
  reading: Reading,
  folder: Node,
  spellings: FolderSpellings,
  programs: Programs,
): Programs {
  const relocate = relocator(reading, folder, spellings);
  const { entries } = installedIn(reading.tree, folder);
  const installedText = JSON.stringify(entries.map(({ value }) => value));
  const isOwnHook = ({ handler, native }: Hook): boolean =>
    !COMPILED.test(handler.command ?? "") &&
    !installedText.includes(`"command":${JSON.stringify(native?.fields?.command ?? handler.command)}`);
  const isOwnServer = ({ name, config }: Server): boolean =>
    !COMPILED.test(JSON.stringify(config)) &&
    !entries.some(({ at = [] }) => /^mcp/.test(at[0] ?? "") && at[1] === name);
  const hooks = programs.hooks
    .filter(isOwnHook)
    .map((hook) => ({ ...hook, handler: mapHandler(hook.handler, relocate) }));
  const servers = programs.servers.filter(isOwnServer).map((server) => mapServer(server, relocate));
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
