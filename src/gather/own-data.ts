// A shell script may read a file of the client's folder by the project's root, as in `"$PROJECT_DIR/.tool/words.txt"`.
// That file ships, and the script's copy finds it from its own place.
import { posix } from "node:path";
import { projectPathsIn } from "./project-paths.ts";

export function isShellScript(name: string, text: string): boolean {
  return name.endsWith(".sh") || /^#!.*\b(ba|z|da)?sh\b/.test(text);
}

/**
 * The script's text, with each such path relative to the script. `place` is its path in the package, and `placeOf` gives
 * that of a file of the project, if it may ship.
 */
export function withOwnData(text: string, place: string, placeOf: (path: string) => string | undefined): string {
  const references = projectPathsIn(text);
  return references.reduceRight((result, { path, start, pathStart, quote, isRooted }) => {
    // A script that also writes or compares the path means the file in the project.
    const isOnlyRead = isRooted && !references.some((other) => other.path === path && other.isPattern);
    const isUsed = references.some((other) => other.path === path && other.isRead);
    const data = isOnlyRead && isUsed && text.startsWith(path, pathStart) ? placeOf(path) : undefined;
    if (data === undefined) return result;
    const relative = posix.relative(`/${posix.dirname(place)}`, `/${data}`);
    return `${result.slice(0, start)}$(dirname "$0")${quote}/${relative}${result.slice(pathStart + path.length)}`;
  }, text);
}
