// Parses the name of a source into a path, an archive, an npm package or a git repository.
import { isAbsolute, resolve, sep } from "node:path";
import { statIfPresent } from "../files/system.ts";
import { fail } from "../model/diagnostic.ts";

export type Spec =
  | { kind: "path"; path: string }
  | { kind: "archive"; location: string }
  | { kind: "npm"; name: string; range: string }
  | { kind: "git"; url: string; ref?: string; folder?: string };

export const ARCHIVE = /\.(tgz|tar\.gz|zip)$/i;
const URL_FORM = /^([a-z][a-z+]+:\/\/|[\w.-]+@[\w.-]+:)/i;

function npmSpec(text: string): Spec {
  // Only a registry's name and range: npm would build a git or a folder spec, which runs its scripts.
  const [, name, range = "latest"] =
    /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(?:@([\w^~<>=*][\w.^~<>=*|+ -]*))?$/.exec(text) ?? [];
  return name && !/\.(tgz|tar|gz)$/i.test(range)
    ? { kind: "npm", name, range }
    : fail("source-missing", `"npm:${text}" is not of the form npm:name@range.`);
}

export function parseSpec(text: string, cwd: string): Spec {
  const isHere = (path: string): boolean => statIfPresent(isAbsolute(path) ? path : cwd + sep + path) !== undefined;
  if (isHere(text)) {
    const isFile = statIfPresent(resolve(cwd, text))?.isFile();
    if (isFile && ARCHIVE.test(text)) return { kind: "archive", location: resolve(cwd, text) };
    return !isFile && /[^/\\]\.git\/?$/.test(text) && isHere(`${text}/HEAD`)
      ? { kind: "git", url: resolve(cwd, text) }
      : { kind: "path", path: text };
  }
  if (text.startsWith("npm:")) return npmSpec(text.slice(4));
  if (/^https?:\/\//.test(text) && ARCHIVE.test(text.split("?")[0] as string))
    return { kind: "archive", location: text };

  const [, address = "", ref, folder] = /^(?:git\+)?([^#]*)(?:#([^:]*)(?::(.*))?)?$/s.exec(text) ?? [];
  const chosen = { ref: ref || undefined, folder: folder || undefined };
  const page = /^(https:\/\/github\.com\/[^/]+\/[^/]+)\/(?:tree|blob)\/([^/]+)\/?(.*)$/.exec(address);
  if (page) return { kind: "git", url: `${page[1]}.git`, ref: page[2], folder: page[3] || undefined };
  if (URL_FORM.test(address)) return { kind: "git", url: address, ...chosen };
  if (ref !== undefined && address && (isHere(address) || address.startsWith(".") || isAbsolute(address)))
    return { kind: "git", url: resolve(cwd, address), ...chosen };
  const [, owner, repo, path, at] =
    /^(?:github:|github\.com\/)?([A-Za-z\d][\w-]*)\/([\w.-]+)(?:\/([^@]+))?(?:@(.+))?$/.exec(address) ?? [];
  // If the first segment is a local folder, the text is a mistyped path and not `owner/repo`.
  if (
    !owner ||
    !repo ||
    (isHere(owner) && !address.startsWith("github")) ||
    /\.(md|json)$/i.test(repo) ||
    ARCHIVE.test(repo)
  )
    return { kind: "path", path: text };
  return {
    kind: "git",
    url: `https://github.com/${owner}/${repo.replace(/\.git$/, "")}.git`,
    ref: chosen.ref ?? at,
    folder: chosen.folder ?? path,
  };
}
