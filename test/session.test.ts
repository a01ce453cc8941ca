// What needs no real client. A shell script stands in for the program.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createSession } from "../src/index.ts";
import { BINARY, codesOf, skillc, start } from "./support/compile.ts";
import { EXAMPLE, folder, PLUGIN, put, read, skill } from "./support/files.ts";

function userWith(files = {}, script = "exit 0") {
  const HOME = folder({ ...files, "bin/codex": { text: `#!/bin/sh\n${script}`, mode: 0o755 } }, "it's home");
  return {
    env: { HOME, PATH: `${HOME}/bin:/usr/bin:/bin` },
    cwd: HOME,
    homes: () => readdirSync(join(HOME, ".local/state/skillc/homes")),
  };
}

test("a session is private, takes several sources and a selection, and goes with its block", async () => {
  const user = userWith();
  const other = folder({ "a/SKILL.md": skill("a", "x", "tags: [Ops]"), "b/SKILL.md": skill("b") });
  {
    await using session = await createSession({
      ...user,
      target: "codex",
      source: [EXAMPLE, other],
      skills: ["pr-review"],
      tags: ["ops"],
    });
    expect(statSync(session.path).mode & 0o777).toBe(0o700);
    expect(["skills", "prompts"].map((name) => readdirSync(join(session.env.CODEX_HOME, name)))).toEqual([
      ["a", "pr-review"],
      ["pr-review.md"],
    ]);
  }
  expect(user.homes()).toEqual([]);
  await expect(createSession({ ...user, target: "codex", source: EXAMPLE, skills: ["pr-reviw"] })).rejects.toThrow(
    'Did you mean "pr-review"?',
  );
});

test("Claude's session names its plugins, and takes in the caller's own settings", async () => {
  const user = userWith({
    "mine/given.json": JSON.stringify({ model: "mine", permissions: { deny: ["Read(/secrets/**)"] } }),
  });
  await using session = await createSession({
    ...user,
    target: "claude",
    source: EXAMPLE,
    args: ["--settings=mine/given.json", "-p"],
  });
  expect(JSON.parse(read(session.path, "settings.json"))).toMatchObject({
    model: "mine",
    disableBundledSkills: true,
    permissions: { deny: [`Read(/${user.cwd}/mine/secrets/**)`] },
  });
  expect(session.args.slice(-3)).toEqual(["--settings", join(session.path, "settings.json"), "-p"]);
  expect(session.plugins).toEqual([{ type: "local", path: join(session.path, "plugins/team-skills") }]);
});

test("an empty list of sources does not mean the current folder", async () => {
  const user = { ...userWith(), cwd: PLUGIN };
  await using session = await createSession({ ...user, target: "codex", source: [] });
  expect(readdirSync(session.path).filter((name) => ["hooks.json", "skills", "skillc"].includes(name))).toEqual([]);
  await expect(createSession({ ...user, target: "codex", source: "" })).rejects.toThrow("empty");
});

test.each([
  ["claude", ["--bare"]],
  ["claude", ["--safe-mode"]],
  ["claude", ["--settings", '{"disableAllHooks":true}']],
  ["codex", ["exec", "--ignore-user-config"]],
  ["codex", ["--disable", "hooks"]],
  ["codex", ["-c", "features.hooks=false"]],
  ["gemini", ["--acp"]],
  ["gemini", ["--experimental-acp"]],
])("a guarded session on %s refuses %j, and another takes it", async (target, args) => {
  const user = userWith();
  await expect(createSession({ ...user, target, args, source: PLUGIN })).rejects.toMatchObject({
    diagnostics: [{ code: "guard-off" }],
  });
  await using session = await createSession({ ...user, target, args, source: EXAMPLE });
  expect(codesOf(session)).not.toContain("guard-off");
});

test.each([
  ["claude", { ".claude/settings.json": '{"disableAllHooks":true}' }, "disableAllHooks"],
  ["codex", { ".codex/config.toml": "[features]\nhooks = false" }, "`hooks` is off"],
  ["gemini", { ".gemini/settings.json": '{"hooksConfig":{"enabled":false}}' }, "hooksConfig"],
  ["gemini", {}, "--acp"],
])("a guarded session on %s with %j warns of %s", async (target, files, cause) => {
  await using session = await createSession({ ...userWith(files), target, source: PLUGIN });
  expect(session.diagnostics.at(-1)).toMatchObject({ code: "guard-off", message: expect.stringContaining(cause) });
});

test("a keyring login is reported, and settings that do not parse stop the session", async () => {
  const open = (config) =>
    createSession({ ...userWith({ ".codex/config.toml": config }), target: "codex", source: EXAMPLE });
  expect((await open('cli_auth_credentials_store = "keyring"')).diagnostics.at(-1)).toMatchObject({
    code: "not-carried",
    hint: expect.stringContaining("codex login"),
  });
  await expect(open("[broken")).rejects.toMatchObject({ diagnostics: [{ code: "invalid-shared-file", line: 1 }] });
});

