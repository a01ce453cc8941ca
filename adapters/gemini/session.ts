import { join } from "node:path";
import { printJson } from "../../src/emit/print.ts";
import { namesIn, readIfPresent, realPathOf } from "../../src/files/system.ts";
import { carry, keep, listOf, mentionedIn, readSettings, tableOf } from "../../src/launch/user-files.ts";
import type { SessionSetup, User } from "../../src/model/client.ts";
import type { Plan } from "../../src/model/plan.ts";
import { unique } from "../../src/util/collections.ts";
import { withoutBlock } from "../../src/write/block.ts";
import { userFolder } from "./folders.ts";
import { installedExtensions } from "./installed-extensions.ts";

const BUILT_IN_SKILLS = ["antigravity-support", "skill-creator"];
const COPIED = [
  "policies",
  "agents",
  "trustedFolders.json",
  "trusted_hooks.json",
  "projects.json",
  "state.json",
  "keybindings.json",
  "mcp-server-enablement.json",
  "installation_id",
  "acknowledgments",
  "system.md",
  ".env",
];
const LOGINS = ["oauth_creds.json", "google_accounts.json", "mcp-oauth-tokens.json", "gemini-credentials.json"];
const NEVER_COPIED = [...LOGINS, "settings.json", "GEMINI.md", "skills", "commands", "extensions", "tmp", "history"];

export function session(home: string, user: User, plan: Plan, args: string[]): SessionSetup {
  const folder = userFolder(user);
  const settings = readSettings(join(folder, "settings.json"));
  const contextFile = join(folder, "GEMINI.md");
  // A block from a global install holds the user's other skills.
  const instructions = withoutBlock(readIfPresent(contextFile) ?? "", contextFile);
  const context = tableOf(settings.context);
  const skills = tableOf(settings.skills);

  // In the user's home folder, their skills would come back as the workspace's.
  const isAtHome = realPathOf(join(user.cwd, ".gemini")) === realPathOf(folder);
  const leaked = isAtHome
    ? [folder, join(user.cwd, ".agents")].flatMap((parent) => namesIn(join(parent, "skills")))
    : [];
  const ours = new Set(plan.exposed.flatMap(({ name, listing }) => (listing === "description" ? name : [])));
  const disabled = unique([...listOf(skills.disabled), ...BUILT_IN_SKILLS, ...leaked]).filter(
    (name) => !ours.has(name),
  );
  const includeDirectories = listOf(context.includeDirectories).filter(
    (path) => !/\.gemini[\\/](skillc[\\/])?skills[\\/]/.test(path),
  );
  const mentions = [
    instructions.match(/(?<=^|\s)@\S+/g) ?? [],
    context.fileName ?? [],
    JSON.stringify(settings).match(/GEMINI_CLI_HOME[^"]*/g) ?? [],
  ]
    .flat()
    .join(" ");
  const extensions = installedExtensions(folder);

  return {
    env: { GEMINI_CLI_HOME: home },
    args,
    seeds: {
      ...extensions.seeds,
      ".gemini/settings.json": printJson({
        ...settings,
        context: { ...context, includeDirectories },
        skills: { ...skills, enabled: true, disabled },
      }),
      ".gemini/GEMINI.md": instructions,
    },
    links: extensions.links,
    copies: [
      ...extensions.copies,
      ...carry(folder, ".gemini", unique([...COPIED, ...mentionedIn(folder, mentions, NEVER_COPIED)])),
      ...carry(join(folder, ".."), "", [".env"]),
    ],
    kept: [...keep("file", folder, ".gemini", LOGINS), ...keep("folder", folder, ".gemini", ["tmp", "history"])],
    diagnostics: [],
  };
}
