// A new config folder would log Claude Code out. So it keeps its own, and flags replace the user's layer of settings.
import { join, resolve } from "node:path";
import { printJson } from "../../src/adapt/print.ts";
import { listOf, pluginsOff, readSettings, type Settings, tableOf } from "../../src/launch/user-files.ts";
import type { SessionSetup, User } from "../../src/model/client.ts";
import { mapValues, unique } from "../../src/model/collections.ts";
import { toSlashes } from "../../src/model/paths.ts";
import type { Plan } from "../../src/model/plan.ts";
import { realPathOf } from "../../src/read/disk.ts";
import { stateFile, userFolder } from "./folders.ts";
import { userInstructions } from "./instructions.ts";

const ISOLATION = { disableBundledSkills: true, syncClaudeAiSkills: false, syncClaudeAiPlugins: false };

/** In a permission rule, an absolute path starts with two slashes, and a drive is a folder. */
function rulePath(path: string): string {
  return `/${toSlashes(path).replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)}`;
}

/** A rule's path with one slash starts at its settings file, which is now another. */
function anchored(rules: unknown, folder: string): unknown {
  return Array.isArray(rules)
    ? rules.map((rule) =>
        String(rule).replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(${rulePath(folder)}/`),
      )
    : rules;
}

/** Settings from a flag outrank the project's. The user's did not, so what the project sets is dropped from them. */
function beneath(user: Settings, project: Settings): Settings {
  const kept = Object.entries(user).flatMap(([key, value]) => {
    if (!(key in project) || Array.isArray(value)) return [[key, value]];
    return typeof value === "object" ? [[key, beneath(tableOf(value), tableOf(project[key]))]] : [];
  });
  return Object.fromEntries(kept);
}

export function session(home: string, user: User, plan: Plan): SessionSetup {
  const folder = userFolder(user);
  const projectFolder = join(user.cwd, ".claude");
  const isAtHome = realPathOf(projectFolder) === realPathOf(folder);
  const { enabledPlugins, extraKnownMarketplaces, ...given } = readSettings(join(folder, "settings.json"));
  const layers = isAtHome
    ? []
    : ["settings.json", "settings.local.json"].map((name) => readSettings(join(projectFolder, name)));
  const own = layers.reduce(beneath, given);

  const plugins = unique(plan.files.map(({ path }) => join(home, ...path.split("/", 2))));
  const permissions = mapValues(tableOf(own.permissions), (rules) => anchored(rules, folder));
  const skills = plan.exposed.filter(({ listing, skill }) => listing !== "hidden" && skill.kind !== "agent");
  permissions.allow = [
    ...listOf(permissions.allow),
    `Read(${rulePath(join(home, "plugins"))}/**)`,
    ...skills.map(({ name }) => `Skill(${name})`),
  ];
  const { mcpServers = {} } = readSettings(resolve(folder, stateFile(user)));
  const instructions = userInstructions(user);
  // In a project below the user's home, the same files would come again as a parent folder's.
  const claudeMdExcludes = [
    ...listOf(own.claudeMdExcludes),
    ...["CLAUDE.md", "rules/**"].map((name) => `${toSlashes(folder)}/${name}`),
  ];
  const hidden = Object.entries(tableOf(enabledPlugins)).flatMap(([name, isOn]) => (isOn ? name : []));

  return {
    plugins,
    env: {},
    // The last flag takes one value, so that a prompt after it is not taken for another.
    args: [
      ...plugins.flatMap((path) => ["--plugin-dir", path]),
      ...(instructions ? ["--append-system-prompt-file", join(home, "instructions.md")] : []),
      ...["--mcp-config", join(home, "mcp.json")],
      `--setting-sources=${isAtHome ? "" : "project,local"}`,
      ...["--settings", join(home, "settings.json")],
    ],
    seeds: {
      "settings.json": printJson({ ...own, ...ISOLATION, permissions, claudeMdExcludes }),
      "mcp.json": printJson({ mcpServers }),
      "instructions.md": instructions,
    },
    copies: [],
    kept: [],
    diagnostics: pluginsOff(hidden),
  };
}
