// A hook's `if`, such as `Bash(git commit *)` or `Write(src/**)`, by Claude Code's rules. In doubt, the hook runs.
import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import ignore from "ignore";
import { matchesCommand, matchesWildcard } from "./command-rule.ts";
import type { Call } from "./types.ts";

/** `C:\a` is `/c/a` in a rule. */
function asInRule(path: string): string {
  return path.replaceAll(sep, "/").replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`);
}

/** The path with its links resolved, as far as it exists. */
function realPath(path: string): string {
  if (existsSync(path)) return realpathSync(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** A rule is a line of a .gitignore file. It starts at the disk's root with `//`, at the home with `~/`, or at the project. */
export function matchesPath(rule: string, file: string, project: string): boolean {
  const [, anchor = "", rest = ""] = /^(\/(?=\/)|~(?=\/)|\.\/)?(.*)$/s.exec(rule) ?? [];
  const patterns = ignore({ allowRelativePaths: true }).add(rest);
  const base = anchor === "~" ? homedir() : project;
  const isUnder = (path: string, folder: string): boolean => {
    const inside = anchor === "/" ? asInRule(path).slice(1) : relative(folder, path).replaceAll(sep, "/");
    return !/^(\.\.(\/|$)|$)/.test(inside) && !isAbsolute(inside) && patterns.ignores(inside);
  };
  return (
    isUnder(file, base) ||
    isUnder(realPath(file), realPath(base)) ||
    // A rule such as `*.lock` also holds outside the project.
    matchesWildcard(rule, file.replaceAll(sep, "/"))
  );
}

export function meets(condition: string, { names, input, hidden }: Call, project: string): boolean {
  const [, tool = "", given = ""] = /^([^()]+)(?:\((.*)\))?$/s.exec(condition) ?? [];
  const rule = given.trim().replace(/\\([()\\])/g, "$1");
  if (!names.includes(tool)) return false;
  if (rule === "" || rule === "*" || hidden) return true;
  try {
    if (tool === "Bash") return matchesCommand(rule, String(input.command));
    if (tool === "Grep" || tool === "Glob") return matchesWildcard(rule, String(input.pattern));
    // Claude Code holds a rule against nothing else, so one such as `WebFetch(domain:x)` is never met.
    return typeof input.file_path === "string" && matchesPath(rule, input.file_path, project);
  } catch {
    return true;
  }
}