test("a login from the session does not undo the user's logout", async () => {
  const user = userWith({ ".gemini/oauth_creds.json": "old" });
  const session = await createSession({ ...user, target: "gemini", source: EXAMPLE });
  execFileSync("rm", [join(session.path, ".gemini/oauth_creds.json"), join(user.cwd, ".gemini/oauth_creds.json")]);
  put(session.path, { ".gemini/oauth_creds.json": "refreshed" });
  await session.dispose();
  expect(existsSync(join(user.cwd, ".gemini/oauth_creds.json"))).toBe(false);
});

describe("run", () => {
  const run = (user, ...args) => skillc(["run", EXAMPLE, "-t", "codex", "--", ...args], user);
  const WAIT = "trap 'exit 7' INT TERM; echo $$; while :; do sleep 0.05; done";

  test("passes arguments and the exit status on", async () => {
    const user = userWith({}, 'printf "%s|" "$@"; exit 3');
    expect(await run(user, "--json", "1.10", "a b")).toMatchObject({ status: 3, stdout: "--json|1.10|a b|" });
    expect(user.homes()).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM"])("forwards %s, and removes the home", async (signal) => {
    const user = userWith({}, WAIT);
    const running = run(user);
    await expect.poll(() => running.output.stdout, { timeout: 20_000 }).not.toBe("");
    running.child.kill(signal);
    expect([(await running).status, user.homes()]).toEqual([7, []]);
  });

  test("sweeps the home of a killed run, once its client has ended too", async () => {
    const user = userWith({}, `[ "$1" ] && exit 0; ${WAIT}`);
    const running = run(user);
    await expect.poll(() => running.output.stdout, { timeout: 20_000 }).not.toBe("");
    // The run records its client just after it has started it.
    const record = () => read(user.cwd, ".local/state/skillc/homes", user.homes()[0], ".skillc-session.json");
    await expect.poll(() => JSON.parse(record()).pids).toHaveLength(2);
    running.child.kill("SIGKILL");
    await run(user, "once");
    expect(user.homes()).toHaveLength(1);
    process.kill(Number(running.output.stdout));
    await running;
    await expect.poll(() => run(user, "once").then(user.homes), { timeout: 20_000 }).toEqual([]);
  });

  test("names the install command of a missing client", async () => {
    const { status, stderr } = await skillc(["run", EXAMPLE, "-t", "gemini"], { env: { PATH: folder() } });
    expect([status, stderr]).toEqual([1, expect.stringContaining("npm install -g @google/gemini-cli")]);
  });
});

describe("home", () => {
  const inShell = (user, script) => start("sh", ["-c", script, process.execPath, BINARY, EXAMPLE], user);

  test("prints exports that a shell can evaluate, and prune clears it after that shell", async () => {
    const user = userWith();
    const { stdout } = await inShell(
      user,
      'eval "$("$0" "$1" home "$2" -t codex 2>/dev/null; true)"; ls "$CODEX_HOME/prompts"; "$0" "$1" home --prune',
    );
    expect(stdout).toMatch(/pr-review.md[\s\S]*Removed 0 homes; 1 still in use/);
    expect((await skillc(["home", "--prune"], user)).stdout).toBe("Removed 1 home.\n");
  });

  test("a second one in the same shell starts from the user's own folder again", async () => {
    const user = userWith({ "mine/AGENTS.md": "MINE" });
    const take = 'eval "$("$0" "$1" home "$2" -t codex)"';
    const { stdout } = await inShell(
      user,
      `export CODEX_HOME="$PWD/mine"; ${take}; echo SESSION >> "$CODEX_HOME/AGENTS.md"; ${take}; cat "$CODEX_HOME/AGENTS.md"`,
    );
    expect(stdout).toBe("MINE");
  });

  test("prints JSON and PowerShell, and removes only a session's home", async () => {
    const user = userWith();
    const { path, env, args } = JSON.parse((await skillc(["home", EXAMPLE, "-t", "gemini", "--json"], user)).stdout);
    expect([env, args]).toEqual([{ GEMINI_CLI_HOME: path }, []]);
    expect((await skillc(["home", EXAMPLE, "-t", "codex", "--shell", "powershell"], user)).stdout).toMatch(
      /^\$env:CODEX_HOME = '.*it''s home.*'$/m,
    );
    expect((await skillc(["home", "--remove", join(user.cwd, "bin")], user)).status).toBe(1);
    expect([(await skillc(["home", "--remove", path], user)).status, existsSync(path)]).toEqual([0, false]);
  });
});

test("verify reports a missing client as skipped, and fails if nothing was checked", async () => {
  const { status, stdout } = await skillc(["verify", EXAMPLE, "--json"], { env: { PATH: folder() } });
  expect([status, ...JSON.parse(stdout).clients.map((client) => client.status)]).toEqual([
    1,
    "skipped",
    "skipped",
    "skipped",
  ]);
});
