// Rules for every file that ships.

import type { Node } from "../../files/tree.ts";
import { isOnPath } from "../../launch/process.ts";
import type { Env } from "../../model/client.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Package } from "../../model/package.ts";
import type { Loaded } from "../../pipeline.ts";
import { unique, uniqueBy } from "../../util/collections.ts";
import { child, nameOf } from "../../util/paths.ts";
import { lineAt } from "../../util/text.ts";
import { findSecret, secretAt, secretsInSettings } from "./secrets.ts";
import { textOf } from "./subject.ts";

/** Controls, direction overrides, zero-width spaces and tag characters. Joiners and flags are part of real text. */
const INVISIBLE =
  /[^\P{Cc}\t\n\r\f]|[\u200B\u202A-\u202E\u2060\u2066-\u2069]|(?<!^)\uFEFF|(?<![\u{1F3F4}\u{E0020}-\u{E007F}])[\u{E0001}-\u{E007F}]/u;
const BY_ENDING: Record<string, string> = { py: "python3", rb: "ruby", ps1: "pwsh", php: "php", pl: "perl" };

class FileRules {
  private readonly env: Env;
  private readonly known = new Map<string, boolean>();

  constructor(env: Env) {
    this.env = env;
  }

  private interpreter(program: string | undefined, file: string, line?: number): Diagnostic[] {
    if (!program || !/^[\w.+-]+$/.test(program)) return [];
    if (!this.known.has(program)) this.known.set(program, isOnPath(program, this.env));
    return this.known.get(program)
      ? []
      : [diagnostic("interpreter-missing", `It needs ${program}, which is not on PATH.`, { file, line })];
  }

  text(file: string, text: string): Diagnostic[] {
    const found: Diagnostic[] = [];
    const secret = findSecret(text);
    if (secret) found.push(secretAt(secret.text, file, lineAt(text, secret.index)));
    const hidden = INVISIBLE.exec(text);
    if (hidden) {
      const point = hidden[0].codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0");
      found.push(
        diagnostic("invisible-character", `A reader cannot see U+${point} here, and a model can.`, {
          file,
          line: lineAt(text, hidden.index),
        }),
      );
    }
    const shebang = /^\uFEFF?#!(.*)(\r?)/.exec(text);
    if (shebang?.[2])
      found.push(
        diagnostic("crlf-shebang", "The first line ends in CRLF, so the script does not start on Linux or macOS.", {
          file,
          line: 1,
        }),
      );
    const program = shebang?.[1]
      ?.trim()
      .split(/\s+/)
      .map(nameOf)
      .find((word) => word !== "env" && !/^-|=/.test(word));
    return [
      ...found,
      ...this.interpreter(
        program ?? (/(^|\/)scripts\//.test(file) ? BY_ENDING[file.split(".").at(-1) ?? ""] : undefined),
        file,
        shebang ? 1 : undefined,
      ),
    ];
  }

  /** Only interpreters and launchers are looked up, as a hook may start with a word of the shell's own. */
  programs({ hooks, servers }: Package): Diagnostic[] {
    return [
      ...hooks.flatMap(({ handler, file }) =>
        this.interpreter(
          /^(python3?|node|bash|bun|deno|npx|uvx?|ruby|pwsh|jq)\b/.exec(handler.command ?? "")?.[0],
          file,
        ),
      ),
      ...servers.flatMap(({ config, file }) => this.interpreter(config.command, file)),
    ];
  }
}

/** The file of each skill, command and subagent. */
export function documentsOf({ source, tree }: Loaded): Node[] {
  return unique(source.packages.flatMap((pkg) => [...pkg.skills, ...pkg.agents].map(({ file }) => file))).flatMap(
    (path) => tree.find(path) ?? [],
  );
}

export function checkFiles({ source, tree }: Loaded, env: Env): Diagnostic[] {
  const rules = new FileRules(env);
  return source.packages.flatMap((pkg) => {
    const skills = [...pkg.skills, ...pkg.agents].filter(({ enabled }) => enabled);
    const parsed = unique([...skills, ...pkg.hooks, ...pkg.servers, ...pkg.instructions].map(({ file }) => file));
    const shipped = [
      ...skills.flatMap(({ resources, folder = "" }) =>
        resources.map((resource) => ({ resource, file: child(folder, resource.path) })),
      ),
      ...[
        ...pkg.files,
        ...pkg.native.flatMap(({ files, otherFiles = [] }) => [...files, ...otherFiles]),
        ...skills.flatMap(({ reached }) => reached),
      ].map((resource) => ({
        resource,
        file: child(pkg.folder, resource.path),
      })),
    ];
    return [
      ...parsed.flatMap((file) => rules.text(file, tree.text(tree.find(file) as Node))),
      ...uniqueBy(shipped, ({ file }) => file).flatMap(({ resource, file }) =>
        rules.text(file, textOf(resource) ?? ""),
      ),
      ...rules.programs(pkg),
      ...secretsInSettings(pkg),
    ];
  });
}
