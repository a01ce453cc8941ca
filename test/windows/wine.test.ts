// skillc and its bridge on Node's Windows build. No client runs here: the tests start the hooks as a client would.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import fs from "fs-extra";
import { afterAll, beforeAll, expect, test } from "vitest";
import { BINARY, compile } from "../support/compile.ts";
import { folder, PLUGIN, put, REPO, read, skill, snapshot } from "../support/files.ts";

const HOME = folder({}, "home");
const DRIVE = join(HOME, ".wine/drive_c");
const NODE = join(REPO, ".tools/windows-node/node.exe");
const ENV = {
  HOME,
  PATH: "/usr/bin:/bin",
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml=",
  WINEPATH: "C:\\node;C:\\tools",
};
const json = JSON.stringify;

beforeAll(() => {
  const wine = (...args) => spawnSync("wine", args, { env: ENV, stdio: "ignore" });
  wine("wineboot", "-i");
  wine("reg", "add", "HKCU\\Software\\Wine", "/v", "Version", "/d", "win10", "/f");
  fs.copySync(NODE, join(DRIVE, "node/node.exe"));
  fs.copySync(dirname(BINARY), join(DRIVE, "skillc"));
});
afterAll(() => void spawnSync("wineserver", ["-k"], { env: ENV }));

/** Wine cannot give Node a Unix pipe, so its streams are files. */
async function node(args, { cwd, input = "", env = {} }) {
  const streams = folder({ in: input, out: "", err: "" }, "streams");
  const stdio = ["in", "out", "err"].map((name) => fs.openSync(join(streams, name), "r+"));
  const [status] = await once(
    spawn("wine", ["C:\\node\\node.exe", ...args], { cwd, env: { ...ENV, ...env }, stdio }),
    "exit",
  );
  stdio.forEach(fs.closeSync);
  return { status, stdout: read(streams, "out"), stderr: read(streams, "err") };
}

const skillc = (args, cwd) => node(["C:\\skillc\\skillc.cjs", ...args], { cwd });

/** A project on drive C, with a package installed for one client. */
async function installed(target, files) {
  const cwd = fs.mkdtempSync(join(DRIVE, "my project "));
  put(join(cwd, "pack"), files);
  const { status, stderr } = await skillc(["install", "./pack", "-t", target], cwd);
  expect(status, stderr).toBe(0);
  return { cwd, windowsPath: `C:\\${cwd.slice(DRIVE.length + 1)}` };
}

const guard = (handler) => ({ "hooks/hooks.json": json({ hooks: { PreToolUse: [{ hooks: [handler] }] } }) });

/** Runs the first hook of a Codex project, and gives the reason for its refusal. */
async function refusal({ cwd, windowsPath }, payload, env = {}) {
  const { command } = JSON.parse(read(cwd, ".codex/hooks.json")).hooks.PreToolUse[0].hooks[0];
  const [, script, key] = /^node -e "([^"]*)" "?([\w.-]+)/.exec(command);
  const { status, stdout, stderr } = await node(["-e", script, key], {
    cwd,
    env,
    input: json({ cwd: windowsPath, ...payload }),
  });
  expect([status, stderr]).toEqual([0, ""]);
  return JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecisionReason;
}

const adding = (path) => ({
  tool_name: "apply_patch",
  tool_input: { command: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` },
});

test("a build gives the same bytes as on Linux", async () => {
  const cwd = fs.mkdtempSync(join(DRIVE, "build "));
  fs.copySync(PLUGIN, join(cwd, "guarded-repo"));
  expect(await skillc(["build", "guarded-repo"], cwd)).toMatchObject({ status: 0 });
  expect(snapshot(join(cwd, "dist"))).toEqual(snapshot((await compile(PLUGIN)).out));
});

test.each([
  ["Write(src/**)", "src\\deep\\a.ts", "lib\\src\\a.ts"],
  ["Write(//c/secrets/*.key)", "C:\\Secrets\\a.key", "secrets\\a.key"],
])("`if: %s` holds for a path with backslashes", async (rule, refused, allowed) => {
  const project = await installed("codex", guard({ if: rule, command: "node", args: ["-e", "process.exit(2)"] }));
  expect([await refusal(project, adding(refused)), await refusal(project, adding(allowed))]).toEqual([
    "A hook blocked this.",
    undefined,
  ]);
});

test("a command goes to Git Bash, with forward slashes in the package's folder", async () => {
  // Git Bash does not run under Wine. A copy of Node stands in for it, and tells what it was given.
  put(DRIVE, {
    "Git/cmd/git.exe": "",
    "tell.cjs": `if (/bash/.test(process.execPath)) {
  require("fs").writeSync(2, JSON.stringify([process.execArgv, require("path").basename(process.argv[1]), process.env.CLAUDE_PLUGIN_ROOT]));
  process.exit(2);
}`,
  });
  fs.copySync(NODE, join(DRIVE, "Git/bin/bash.exe"));
  const command = '[ -n "$A" ] && exit 2';
  const project = await installed("codex", guard({ command }));
  const told = await refusal(project, adding("a"), {
    WINEPATH: "C:\\node;C:\\Git\\cmd",
    NODE_OPTIONS: "--require C:/tell.cjs",
  });
  expect(JSON.parse(told)).toEqual([
    ["-c"],
    command,
    `${project.windowsPath.replaceAll("\\", "/")}/.codex/skillc/pack/package`,
  ]);
});

test("a server behind a .cmd shim starts, and an & in its argument stays text", async () => {
  put(DRIVE, {
    "tools/serve.cmd": '@node "%~dp0serve.cjs" %*\r\n',
    "tools/serve.cjs": "console.log(JSON.stringify(process.argv.slice(2)))",
  });
  const given = ["a&echo.>injected", "b c"];
  const { cwd } = await installed("gemini", {
    ".mcp.json": json({ s: { command: "serve", args: [...given, "${CLAUDE_UNSET:-d}"] } }),
  });
  const { args } = JSON.parse(read(cwd, ".gemini/settings.json")).mcpServers.s;
  const { stdout } = await node(args, { cwd });
  expect([JSON.parse(stdout), fs.existsSync(join(cwd, "injected"))]).toEqual([[...given, "d"], false]);
});

test("a read-only subagent may use Get-Content, and not Set-Content", async () => {
  const project = await installed("codex", { "agents/r.md": skill("r", "x", "tools: Read") });
  const run = (command) => refusal(project, { agent_type: "r", tool_name: "Bash", tool_input: { command } });
  expect([await run("Get-Content src\\a.ts"), await run("Set-Content a x")]).toEqual([
    undefined,
    expect.stringContaining("may not use Bash"),
  ]);
});

test("an update waits for a file that another program has open", async () => {
  const { cwd } = await installed("codex", { "skills/a/SKILL.md": skill("a", "OLD") });
  put(cwd, { "pack/skills/a/SKILL.md": skill("a", "NEW") });
  // It lets go one second after the writer has begun to commit.
  const hold = `fs.openSync('.codex/skills/a/SKILL.md'); fs.writeFileSync('held', '');
setInterval(() => fs.existsSync('.codex/.skillc-work/journal.json') && setTimeout(process.exit, 1000), 50); setTimeout(process.exit, 30000)`;
  const holder = node(["-e", hold], { cwd });
  await expect.poll(() => fs.existsSync(join(cwd, "held")), { timeout: 30_000 }).toBe(true);
  expect(await skillc(["update"], cwd)).toMatchObject({ status: 0 });
  expect(read(cwd, ".codex/skills/a/SKILL.md")).toContain("NEW");
  await holder;
});
