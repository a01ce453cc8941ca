import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { skill } from "./files.ts";

/** A project with skills, hooks, servers and config of its own, saved in many styles. */
export const OWN_FILES = {
  ".claude/skills/mine/SKILL.md": skill("mine"),
  ".claude/settings.json":
    '{\r\n\t"hooks": {\r\n\t\t"PreToolUse": [{ "matcher": "Bash", "hooks": [{ "type": "command", "command": "touch own-hook" }] }]\r\n\t}\r\n}',
  ".mcp.json": { text: '{"mcpServers":{"own":{"command":"true"}}}\n', mode: 0o600 },
  ".codex/skills/mine/SKILL.md": skill("mine"),
  ".codex/config.toml": { link: "../dotfiles/codex.toml" },
  "dotfiles/codex.toml": '# Mine\n[mcp_servers.own] # kept\ncommand = "true"\nenabled = false\n\n# The end',
  ".codex/hooks.json":
    '{ "hooks": { "PreToolUse": [ { "hooks": [ { "type": "command", "command": "touch own-hook" } ] } ], "SessionStart": [ ] } }',
  ".gemini/settings.json":
    '// Mine\n{\n    "mcpServers": {}, // none yet\n    "hooks": {\n        "BeforeTool": [\n            { "hooks": [{ "type": "command", "command": "touch own-hook" }] } // last\n        ]\n    }\n}\n',
  "GEMINI.md": "# Mine\n\nNo newline",
};

/** Every file, link and folder, with its mode. */
export function everything(root) {
  const describe = (file) => {
    const stats = lstatSync(file);
    return `${stats.mode.toString(8)} ${stats.isSymbolicLink() ? readlinkSync(file) : stats.isFile() ? readFileSync(file, "latin1") : ""}`;
  };
  return Object.fromEntries(
    readdirSync(root, { recursive: true })
      .sort()
      .map((path) => [path, describe(join(root, path))]),
  );
}
