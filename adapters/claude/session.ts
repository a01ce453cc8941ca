// A new config folder would log Claude Code out. So it keeps its own, with every rule and hook in it, and one more layer
// of settings hides the user's skills. If a caller's own flag replaces that layer, no guard is lost with it.
import { basename, dirname, join } from "node:path";
import { printJson } from "../../src/emit/print.ts";
import { namesIn } from "../../src/files/system.ts";
import { takeFlag } from "../../src/launch/flags.ts";
import { readSettings, type Settings, tableOf } from "../../src/launch/user-files.ts";
import type { SessionSetup, User } from "../../src/model/client.ts";
import { diagnostic } from "../../src/model/diagnostic.ts";
import type { Plan } from "../../src/model/plan.ts";
import { mapValues, unique } from "../../src/util/collections.ts";
import { toSlashes } from "../../src/util/paths.ts";
import { userFolder } from "./folders.ts";
import { canStandIn, type InstalledPlugin, installedPlugins, standInFor } from "./installed-plugins.ts";
import { flagSettings, mergeSettings, settingsFiles } from "./settings.ts";

const ISOLATION = { disableBundledSkills: true, syncClaudeAiSkills: false, syncClaudeAiPlugins: false };
const COMMAND_DEPTH = 8;

/** In a permission rule, an absolute path starts with two slashes, and a drive is a folder. */
function rulePath(path: string): string {
  return `/${toSlashes(path).replace(/^(\w):/, (_, drive: string) => `/${drive.toLowerCase()}`)}`;
}

/** A rule's path with one slash starts at the folder of its settings file, which is now another. */
function anchored(settings: Settings, folder: string): Settings {
  const move = (rule: unknown): string =>
    String(rule).replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(${rulePath(folder)}/`);
  const permissions = mapValues(tableOf(settings.permissions), (rules) =>
    Array.isArray(rules) ? rules.map(move) : rules,
  );
  return { ...settings, permissions };
}

/** `commands/git/sync.md` is `git:sync`. */
function commandsIn(folder: string, depth = COMMAND_DEPTH): string[] {
  return namesIn(folder).flatMap((name) => {
    if (name.endsWith(".md")) return name === "SKILL.md" ? "" : name.slice(0, -".md".length);
    return depth > 0
      ? commandsIn(join(folder, name), depth - 1).map((inner) => (inner ? `${name}:${inner}` : name))
      : [];
  });
}

function nameOfPlugin(id: string): string {
  return id.split("@")[0] as string;
}

/** The user's plugins that are on here: those that get a stand-in, and those that stay as they are. */
function sortPlugins(
  user: User,
  given: Settings,
  ourNames: string[],
): { replaced: InstalledPlugin[]; staying: InstalledPlugin[] } {
  const layers = [...settingsFiles(user).map(readSettings), given];
  const enabled = Object.assign({}, ...layers.map(({ enabledPlugins }) => enabledPlugins));
  // A project's plugins load as usual, but one of the session's would take the place of one of its name.
  const concerned = Object.keys(enabled).filter(
    (id) => id in tableOf(layers[0]?.enabledPlugins) || ourNames.includes(nameOfPlugin(id)),
  );
  const plugins = installedPlugins(user, Object.fromEntries(concerned.map((id) => [id, enabled[id]])));
  // Claude Code turns a plugin off when one that it depends on is off.
  const needed = JSON.stringify(
    plugins
      .filter((plugin) => !canStandIn(plugin))
      .map(({ manifests }) => manifests.map(({ dependencies }) => dependencies)),
  );
  const replaced = plugins.filter(
    (plugin) =>
      canStandIn(plugin) &&
      !needed.includes(`"${nameOfPlugin(plugin.id)}`) &&
      !(plugin.id in tableOf(given.enabledPlugins)),
  );
  return { replaced, staying: plugins.filter((plugin) => !replaced.includes(plugin)) };
}

export function session(home: string, user: User, plan: Plan, args: string[]): SessionSetup {
  const folder = userFolder(user);
  const { settings: given, file, rest } = flagSettings(args, user.cwd);
  const ours = unique(plan.files.map(({ path }) => join(home, ...path.split("/", 2))));
  const ourNames = ours.map((path) => basename(path));
  const loadsUser = takeFlag(args, "--setting-sources").values.at(-1)?.includes("user") ?? true;
  const { replaced, staying } = loadsUser ? sortPlugins(user, given, ourNames) : { replaced: [], staying: [] };
  const standIns = replaced.map((plugin, index) => standInFor(plugin, `installed/${index}`, ourNames));
  const plugins = [...ours, ...replaced.map((_, index) => join(home, "installed", String(index)))];

  const hidden = [...namesIn(join(folder, "skills")), ...commandsIn(join(folder, "commands"))];
  const skills = plan.exposed.filter(({ listing, skill }) => listing !== "hidden" && skill.kind !== "agent");
  const isolation = {
    ...ISOLATION,
    skillOverrides: Object.fromEntries(hidden.map((name) => [name, "off"])),
    enabledPlugins: Object.fromEntries(replaced.map(({ id }) => [id, false])),
    permissions: {
      allow: [`Read(${rulePath(join(home, "plugins"))}/**)`, ...skills.map(({ name }) => `Skill(${name})`)],
    },
  };
  const settings = mergeSettings(isolation, anchored(given, file ? dirname(file) : user.cwd));
  return {
    plugins: ours,
    env: {},
    // The last flag takes one value, so that a prompt after it is not taken for another.
    args: [...plugins.flatMap((path) => ["--plugin-dir", path]), "--settings", join(home, "settings.json"), ...rest],
    seeds: Object.assign({ "settings.json": printJson(settings) }, ...standIns.map(({ seeds }) => seeds)),
    copies: [],
    links: standIns.flatMap(({ links }) => links),
    kept: [],
    diagnostics: staying.map(({ id }) =>
      ourNames.includes(nameOfPlugin(id))
        ? diagnostic(
            "guard-off",
            `This session has a package of the same name as your plugin ${id}, which is therefore off, with its hooks.`,
            { hint: "Set another `name` in the package's skillc.yaml." },
          )
        : diagnostic(
            "not-carried",
            `The skills of your plugin ${id} stay visible, as hiding them could turn off its hooks.`,
            { hint: undefined },
          ),
    ),
  };
}
