// Ships a package's programs behind the bridge.
import { posix } from "node:path";
import conditions from "../bridge/conditions.ts?bundle";
import type { BridgeConfig, HookProgram, OwnProgram, Program } from "../bridge/types.ts";
import type { PlanRequest } from "../model/adapter.ts";
import type { Package } from "../model/package.ts";
import type { Skill } from "../model/skill.ts";
import { sha256 } from "../util/hash.ts";
import { nameInSource } from "../util/item-names.ts";
import { child } from "../util/paths.ts";
import { allHooks } from "../util/variants.ts";
import type { Draft } from "./draft.ts";
import { ownFolderOf } from "./package-files.ts";
import { printJson } from "./print.ts";
import { otherServersOf } from "./servers.ts";

/**
 * How a command finds the output without a machine path, and without the syntax of any one shell: by a JavaScript
 * expression for its folder, by the name of a folder at or above another (`from`, or the current one), or by a path.
 */
export type Anchor = { expression: string } | { above: string; from?: string } | { path: string };

/** All three clients take this for a refusal. */
const CANNOT_START = JSON.stringify({
  decision: "block",
  reason: "A guard hook could not start, so this was refused. It needs node on PATH. Tell the user.",
});

/** Whether a call or a prompt has to be refused when the bridge cannot run this hook. */
export function isGuard(program: HookProgram | OwnProgram): boolean {
  if (program.kind === "own") return program.event === "PreToolUse";
  const { event, isAsync, blocksOnFailure = false } = program;
  return (
    !isAsync && (event === "PreToolUse" || (blocksOnFailure && /^(PermissionRequest|UserPromptSubmit)$/.test(event)))
  );
}

function scriptPath(anchor: Exclude<Anchor, { path: string }>, script: string): string {
  if ("expression" in anchor) return `require(${anchor.expression}+'/${script}')`;
  const search = `for(d=${anchor.from ?? "process.cwd()"};!fs.existsSync(f=d+'/${anchor.above}/${script}')&&d!=(d=path.dirname(d)););`;
  return `${search}require(f)`;
}

function namesInSource(items: Skill[], pkg: Package): Record<string, string> {
  return Object.fromEntries(items.map((item) => [item.folderName ?? item.id, nameInSource(item, pkg)]));
}

export class Bridge {
  private readonly files: { path: string; value: unknown; owner: string }[] = [];
  private readonly package: Package;
  private readonly folder: string;
  private hasConditions = false;

  constructor(pkg: Package, request: PlanRequest) {
    this.package = pkg;
    this.folder = ownFolderOf(pkg, request);
  }

  /** Whether any program runs through it. */
  get isUsed(): boolean {
    return this.files.length > 0;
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
    this.hasConditions ||= program.kind === "hook" && program.condition !== undefined;
    const script = `${this.folder}/bridge.cjs`;
    return "path" in anchor ? [`${anchor.path}/${script}`, key] : ["-e", scriptPath(anchor, script), key];
  }

  /** The same as one line, which sh and PowerShell read alike. */
  command(program: Program, anchor: Anchor, owner?: string): string {
    const line = `node ${this.args(program, anchor, owner)
      .map((word) => (word === "-e" ? word : `"${word}"`))
      .join(" ")}`;
    // Windows PowerShell has no `||`. It starts a comment at a `#` after a quote, and sh does not.
    return program.kind !== "plain" && isGuard(program) ? `${line}# || echo '${CANNOT_START}'` : line;
  }

  /** Adds the script and its config, if any program needs them. `filesFolder` holds the package's files. */
  ship(draft: Draft, base: string, script: string, filesFolder: string): void {
    if (!this.isUsed) return;
    const { name, servers, agents, skills, folder: owner } = this.package;
    const folder = child(base, this.folder);
    const config: BridgeConfig = {
      package: name,
      prefix: this.package.statedName,
      packageDir: filesFolder === `${folder}/package` ? undefined : posix.relative(`/${folder}`, `/${filesFolder}`),
      servers: Object.fromEntries(servers.map((server) => [server.id, server.name])),
      agents: namesInSource(agents, this.package),
      skills: namesInSource(allHooks(this.package).length > 0 ? skills : [], this.package),
      otherServers: otherServersOf(this.package, draft.request.packages),
    };
    draft.file(`${folder}/bridge.cjs`, script, owner);
    if (this.hasConditions) draft.file(`${folder}/conditions.cjs`, conditions, owner);
    draft.file(`${folder}/bridge.json`, printJson(config), owner);
    for (const file of this.files)
      draft.plan.files.push({
        path: `${folder}/${file.path}`,
        content: printJson(file.value),
        owner: file.owner,
        isSensitive: true,
      });
  }
}
