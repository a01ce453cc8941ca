// Ships a package's programs behind the bridge.
import type { BridgeConfig, Program } from "../bridge/types.ts";
import { sha256 } from "../model/hash.ts";
import type { Package } from "../model/package.ts";
import { child } from "../model/paths.ts";
import type { Draft } from "./draft.ts";
import { printJson } from "./print.ts";

/**
 * How a command finds the output without a machine path, and without the syntax of any one shell:
 * by a JavaScript expression for its folder, by the name of a folder at or above the current one, or by a path.
 */
export type Anchor = { expression: string } | { above: string } | { path: string };

export class Bridge {
  private readonly files: { path: string; value: unknown; owner: string }[] = [];
  private readonly package: Package;
  private readonly folder: string;

  constructor(one: Package) {
    this.package = one;
    this.folder = `skillc/${one.name}`;
  }

  /** A JSON file for the bridge to read. */
  add(path: string, value: unknown, owner: string): void {
    this.files.push({ path, value, owner });
  }

  /** The arguments for `node` that run a program. Its key changes with it, so a client that reviews hooks asks again. */
  args(program: Program, anchor: Anchor, owner = this.package.folder): string[] {
    const line = "command" in program ? [program.command, ...(program.args ?? [])].join(" ") : "";
    const label = /\w[\w-]*\.[a-z]{1,4}\b/.exec(line)?.[0] ?? "skillc";
    const key = `${label}-${sha256(JSON.stringify(program)).slice(0, 12)}`;
    this.add(`programs/${key}.json`, program, owner);
    const script = `${this.folder}/bridge.cjs`;
    if ("path" in anchor) return [`${anchor.path}/${script}`, key];
    const path =
      "above" in anchor
        ? `module.paths.map(p=>path.join(p,'../${anchor.above}/${script}')).find(fs.existsSync)`
        : `${anchor.expression}+'/${script}'`;
    return ["-e", `require(${path})`, key];
  }

  /** The same as one line, which sh, cmd and PowerShell read alike. */
  command(program: Program, anchor: Anchor, owner?: string): string {
    return [
      "node",
      ...this.args(program, anchor, owner).map((word) => (/^[\w.-]+$/.test(word) ? word : `"${word}"`)),
    ].join(" ");
  }

  /** Adds the script, its config and the package's files, if any program needs them. */
  ship(draft: Draft, base: string, script: string): void {
    if (this.files.length === 0) return;
    const { name, servers, files, folder: owner } = this.package;
    const folder = child(base, this.folder);
    const config: BridgeConfig = {
      package: name,
      servers: Object.fromEntries(servers.map((server) => [server.id, server.name])),
    };
    draft.file(`${folder}/bridge.cjs`, script, owner);
    draft.file(`${folder}/bridge.json`, printJson(config), owner);
    for (const file of this.files) draft.file(`${folder}/${file.path}`, printJson(file.value), file.owner);
    draft.copy(`${folder}/package`, files, owner);
  }
}
