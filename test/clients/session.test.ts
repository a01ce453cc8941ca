import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { hookHash } from "../../adapters/codex/trust.ts";
import { createSession } from "../../src/index.ts";
import { BINARY, skillc, start } from "../support/compile.ts";
import { EXAMPLE, folder, put, REPO, read, skill, snapshot } from "../support/files.ts";
import { shell } from "./calls.ts";
import { inTurn, processesIn, TARGETS, terminal } from "./harness.ts";
import { json, madeUpUser, prompting } from "./users.ts";

const run = (user, target, args, source = EXAMPLE, flags = []) =>
  skillc(["run", source, "--target", target, ...flags, "--", ...args], user);
const HISTORY =
  /^(\.claude\/(projects|backups|sessions|shell-snapshots|session-env|plugins)\/|\.claude\/\.last-cleanup|\.claude\.json|\.codex\/(sessions\/|history|session_index)|\.gemini\/(tmp|history)\/|project\/|\.cache\/claude)/;
const withoutHistory = (home) => Object.entries(snapshot(home)).filter(([path]) => !HISTORY.test(path));

describe.each(TARGETS)("%s", (target) => {
  test("has the package's skills and the user's login, rules and instructions, and changes nothing", async () => {
    const user = await madeUpUser({ [target]: inTurn(shell[target]("touch denied"), shell[target]("touch allowed")) });
    put(user.cwd, {
      [{ claude: "CLAUDE.md", codex: "AGENTS.md", gemini: "GEMINI.md" }[target]]: "PROJECT-INSTRUCTIONS",
    });
    const before = withoutHistory(user.home);
    const { status, stderr } = await run(user, target, prompting[target]("hello"));
    expect(status, stderr).toBe(0);
    for (const text of [
      "Checks that an npm package is ready",
      "USER-INSTRUCTIONS",
      "USER-IMPORT",
      "PROJECT-INSTRUCTIONS",
    ])
      expect(user.sent(target)).toContain(text);
    expect(user.sent(target).match(/users-own|users-shared|users-command|skill-creator/)?.[0]).toBeUndefined();
    expect(user.models[target].requests[0].text.match(/USER-INSTRUCTIONS/g)).toHaveLength(1);
    expect(JSON.stringify(user.models[target].requests[0].headers)).toContain("users-secret-key");
    expect(["denied", "allowed"].map((name) => existsSync(join(user.cwd, name)))).toEqual([false, true]);
    expect(withoutHistory(user.home)).toEqual(before);
    expect(user.homes()).toEqual([]);
  });

  test("hides the user's skills when it starts in their home folder", async () => {
    const user = await madeUpUser({ [target]: undefined });
    const { status, stderr } = await run(
      { cwd: user.home, env: { ...user.env, GEMINI_CLI_TRUST_WORKSPACE: "true" } },
      target,
      prompting[target]("hello"),
    );
    expect(status, stderr).toBe(0);
    expect(user.sent(target).match(/users-own|users-shared|release-check/g)).toContain("release-check");
    expect(user.sent(target).match(/(- |<name>)users-(own|shared)/)?.[0]).toBeUndefined();
  });

  test("reads a skill's references without asking, and puts no secret on a command line", async () => {
    let file_path = "";
    const steps = {
      claude: () => [
        { name: "Skill", input: { skill: "team-skills:release-check" } },
        { name: "Read", input: { file_path } },
      ],
      codex: () => [shell.codex(`cat '${file_path}'`)],
      gemini: () => [
        { name: "activate_skill", input: { name: "release-check" } },
        { name: "read_file", input: { file_path } },
      ],
    }[target];
    const user = await madeUpUser({ [target]: (request, index) => inTurn(...steps())(request, index) });
    await using session = await createSession({
      ...user,
      target,
      source: EXAMPLE,
      providers: { gemini: { mode: "native" } },
    });
    file_path = join(
      session.path,
      { claude: "plugins/team-skills", codex: "", gemini: ".gemini" }[target],
      "skills/release-check/references/checks.md",
    );
    await start(session.command, [...session.args, ...prompting[target]("release")], {
      cwd: user.cwd,
      env: { ...user.env, ...session.env },
    });
    expect(user.sent(target)).toContain("Never move a published tag");
    expect(JSON.stringify([session.args, session.env])).not.toContain("users-secret-key");
  });

  test("resumes a conversation after its home is gone", async () => {
    const user = await madeUpUser({ [target]: undefined });
    await run(user, target, prompting[target]("REMEMBER-THIS"));
    const resume = {
      claude: ["--continue", "-p", "again"],
      codex: ["exec", "--skip-git-repo-check", "resume", "--last", "again"],
      gemini: ["--resume", "latest", "-p", "again"],
    }[target];
    await run(user, target, resume);
    expect(user.models[target].requests).toHaveLength(2);
    expect(user.models[target].requests[1].text).toContain("REMEMBER-THIS");
  });

  test("keeps the user's guard hook and MCP server", async () => {
    const user = await madeUpUser({ [target]: inTurn(shell[target]("touch guarded")) });
    const hooks = (event) => ({ [event]: [{ hooks: [{ type: "command", command: "echo USER-GUARD >&2; exit 2" }] }] });
    const server = {
      command: process.execPath,
      args: [join(REPO, "test/support/mcp-server.mjs"), join(user.home, "server-started")],
    };
    const extend = (path, more) =>
      put(user.home, { [path]: json({ ...JSON.parse(read(user.home, path).replace("// my settings", "")), ...more }) });
    if (target === "claude") {
      extend(".claude/settings.json", { hooks: hooks("PreToolUse") });
      extend(".claude.json", { mcpServers: { mine: server } });
    } else if (target === "gemini")
      extend(".gemini/settings.json", { hooks: hooks("BeforeTool"), mcpServers: { mine: server } });
    else {
      const key = `${user.home}/.codex/hooks.json:pre_tool_use:0:0`;
      const trust = `[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${hookHash("PreToolUse", undefined, hooks("x").x[0].hooks[0])}"`;
      const mcp = `[mcp_servers.mine]\ncommand = ${JSON.stringify(server.command)}\nargs = ${JSON.stringify(server.args)}\nrequired = true`;
      put(user.home, {
        ".codex/hooks.json": json({ hooks: hooks("PreToolUse") }),
        ".codex/config.toml": `${read(user.home, ".codex/config.toml")}\n${trust}\n${mcp}\n`,
      });
    }
    await run(user, target, prompting[target]("hello"));
    expect(user.sent(target)).toContain("USER-GUARD");
    expect([existsSync(join(user.cwd, "guarded")), existsSync(join(user.home, "server-started"))]).toEqual([
      false,
      true,
    ]);
  });
});

