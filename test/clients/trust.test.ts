// Codex's trust in hooks. Each expected value is what `codex app-server` says, or what `codex exec` does.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import fs from "fs-extra";
import { expect, test } from "vitest";
import { BINARY, skillc, start } from "../support/compile.ts";
import { folder, put, REPO, read, skill } from "../support/files.ts";
import { shell, startAgent, write } from "./calls.ts";
import { terminal } from "./harness.ts";
import { scriptedUser } from "./installed.ts";
import { json, madeUpUser, prompting } from "./users.ts";

const guard = (name, command = `grep -q 'touch ${name}' && exit 2; exit 0`) => ({
  "hooks/hooks.json": json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } }),
});

async function listHooks({ cwd, env }) {
  const server = spawn("codex", ["app-server"], { cwd, env });
  const send = (message) => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } });
  for await (const line of createInterface({ input: server.stdout })) {
    const { id, result } = JSON.parse(line);
    if (id === 1)
      for (const message of [{ method: "initialized" }, { id: 2, method: "hooks/list", params: {} }]) send(message);
    if (id !== 2) continue;
    server.stdin.end();
    return result.data[0].hooks;
  }
}

/** The state of each hook, by its package or its command. */
async function states(user) {
  const nameOf = (command) => /skillc\/([\w-]+)\//.exec(command)?.[1] ?? command;
  return Object.fromEntries(
    (await listHooks(user)).map(({ command, enabled, trustStatus }) => [
      nameOf(command),
      enabled ? trustStatus : "off",
    ]),
  );
}

/** Adds three hooks of the user's below those that are there: one trusted, one turned off, and one never reviewed. */
async function addOwnHooks(user, file, config) {
  const { hooks } = JSON.parse(read(file));
  hooks.PreToolUse.push(
    ...["true mine", "true off", "true new"].map((command) => ({ hooks: [{ type: "command", command }] })),
  );
  fs.writeFileSync(file, json({ hooks }));
  for (const { key, command, currentHash } of await listHooks(user)) {
    if (/^true (mine|off)/.test(command))
      fs.appendFileSync(
        config,
        `\n[hooks.state.${json(key)}]\nenabled = ${command === "true mine"}\ntrusted_hash = "${currentHash}"\n`,
      );
  }
  return { "true mine": "trusted", "true off": "off", "true new": "untrusted" };
}

test.each([[[]], [["--global"]]])(
  "no install, update or uninstall %j changes the trust in another hook",
  async (flags) => {
    const user = await madeUpUser({ codex: undefined });
    const run = async (...args) => expect(await skillc([...args, ...flags], user)).toMatchObject({ status: 0 });
    const [one, two, three] = ["one", "two", "three"].map((name) => folder(guard(name), name));
    await run("install", one, "-t", "codex", "--yes");
    await run("install", two, "-t", "codex");
    await run("install", three, "-t", "codex", "--yes");
    const own = await addOwnHooks(
      user,
      join(flags.length > 0 ? user.home : user.cwd, ".codex/hooks.json"),
      join(user.home, ".codex/config.toml"),
    );
    const others = { two: "untrusted", three: "trusted", ...own };
    expect(await states(user)).toEqual({ one: "trusted", ...others });

    put(one, guard("changed"));
    await run("update", "one");
    expect(await states(user)).toEqual({ one: "untrusted", ...others });
    await run("update", "one", "--yes");
    expect(await states(user)).toEqual({ one: "trusted", ...others });
    await run("uninstall", "two");
    expect(await states(user)).toEqual({ one: "trusted", three: "trusted", ...own });
  },
);

