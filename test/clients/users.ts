// Made-up users, each with a login, skills, instructions and a deny rule of their own, and a client that talks to a stand-in.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { startStandIn } from "../../src/launch/stand-in.ts";
import { adapterFor } from "../../src/registry.ts";
import { folder, put, skill } from "../support/files.ts";
import { PATH } from "./harness.ts";

export const json = (value) => JSON.stringify(value, null, 2);

const SETUPS = {
  claude: (url, cwd) => ({
    files: {
      ".claude/settings.json": json({
        env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "users-secret-key" },
        permissions: {
          allow: ["Bash", "Write", "mcp__plugin_guarded-repo_todos", "mcp__plugin_pack_probe", "mcp__todos"],
          deny: ["Bash(touch denied*)"],
        },
      }),
      ".claude.json": json({
        hasCompletedOnboarding: true,
        customApiKeyResponses: { approved: ["users-secret-key"] },
        projects: { [cwd]: { hasTrustDialogAccepted: true } },
      }),
      ".claude/CLAUDE.md": "USER-INSTRUCTIONS\n@notes.md",
      ".claude/notes.md": "USER-IMPORT",
      ".claude/commands/git/users-command.md": "Does the job of users-command.",
      ".claude/skills/users-own/SKILL.md": skill("users-own"),
    },
    env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1", DISABLE_TELEMETRY: "1", DISABLE_AUTOUPDATER: "1" },
  }),
  codex: (url, cwd) => ({
    files: {
      ".codex/config.toml": `# my settings
model = "gpt-5.5"
model_provider = "gateway"
approval_policy = "never"
sandbox_mode = "workspace-write"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.gateway]
name = "gateway"
base_url = "${url}/v1"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0

[projects.${JSON.stringify(cwd)}]
trust_level = "trusted"
`,
      ".codex/auth.json": json({ OPENAI_API_KEY: "users-secret-key" }),
      ".codex/rules/mine.rules": 'prefix_rule(pattern=["touch", "denied"], decision="forbidden")\n',
      ".codex/AGENTS.md": "USER-INSTRUCTIONS USER-IMPORT",
      ".codex/skills/users-own/SKILL.md": skill("users-own"),
    },
    env: {},
  }),
  gemini: (url, cwd) => ({
    files: {
      ".gemini/settings.json": `// my settings\n${json({
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-flash" },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      })}\n`,
      ".gemini/.env": "GEMINI_API_KEY=users-secret-key\n",
      ".gemini/trustedFolders.json": json({ [cwd]: "TRUST_FOLDER" }),
      ".gemini/policies/mine.toml": `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "touch denied"\ndecision = "deny"\npriority = 200\n\n[[rule]]\ntoolName = ["run_shell_command", "write_file", "replace", "mcp_todos_find", "mcp_probe_tell"]\ndecision = "allow"\npriority = 100\n`,
      ".gemini/GEMINI.md": "USER-INSTRUCTIONS\n@./notes.md\n",
      ".gemini/notes.md": "USER-IMPORT",
      ".gemini/skills/users-own/SKILL.md": skill("users-own"),
    },
    env: { GOOGLE_GEMINI_BASE_URL: url },
  }),
};

/** `scripts` names the clients that the user has, each with its stand-in's script. The project lies in the user's home. */
export async function madeUpUser(scripts, onFinished = onTestFinished) {
  const home = folder(
    { ".agents/skills/users-shared/SKILL.md": skill("users-shared"), "project/README.md": "A project" },
    "home",
  );
  const cwd = join(home, "project");
  // Codex sets up no helper programs for a home that lies in the temp folder.
  const env = { PATH, HOME: home, TMPDIR: folder({}, "tmp"), LANG: "C.UTF-8", DO_NOT_TRACK: "1" };
  const models = {};
  for (const [target, script] of Object.entries(scripts)) {
    const model = await startStandIn((await adapterFor(target).client()).protocol, script);
    onFinished(() => model.close());
    const setup = SETUPS[target](model.url, cwd);
    put(home, setup.files);
    Object.assign(env, setup.env);
    models[target] = model;
  }
  const sent = (target) => models[target].requests.map(({ text }) => text).join("\n");
  const homes = () => readdirSync(join(home, ".local/state/skillc/homes"));
  return { home, cwd, env, models, sent, homes };
}

/** The arguments for one prompt. */
export const prompting = {
  claude: (prompt) => ["-p", prompt],
  codex: (prompt) => ["exec", "--skip-git-repo-check", prompt],
  gemini: (prompt) => ["-p", prompt],
};
