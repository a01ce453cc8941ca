// Finds the paths into the project in a command line, or in the text of a script.
import { posix } from "node:path";
import { PROJECT_DIR } from "../body/commands.ts";
import { PATH, REPOSITORY_ROOT } from "../read/client-paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { SCRIPT_ENDING } from "./script-files.ts";

const VARIABLE = "(?:\\w{0,20}PROJECT_DIR|PWD)";
const ROOT = `${escapeRegExp(PROJECT_DIR)}|\\$\\{${VARIABLE}(?::-[^{}]*)?\\}|\\$${VARIABLE}\\b|\\$\\(pwd\\)|${REPOSITORY_ROOT}`;
const REFERENCE = new RegExp(`(?:(${ROOT})("?)/|(?<=^|[\\s"'=;&|(]))(${PATH})`, "gu");

/** Programs that run the file after them, and the words that may stand between. */
const LAUNCHER =
  /(\S*\/)?((ba|z|da)?sh|source|\.|exec|env|timeout|node|bun|deno|tsx|ts-node|npx|uv|poetry|run|python[\d.]*|ruby|perl|php|pwsh|powershell)|(awk|jq|sed|grep)( -\w+)* -f|-[\w=-]+|\w+=\S*|\d+/;
const BEFORE_SCRIPT = new RegExp(
  `(^|[;&|\\n\`]|(?<![\\w.])[({]|\\b(if|then|do|else)\\s|sh -\\w*c\\s+["'])[\\s!]*((${LAUNCHER.source})\\s+)*["']?$`,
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

/** `lead` is the part of the command that stands before the text, where that is one argument of several. */
export function projectPathsIn(text: string, lead = ""): ProjectPath[] {
  return [...text.matchAll(REFERENCE)].flatMap(({ 0: whole, 1: root, 2: quote = "", 3: written = "", index }) => {
    if (!root && !written.includes("/") && !SCRIPT_ENDING.test(written)) return [];
    const before = (lead + text.slice(0, index)).slice(-300);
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
      isInSubfolder: folder !== "",
      isOptional: new RegExp(`(\\[|\\btest) +(! +)?-[efrsx] +\\S*${escapeRegExp(path)}`).test(lead + text),
    };
  });
}
