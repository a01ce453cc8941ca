// Paths inside a source or an output are relative, with forward slashes. The root itself is "".
import { sep } from "node:path";

export function child(folder: string, name: string): string {
  return folder && name ? `${folder}/${name}` : folder || name;
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function isWithin(folder: string, path: string): boolean {
  return folder === "" || path === folder || path.startsWith(`${folder}/`);
}

/** `path` as seen from a folder that holds it. */
export function below(folder: string, path: string): string {
  return folder ? path.slice(folder.length + 1) : path;
}

/** The path, then each folder above it, up to the root. */
export function lineage(path: string): string[] {
  return path ? [path, ...lineage(parentOf(path))] : [""];
}

/** The same test as `isWithin`, for absolute paths of this system. */
export function isWithinOnDisk(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

export function toSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

const DEVICE_NAME = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

export function isPortableName(name: string): boolean {
  return !DEVICE_NAME.test(name) && !/[<>:"\\|?*\p{Cc}]|[. ]$/u.test(name);
}

/** A log, a lock or a database, such as a script keeps beside itself. */
export function isStateFile(path: string): boolean {
  return (
    /\.(log|jsonl|ndjson|lock|pid|db|sqlite[^/]*)$|(^|\/)logs?\//.test(path) &&
    !/(uv|yarn|bun|poetry|Cargo|Gemfile)\.lock$/.test(path)
  );
}