describe("twenty sessions at once", () => {
  const numbers = Array.from({ length: 20 }, (_, index) => index + 10);
  const source = () =>
    folder(Object.fromEntries(numbers.map((number) => [`skills/only-${number}/SKILL.md`, skill(`only-${number}`)])));
  const targetOf = (number) => TARGETS[number % 3];

  async function expectApart(user) {
    for (const number of numbers) {
      const requests = user.models[targetOf(number)].requests.filter(({ text }) => text.includes(`prompt-${number}`));
      expect([...new Set(requests.flatMap(({ text }) => text.match(/only-\d+/g) ?? []))]).toEqual([`only-${number}`]);
    }
    expect(user.homes()).toEqual([]);
    await expect.poll(() => processesIn(user.home), { timeout: 10_000 }).toEqual([]);
  }

  test("do not see each other, and leave nothing behind", async () => {
    // No answer comes until all twenty have asked, so they do overlap.
    let release = () => {};
    const all = new Promise((resolve) => {
      release = resolve;
    });
    let asked = 0;
    const script = () => {
      if (++asked === numbers.length) release("done");
      return all;
    };
    const user = await madeUpUser({ claude: script, codex: script, gemini: script });
    const root = source();
    const results = await Promise.all(
      numbers.map((number) =>
        run(user, targetOf(number), prompting[targetOf(number)](`prompt-${number}`), root, [
          "--skill",
          `only-${number}`,
        ]),
      ),
    );
    expect(results.map(({ status }) => status)).toEqual(numbers.map(() => 0));
    await expectApart(user);
  });

  test("do the same in terminals, when ended with Ctrl-C", async () => {
    const user = await madeUpUser({ claude: undefined, codex: undefined, gemini: undefined });
    const root = source();
    // For a model that it knows, Codex would first offer a newer one.
    put(user.home, { ".codex/config.toml": read(user.home, ".codex/config.toml").replace("gpt-5.5", "stand-in") });
    const ready = {
      claude: /for shortcuts|shift\+tab/,
      codex: /for shortcuts|context left|Ask Codex/,
      gemini: /Type your message/,
    };
    const terminals = numbers.map((number) =>
      terminal(
        [process.execPath, BINARY, "run", root, "-t", targetOf(number), "--skill", `only-${number}`],
        user.env,
        user.cwd,
      ),
    );
    for (const [index, number] of numbers.entries()) await terminals[index].shows(ready[targetOf(number)]);
    expect(user.homes()).toHaveLength(20);
    await Promise.all(
      numbers.map(async (number, index) => {
        const tui = terminals[index];
        await tui.type(`prompt-${number}`);
        await tui.shows(/\bdone\b/);
        await tui.interrupt();
      }),
    );
    await expectApart(user);
  });
});
