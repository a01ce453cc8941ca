// What git ignores in a source. Inside a repository git is asked, as a file that it tracks is never ignored. Elsewhere, and
// in a source that lies in an ignored folder, the source's own .gitignore files count.
import { join } from "node:path";
import type { Ignore, default as ignore } from "ignore";
import type { Env } from "../model/client.ts";
import { below, child, isWithin, parentOf } from "../util/paths.ts";
import type { Files } from "./files.ts";

/** The rules that hold in one folder. */
interface Rules {
  /** Git's answer, as paths from the source's root. A folder's ends in a slash. */
  listed?: Set<string>;
  /** Without that answer: each .gitignore file at or above the folder, the nearest first. */
  files: { folder: string; patterns: Ignore }[];
  /** The folder itself is ignored, and so is all in it. */
  isAll?: boolean;
}

export function patternsOf(lines: string | string[]): Ignore {
  // With `require`, the bundle starts the library only for a source that has patterns.
  return (require("ignore") as typeof ignore)({ allowRelativePaths: true }).add(lines);
}

function isIgnoredBy({ listed, files, isAll }: Rules, path: string): boolean {
  if (isAll || listed) return isAll ?? listed?.has(path) ?? false;
  for (const { folder, patterns } of files) {
    const { ignored, unignored } = patterns.test(below(folder, path));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** In each path that it takes, a folder's ends in a slash. Without `env`, nothing is ignored. */
export class GitIgnores {
  private readonly root: string;
  private readonly env: Env | undefined;
  private readonly files: Files;
  private readonly rules = new Map<string, Rules>();
  private readonly includes: { folder: string; lines: string[]; patterns: Ignore }[] = [];

  constructor(root: string, env: Env | undefined, files: Files) {
    this.root = root;
    this.env = env;
    this.files = files;
  }

  ignores(path: string): boolean {
    const rules = this.env && this.rulesIn(parentOf(path.endsWith("/") ? path.slice(0, -1) : path), this.env);
    return rules !== undefined && isIgnoredBy(rules, path) && !this.isIncluded(path);
  }

  /** Adds the `include` list of the config in a folder. */
  include(folder: string, lines: string[]): void {
    this.includes.push({ folder, lines, patterns: patternsOf(lines) });
  }

  isIncluded(path: string): boolean {
    return this.includes.some(
      ({ folder, patterns }) =>
        isWithin(folder, path) && below(folder, path) !== "" && patterns.ignores(below(folder, path)),
    );
  }

  /** Whether an `include` list holds this very path, and not just a folder or a pattern that covers it. */
  isIncludedByName(path: string): boolean {
    return this.includes.some(({ folder, lines }) =>
      lines.some((line) => child(folder, line.replace(/^\//, "")) === path),
    );
  }

  /** Whether a pattern could name something below a folder. One without an inner slash holds at any depth. */
  mayInclude(path: string): boolean {
    return this.includes.some(({ folder, lines }) =>
      lines.some((line) => {
        const start = /\/./.test(line) ? child(folder, line.replace(/^\/|[*?[].*/gs, "")) : folder;
        return path.startsWith(start) || start.startsWith(path);
      }),
    );
  }

  private rulesIn(folder: string, env: Env): Rules {
    let rules = this.rules.get(folder);
    if (!rules) {
      rules = this.readRules(folder, env);
      this.rules.set(folder, rules);
    }
    return rules;
  }

  private readRules(folder: string, env: Env): Rules {
    const outer = folder === "" ? { files: [] } : this.rulesIn(parentOf(folder), env);
    if (folder !== "" && isIgnoredBy(outer, `${folder}/`)) return { files: [], isAll: true };
    const real = folder === "" ? this.root : join(this.root, folder);
    const has = (name: string): boolean => this.files.list(real).some((entry) => entry.name === name);
    const listed = folder === "" || has(".git") ? this.files.gitIgnoredIn(real, env) : undefined;
    if (listed && !listed.includes("./"))
      return { listed: new Set(listed.map((path) => child(folder, path))), files: [] };
    const file = join(real, ".gitignore");
    if (!has(".gitignore") || !this.files.stat(file)?.isFile() || outer.listed) return outer;
    return { files: [{ folder, patterns: patternsOf(this.files.read(file).toString()) }, ...outer.files] };
  }
}
