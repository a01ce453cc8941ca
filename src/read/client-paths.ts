// The settings in a client's own folder name their scripts by where that folder lies. A package has to find them wherever
// it is installed.
import { type MapText, mapHandler, mapServer, PACKAGE_DIR } from "../body/commands.ts";
import type { Node } from "../files/tree.ts";
import type { Hook, InheritedVariable, Server } from "../model/programs.ts";
import { below, child, isStateFile, toSlashes } from "../util/paths.ts";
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

export const PATH = "[\\p{L}\\p{N}_.@+-][\\p{L}\\p{N}_./@+-]{0,1000}";
export const REPOSITORY_ROOT = "\\$\\(git rev-parse --show-toplevel\\)";
/** A hook or a server that skillc has compiled. */
const COMPILED = /\bskillc\/[^/]+\/bridge\.cjs/;

/** Whether a file of a client's folder is no part of any script: its settings, which may hold tokens, or a log. */
export function staysBehind(path: string): boolean {
  return isStateFile(path) || /^(settings(\.\w+)?\.json|config\.toml)$/.test(path);
}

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
      const isShipped = node && (node.isFolder ? isEntered : !staysBehind(below(folder.path, node.path)));
      return isShipped ? `${PACKAGE_DIR}${before}${after}` : whole;
    });
}

/** A folder's own hooks and servers, with their scripts in the package. `variablesOf` gives those that the hooks inherit. */
export function fromClientFolder(
  reading: Reading,
  folder: Node,
  spellings: FolderSpellings,
  programs: Programs,
  variablesOf?: (reading: Reading, folder: Node) => InheritedVariable[],
): Programs {
  const inherited = programs.hooks.length > 0 ? variablesOf?.(reading, folder) : undefined;
  const relocate = relocator(reading, folder, spellings);
  const { entries } = installedIn(reading.tree, folder);
  const installedText = JSON.stringify(entries.map(({ value }) => value));
  const isOwnHook = ({ handler, native }: Hook): boolean =>
    !COMPILED.test(handler.command ?? "") &&
    !installedText.includes(`"command":${JSON.stringify(native?.fields?.command ?? handler.command)}`);
  const isOwnServer = ({ name, config }: Server): boolean =>
    !COMPILED.test(JSON.stringify(config)) &&
    !entries.some((entry) => "at" in entry && /^mcp/.test(entry.at[0] ?? "") && entry.at[1] === name);
  const hooks = programs.hooks
    .filter(isOwnHook)
    .map((hook) => ({ ...hook, inherited, handler: mapHandler(hook.handler, relocate) }));
  const servers = programs.servers.filter(isOwnServer).map((server) => mapServer(server, relocate));
  return { hooks, servers };
}
