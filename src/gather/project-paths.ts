// Finds the paths into the project in a command line, or in the text of a script.
import { posix } from "node:path";
import { PACKAGE_DIR, PROJECT_DIR } from "../body/commands.ts";
import { PATH, REPOSITORY_ROOT } from "../read/client-paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { SCRIPT_ENDING, withJoinedParts } from "./script-files.ts";

const VARIABLE = "(?:\\w{0,20}PROJECT_DIR|PWD)";
const ROOT = `${escapeRegExp(PROJECT_DIR)}|\\$\\{${VARIABLE}(?::-[^{}]*)?\\}|\\$${VARIABLE}\\b|\\$\\(pwd\\)|${REPOSITORY_ROOT}`;
const REFERENCE = new RegExp(`(?:(${ROOT})("?)/|(?<=^|[\\s"'=;&|(]))(${PATH})`, "gu");

/** Programs that run the file after them, and the words that may stand between. */
const LAUNCHER =
  /(\S*\/)?((ba|z|da)?sh|source|\.|exec|env|timeout|node|bun|deno|tsx|ts-node|npx|uv|poetry|run|python[\d.]*|ruby|perl|php|pwsh|powershell)|(awk|jq|sed|grep)( -\w+)* -\w*f|-[\w=-]+|\w+=\S*|\d+/;
const BEFORE_SCRIPT = new RegExp(
  `(^|[;&|\\n\`]|(?<![\\w.])[({]|\\b(if|then|do|else)\\s|sh -\\w*c\\s+["'])[\\s!]*((${LAUNCHER.source})\\s+)*["']?$`,
);

/** What stands before a file whose content is read: a command, a redirection, or a call such as `open(`. */
const READER =
  /(?<!<)<\s*|\b(?:cat|head|tail|sort|cut|jq|yq|awk|sed|[ef]?grep(?: +-\S+)* +(?:"[^"\n]*"|'[^'\n]*'|[^\s"'-]\S*))(?: [^\n;&|>]{0,200})? |\b[ef]?grep(?: +-\w+)* +-\w*f +|--(?:file|config|rules)[= ]|\b(?:open|load\w*|read\w*|Path|require)\(\s*/;
const BEFORE_READ = new RegExp(`(${READER.source})(?<! -e )["']?$`);
/** What stands before a path that is only searched for, or compared with another. */
const BEFORE_PATTERN = /(\b[ef]?grep( +-[a-eg-zA-Z-]+)*|\s(==?|!=|=~)|\becho( [^\n;&|>(]*)?|>) +\*?["']?$/;
/** A path that follows a computed folder, as in `join(root, "a/b")`, `root / "a"` or `${root}/a`. */
const AFTER_FOLDER = new RegExp(
  `(?:(?:join|resolve|Path)\\((?:[^\\n,]|,\\s*["']\\.?["']){1,120},\\s*["']|[\\w)\\]]\\s*/\\s*["']|\\+\\s*["']/|(?:\\$\\w+|\\})"?/)(${PATH})`,
  "gu",
);

export interface ProjectPath {
  /** From the project's root, up to the first character that is unusual in a path. */
  path: string;
  /** Where the spelling of the project's root starts, and where the path starts. Without one, they are the same. */
  start: number;
  pathStart: number;
  /** A quote that closes between the two. */
  quote: string;
  isRooted: boolean;
  /** The file is started, and not just handed to a program such as a linter. */
  isRun: boolean;
  /** The text shows that its content is read. */
  isRead: boolean;
  /** It is only searched for, compared, printed or written to. */
  isPattern: boolean;
  /** It follows a `cd` into a folder of the project. */
  isInSubfolder: boolean;
  /** The text tests whether it exists, and so does without it. */
  isOptional: boolean;
}

/** The folder of the last `cd`, from the project's root. Undefined if that is not in the project. */
function enteredFolder(before: string): string | undefined {
  const target = [...before.matchAll(/\bcd\s+((?:\$\([^()]*\)|[^\s;&|])+)/g)].at(-1)?.[1] ?? "";
  const folder = target.replace(/["']/g, "").replace(new RegExp(`^(${ROOT})/?`), "");
  return /^[/~]|[${]/.test(folder) ? undefined : folder.replace(/^\.\/?$/, "");
}

/** Whether the path after `before` is read there, or through the variable that it is assigned to. */
function isReadAt(before: string, text: string): boolean {
  const variable = /(\w+) ?= ?["']?$/.exec(before)?.[1];
  return variable ? new RegExp(`(${READER.source})"?\\$?\\{?${variable}\\b`).test(text) : BEFORE_READ.test(before);
}

/** What may be paths from the project's root, in a text that computes them or runs a Python module. */
export function computedPathsIn(text: string): string[] {
  const own = text.replace(new RegExp(`(${ROOT}|\\$\\{?HOME\\}?|${escapeRegExp(PACKAGE_DIR)})"?/`, "g"), "");
  const joined = [...withJoinedParts(own).matchAll(AFTER_FOLDER)].map(([, path = ""]) => posix.normalize(path));
  const modules = [...text.matchAll(/\b(?:python[\d.]*|py|run)(?: +-\w+)* +-m +([\w.]+)/g)].flatMap(([, name = ""]) =>
    [".py", "/__main__.py"].map((ending) => name.replaceAll(".", "/") + ending),
  );
  return [...joined, ...modules];
}

/** `lead` is the part of the command that stands before the text, where that is one argument of several. */
export function projectPathsIn(text: string, lead = ""): ProjectPath[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, 1: root, 2: quote = "", 3: written = "", index }) => {
    if (!root && !/[./]/.test(written)) return [];
    const before = (lead + text.slice(Math.max(index - 300, 0), index)).slice(-300);
    const isRead = isReadAt(before, text);
    if (!root && !isRead && !written.includes("/") && !SCRIPT_ENDING.test(written)) return [];
    const folder = root ? "" : enteredFolder(before);
    const path = posix.join(folder ?? "", written);
    if (folder === undefined || path.startsWith("..")) return [];
    return {
      path,
      start: index,
      pathStart: index + whole.length - written.length,
      quote,
      isRooted: root !== undefined,
      isRun: BEFORE_SCRIPT.test(before),
      isRead,
      isPattern: !isRead && BEFORE_PATTERN.test(before) && !/^\s*\w+ = ["']?$/m.test(before),
      isInSubfolder: folder !== "",
      isOptional: new RegExp(`(\\[|\\btest) +(! +)?-[efrsx] +\\S*${escapeRegExp(path)}`).test(lead + text),
    };
  });
}
