// Finds the hooks, servers and skills that need something which the package lacks.

import { posix } from "node:path";
import { PACKAGE_DIR, packagePathsIn } from "../body/commands.ts";
import type { SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic, fail, type Position } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Hook, HookHandler, ServerConfig } from "../model/programs.ts";
import { child } from "../util/paths.ts";
import { mapHooks } from "../util/variants.ts";
import { adviceIfSecret } from "./needs.ts";
import { SCRIPT_ENDING } from "./script-files.ts";

/** The first script that a program names in the package's folder, and that does not ship. */
function missingScript({ command = "", args = [] }: HookHandler | ServerConfig, shipped: string[]): string | undefined {
  const startsInPackage = command.replace(/^["']*/, "").startsWith(PACKAGE_DIR);
  const named = packagePathsIn([command, ...args].join("\n")).filter(
    (path, index) => SCRIPT_ENDING.test(path) || (index === 0 && startsInPackage && path !== ""),
  );
  // A name with a space in it is seen only up to that space.
  return named
    .map((path) => posix.normalize(path))
    .find((path) => !shipped.some((file) => file === path || file.startsWith(`${path} `)));
}

/** A guard always stays, and so does a command of several steps, which may do without the script. */
function mustStay({ event, handler: { command = "", onFailure } }: Hook): boolean {
  return event === "PreToolUse" || event === "PermissionRequest" || onFailure === "block" || /[;&|\n]/.test(command);
}

/** Reports each hook and server whose script does not ship, and leaves out those that could only fail. */
export function withoutUnrunnable(pkg: Package, tree: SourceTree, diagnostics: Diagnostic[]): Package {
  const shipped = pkg.files.map(({ path }) => path);
  const isRunnable = (what: string, program: HookHandler | ServerConfig, place: Position, stays = false): boolean => {
    const missing = missingScript(program, shipped);
    if (missing === undefined) return true;
    const problem = `${what} runs ${missing}, which is not in the package`;
    if (stays && place.hook === "PreToolUse" && tree.withholds(child(pkg.folder, missing)))
      fail("script-missing", `${what} runs ${missing}, which never ships, so the guard would not hold.`, {
        ...place,
        severity: "error",
        hint: "If git ignores it, commit it or list it under `include` in skillc.yaml. Nothing in node_modules ships.",
        ...adviceIfSecret(tree, child(pkg.folder, missing)),
      });
    diagnostics.push(diagnostic("script-missing", `${problem}${stays ? "" : ", so it is left out"}.`, place));
    return stays;
  };
  const runnable = (hooks: Hook[]): Hook[] =>
    hooks.filter((hook) =>
      isRunnable(`The ${hook.event} hook`, hook.handler, { file: hook.file, hook: hook.event }, mustStay(hook)),
    );
  const servers = pkg.servers.filter(({ name, file, config }) => isRunnable(`The server ${name}`, config, { file }));
  return { ...mapHooks(pkg, runnable), servers };
}

export function missingServers(packages: Package[]): Diagnostic[] {
  const provided = new Set(packages.flatMap(({ servers }) => servers.map(({ name }) => name)));
  return packages.flatMap(({ skills }) =>
    skills.flatMap(({ requiredMcps = [], file, lines, id, enabled }) =>
      requiredMcps
        .filter((name) => enabled && !provided.has(name))
        .map((name) =>
          diagnostic("server-missing", `The skill needs the MCP server "${name}", which the source does not provide.`, {
            file,
            line: lines.requiredMcps,
            skill: id,
          }),
        ),
    ),
  );
}