test("neither does a build into a home, nor an uninstall that is killed and run again", async () => {
  const user = await madeUpUser({ codex: undefined });
  const source = folder(guard("one"), "one");
  await skillc(["build", source, "-t", "codex"], user);
  const home = join(user.cwd, "dist/codex");
  const inHome = { cwd: user.cwd, env: { ...user.env, CODEX_HOME: home } };
  const own = await addOwnHooks(inHome, join(home, "hooks.json"), join(home, "config.toml"));
  put(source, guard("changed"));
  await skillc(["build", source, "-t", "codex"], user);
  expect(await states(inHome)).toEqual({ one: "untrusted", ...own });

  for (let step = 1, isKilled = true; isKilled; step += 3) {
    const next = await madeUpUser({ codex: undefined });
    await skillc(["install", source, "-t", "codex", "--yes"], next);
    await addOwnHooks(next, join(next.cwd, ".codex/hooks.json"), join(next.home, ".codex/config.toml"));
    const env = {
      ...next.env,
      FAULT: `kill:${step}`,
      NODE_OPTIONS: `--require ${join(REPO, "test/support/fault.cjs")}`,
    };
    isKilled = (await skillc(["uninstall", "one"], { cwd: next.cwd, env })).signal !== null;
    await skillc(["uninstall", "one"], next);
    expect(await states(next), `killed at change ${step}`).toEqual(own);
  }
});

test("without a yes, an install says that the hooks are off. With one they guard, and an uninstall leaves no trace", async () => {
  const user = await scriptedUser("codex");
  const config = read(user.home, ".codex/config.toml");
  const source = folder(guard("no"));
  const tryCall = () => user.ask("go", shell.codex("touch no")).then(() => existsSync(join(user.cwd, "no")));
  expect((await skillc(["install", source, "-t", "codex"], user)).stderr).toMatch(
    /hooks are off in Codex[\s\S]*grep -q 'touch no'/,
  );
  expect([await tryCall(), read(user.home, ".codex/config.toml")]).toEqual([true, config]);

  fs.rmSync(join(user.cwd, "no"));
  const tui = terminal([process.execPath, BINARY, "install"], user.env, user.cwd);
  await tui.shows(/grep -q 'touch no'[\s\S]*Accept\?/);
  await tui.choose("y");
  await tui.shows(/ended with 0/);
  expect(await tryCall()).toBe(false);
  await skillc(["uninstall", "pack"], user);
  expect(read(user.home, ".codex/config.toml")).toBe(config);
});

test("an install never trusts a project, and says where its hooks cannot load", async () => {
  const user = await madeUpUser({ codex: undefined });
  const install = (cwd) => skillc(["install", folder(guard("no")), "-t", "codex", "--yes"], { ...user, cwd });
  const cwd = folder({}, "other");
  expect((await install(cwd)).stderr).toContain("Codex does not trust this project yet");
  expect(await listHooks({ ...user, cwd })).toEqual([]);

  await start(
    "sh",
    [
      "-c",
      "git init -q && git -c user.name=a -c user.email=a@example.com commit -q --allow-empty -m a && git worktree add -q ../tree",
    ],
    user,
  );
  const tree = join(user.home, "tree");
  expect((await install(tree)).stderr).toContain("Codex runs the hooks of the main checkout");
  expect(await listHooks({ ...user, cwd: tree })).toEqual([]);
});

test.each([
  ["reader", "gpt-5.5"],
  ["reader", "unknown-model"],
  ["reader_limited", "gpt-5.5"],
])(
  "while the hooks are untrusted, no subagent %s on %s has both its instructions and a way to write",
  async (role, model) => {
    const calls = [];
    const user = await madeUpUser({
      codex: async ({ text }, index) => {
        if (index === 0) return [startAgent.codex(role)];
        if (!text.includes("THE-PROMPT")) return calls.length > 0 ? [calls.shift()] : "done";
        return new Promise((resolve) => setTimeout(resolve, 3000, "done"));
      },
    });
    if (role === "reader") calls.push(shell.codex("touch shelled"), write.codex("", "written"));
    await skillc(
      ["install", folder({ "agents/reader.md": skill("reader", "READER-STEPS", "tools: Read") }), "-t", "codex"],
      user,
    );
    await start("codex", ["-m", model, ...prompting.codex("THE-PROMPT")], user);
    expect(user.sent("codex")).toMatch(/needs-trusted-hooks|has to trust this package's hooks/);
    expect(user.sent("codex")).not.toContain("READER-STEPS");
    expect(["shelled", "written"].filter((name) => existsSync(join(user.cwd, name)))).toEqual([]);
  },
);
