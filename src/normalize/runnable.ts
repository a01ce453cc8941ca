// What the package promises, and does not hold.
import { mapValues } from "../model/collections.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Hook, Package, Skill } from "../model/package.ts";
import { packagePathsIn } from "../model/segments.ts";

const SCRIPT = /\.([cm]?[jt]s|sh|bash|zsh|py|rb|pl|php|ps1|cmd|bat|jar|exe)$/;

/** Leaves out each hook and server whose script does not ship. One client would block every call over such a hook. */
export function withoutUnrunnable(one: Package, diagnostics: Diagnostic[]): Package {
  const shipped = new Set(one.files.map(({ path }) => path));
  const isRunnable = (
    what: string,
    file: string,
    { command = "", args = [] }: { command?: string; args?: string[] },
  ): boolean => {
    const startsInPackage = /^["']*\$\{CLAUDE_PLUGIN_ROOT\}/.test(command);
    const named = packagePathsIn([command, ...args].join("\n")).filter(
      (path, index) => SCRIPT.test(path) || (index === 0 && startsInPackage),
    );
    // A name with a space in it is seen only up to that space.
    const missing = named.find(
      (path) => !shipped.has(path) && !one.files.some((other) => other.path.startsWith(`${path} `)),
    );
    if (missing !== undefined)
      diagnostics.push(
        diagnostic("script-missing", `${what} runs ${missing}, which is not in the package, so it is left out.`, {
          file,
        }),
      );
    return missing === undefined;
  };
  const runnable = (hooks: Hook[]): Hook[] =>
    hooks.filter(({ event, file, handler }) => isRunnable(`The ${event} hook`, file, handler));
  const inSkill = (skill: Skill): Skill =>
    skill.hooks.length + Object.keys(skill.variants).length === 0
      ? skill
      : { ...skill, hooks: runnable(skill.hooks), variants: mapValues(skill.variants, inSkill) };
  const servers = one.servers.filter(({ name, file, config }) => isRunnable(`The server ${name}`, file, config));
  return {
    ...one,
    skills: one.skills.map(inSkill),
    agents: one.agents.map(inSkill),
    hooks: runnable(one.hooks),
    servers,
  };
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
