// On Windows, Codex and Gemini CLI give a hook's command to PowerShell. These tests do the same, with PowerShell for Linux.
import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillc, start } from "../support/compile.ts";
import { folder, read } from "../support/files.ts";

const PWSH = execFileSync("sh", ["-c", "readlink -f $(command -v pwsh)"], { encoding: "utf8" }).trim();
// conda-forge's `pwsh` is a script that needs `dirname`.
const WITHOUT_NODE = folder({ dirname: { link: "/usr/bin/dirname" } }, "bin");
const WITH_NODE = `${dirname(process.execPath)}:/usr/bin:/bin`;

const CLIENTS = {
  codex: { file: ".codex/hooks.json", payload: { tool_name: "Bash" }, line: (command) => command },
  gemini: {
    file: ".gemini/settings.json",
    payload: { tool_name: "run_shell_command" },
    line: (command) => `${command}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }`,
  },
  claude: { file: ".claude/settings.json", payload: { tool_name: "Bash" }, line: (command) => command },
};

async function runHook(target, event, PATH) {
  const command = 'echo "refusé $CLAUDE_PLUGIN_ROOT" >&2; exit 2';
  const source = folder({ "hooks/hooks.json": JSON.stringify({ hooks: { [event]: [{ hooks: [{ command }] }] } }) });
  const cwd = folder({}, "project");
  expect(await skillc(["install", source, "-t", target], { cwd })).toMatchObject({ status: 0 });
  const { file, payload, line } = CLIENTS[target];
  const [hook] = Object.values(JSON.parse(read(cwd, file)).hooks)[0][0].hooks;
  const env = { PATH, HOME: join(cwd, ".."), CLAUDE_PROJECT_DIR: cwd, POWERSHELL_TELEMETRY_OPTOUT: "1" };
  const input = JSON.stringify({ ...payload, cwd, tool_input: { command: "ls" } });
  return { hook, ...(await start(PWSH, ["-NoProfile", "-Command", line(hook.command)], { cwd, env, input })) };
}

describe.each(Object.keys(CLIENTS))("%s", (target) => {
  test("a guard refuses in JSON, with status 0", async () => {
    const { status, stdout } = await runHook(target, "PreToolUse", WITH_NODE);
    const { decision, reason, hookSpecificOutput } = JSON.parse(stdout);
    expect([status, decision ?? hookSpecificOutput.permissionDecision]).toEqual([
      0,
      target === "claude" ? "block" : "deny",
    ]);
    expect(reason ?? hookSpecificOutput.permissionDecisionReason).toMatch(/^refusé .*package$/);
  });

  test("without Node, a guard ends in a way that the client takes for a refusal", async () => {
    const { status, stderr, hook } = await runHook(target, "PreToolUse", WITHOUT_NODE);
    expect(stderr).toContain("node");
    expect([status, hook.onFailure]).toEqual(target === "gemini" ? [2, undefined] : [1, "block"]);
  });
});

test.each(["Stop", "UserPromptSubmit"])("a %s hook blocks on Codex with status 0", async (event) => {
  const { status, stdout } = await runHook("codex", event, WITH_NODE);
  expect([status, JSON.parse(stdout).decision]).toEqual([0, "block"]);
});
