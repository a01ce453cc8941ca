import { basename, dirname, join, resolve } from "node:path";
import { stringify } from "smol-toml";
import { namesIn, readIfPresent, realPathOf, statIfPresent } from "../../src/files/system.ts";
import { carry, keep, listOf, mentionedIn, type Settings, skillFilesIn, tableOf } from "../../src/launch/user-files.ts";
import type { SessionSetup, User } from "../../src/model/client.ts";
import { type Diagnostic, diagnostic } from "../../src/model/diagnostic.ts";
import type { Plan } from "../../src/model/plan.ts";
import { isRecord, mapValues, unique } from "../../src/util/collections.ts";
import { nameOf, toSlashes } from "../../src/util/paths.ts";
import { withoutBlock } from "../../src/write/block.ts";
import { parseToml } from "../../src/write/toml.ts";
import { projectFolders, userFolder } from "./folders.ts";

const COPIED = ["hooks.json", "rules", "agents", ".env", "version.json"];
const NEVER_COPIED = [
  "config.toml",
  "AGENTS.override.md",
  "auth.json",
  "skills",
  "prompts",
  "plugins",
  "packages",
  "sessions",
  "worktrees",
  "tmp",
  "log",
  "cache",
];

/** A relative path in the config starts at the config's folder, which is now another. */
function anchored(table: Settings, folder: string): Settings {
  return mapValues(table, (value, key) => {
    if (isRecord(value) && !(value instanceof Date)) return key === "env" ? value : anchored(value, folder);
    return typeof value === "string" && /_(file|json)$/.test(key) && !value.startsWith("~")
      ? resolve(folder, value)
      : value;
  });
}

/** Trust in a hook is stored under the path of its file. */
function retrusted(hooks: unknown, folder: string, home: string): Settings {
  const state = Object.entries(tableOf(tableOf(hooks).state)).map(([key, trust]) => [
    [folder, realPathOf(folder)].includes(dirname(key)) ? join(home, basename(key)) : key,
    trust,
  ]);
  return { ...tableOf(hooks), state: Object.fromEntries(state) };
}

/** The user's plugins stay on, for their hooks and servers. Codex turns a plugin's commands into skills, in a dot folder. */
function pluginSkills(folder: string): string[] {
  const below = (parents: string[]): string[] =>
    parents.flatMap((parent) => namesIn(parent).map((name) => join(parent, name)));
  const versions = below(below(below([join(folder, "plugins/cache")])));
  return versions.flatMap((root) => [root, join(root, ".codex-plugin")].flatMap((start) => skillFilesIn(start)));
}

/** Codex reads ~/.agents/skills whatever its home is. A project's skill is hidden only if it would break a `$name` of ours. */
function leakedSkills(user: User, plan: Plan): string[] {
  const names = new Set(plan.exposed.map(({ name }) => name));
  const inProject = projectFolders(user.cwd).flatMap((folder) =>
    [".agents", ".codex"].flatMap((name) => skillFilesIn(join(folder, name, "skills"), 1)),
  );
  const own = [join(user.home, ".agents"), join(user.home, ".codex")].flatMap((folder) =>
    skillFilesIn(join(folder, "skills")),
  );
  return unique(
    [
      ...own,
      ...pluginSkills(userFolder(user)),
      ...inProject.filter((file) => names.has(nameOf(toSlashes(dirname(file))))),
    ].flatMap((file) => [file, realPathOf(file)]),
  );
}

/** An override would hide the session's instructions, so it is seeded under the plain name. An install's block is left out. */
function instructionsIn(folder: string): Record<string, string> {
  const texts = ["AGENTS.override.md", "AGENTS.md"]
    .map((name) => join(folder, name))
    .map((file) => withoutBlock(readIfPresent(file) ?? "", file));
  const text = texts.find((candidate) => candidate.trim() !== "");
  return text ? { "AGENTS.md": text } : {};
}

export function session(home: string, user: User, plan: Plan, args: string[]): SessionSetup {
  const folder = userFolder(user);
  const file = join(folder, "config.toml");
  const text = readIfPresent(file) ?? "";
  // Without their marketplaces, the session cannot upgrade the user's plugins.
  const { marketplaces, ...config } = anchored(parseToml(text, file), folder);
  const skills = tableOf(config.skills);
  const names = new Set(plan.exposed.map(({ name }) => name));
  const hidden = [
    ...listOf<Settings>(skills.config).filter(({ name }) => !names.has(String(name))),
    ...leakedSkills(user, plan).map((path) => ({ path, enabled: false })),
  ];

  const diagnostics: Diagnostic[] = [];
  if (
    ["keyring", "auto"].includes(String(config.cli_auth_credentials_store)) &&
    !statIfPresent(join(folder, "auth.json"))
  ) {
    const hint = 'Set cli_auth_credentials_store = "file" in config.toml, and run `codex login` once.';
    diagnostics.push(
      diagnostic(
        "not-carried",
        "Codex keeps your login in the keyring, under the path of its home, so this session is logged out.",
        { file, hint },
      ),
    );
  }

  const profiles = namesIn(folder)
    .filter((name) => name.endsWith(".config.toml"))
    .map((name) => {
      const path = join(folder, name);
      const profile = anchored(parseToml(readIfPresent(path) ?? "", path), folder);
      return [name, `${stringify({ ...profile, hooks: retrusted(profile.hooks, folder, home) })}\n`];
    });
  const commands = [text, readIfPresent(join(folder, "hooks.json")) ?? ""]
    .flatMap((content) => content.split("\n"))
    .filter((line) => line.includes("CODEX_HOME"));
  return {
    env: { CODEX_HOME: home },
    args,
    // The config is a copy, because Codex would write through a link into the user's.
    seeds: {
      ...Object.fromEntries(profiles),
      ...instructionsIn(folder),
      "config.toml": `${stringify({ ...config, hooks: retrusted(config.hooks, folder, home), skills: { ...skills, config: hidden } })}\n`,
    },
    copies: carry(folder, "", unique([...COPIED, ...mentionedIn(folder, commands.join("\n"), NEVER_COPIED)])),
    kept: [
      // A refresh token works once, so a copied login would log the user out.
      ...keep("file", folder, "", ["auth.json", ".credentials.json"]),
      ...keep("log", folder, "", ["history.jsonl", "session_index.jsonl"]),
      ...keep("folder", folder, "", ["sessions", "archived_sessions"]),
    ],
    links: carry(folder, "", ["plugins"]),
    diagnostics,
  };
}
