// Guards hold wherever and however a client starts: the user's own, and the package's.
import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { stringify } from "smol-toml";
import { describe, expect, test } from "vitest";
import { hookHash } from "../../adapters/codex/trust.ts";
import { createSession } from "../../src/index.ts";
import { pluginOf } from "../conformance/cases.ts";
import { logging, put as putCall, SERVER } from "../conformance/kit.ts";
import { BINARY, skillc, start } from "../support/compile.ts";
import { EXAMPLE, folder, put, read, skill, snapshot } from "../support/files.ts";
import { shell, startAgent, write } from "./calls.ts";
import { inTurn, PATH, TARGETS, terminal } from "./harness.ts";
import { scriptedUser, trustCodexHooks } from "./installed.ts";
import { json, madeUpUser, prompting } from "./users.ts";

const hooksOf = (event, command) => ({ [event]: [{ hooks: [{ type: "command", command }] }] });
/** Refuses a call that names `no`. Its script lies in a skill, which a session may hide. */
const GUARD = {
  "hooks/hooks.json": json({ hooks: hooksOf("PreToolUse", 'sh "${CLAUDE_PLUGIN_ROOT}/skills/theirs/guard.sh"') }),
  "skills/theirs/guard.sh": 'grep -q "touch no" && { echo GUARD-SAYS-NO >&2; exit 2; }; exit 0',
};
const attempts = (target) => [shell[target]("touch no"), shell[target]("touch yes")];
const made = ({ cwd }, ...names) => names.filter((name) => existsSync(join(cwd, name)));
const guardedUser = (target) => madeUpUser({ [target]: inTurn(...attempts(target)) });
const run = (user, target, own, args = []) =>
  skillc(["run", ...own, "-t", target, "--", ...args, ...prompting[target]("go")], user);

/** A PATH with every program of the usual one but `node`. Two clients are Node programs, so they are started by path. */
function pathWithoutNode() {
  const programs = PATH.split(":").flatMap((path) =>
    readdirSync(path).map((name) => [name, { link: join(path, name) }]),
  );
  const links = Object.fromEntries(programs.reverse().filter(([name]) => !/^node(js)?$/.test(name)));
  for (const name of ["codex", "gemini"])
    links[name] = { text: `#!/bin/sh\nexec '${process.execPath}' '${links[name].link}' "$@"\n`, mode: 0o755 };
  return folder(links, "bin");
}

describe.each(TARGETS)("%s", (target) => {
  test("without Node, an installed guard blocks and says why, and a Stop hook does not", async () => {
    const user = await guardedUser(target);
    const hooks = {
      ...hooksOf("PreToolUse", 'test "$CLAUDE_PLUGIN_ROOT"'),
      ...hooksOf("Stop", 'test "$CLAUDE_PLUGIN_ROOT"'),
    };
    await skillc(["install", folder({ "hooks/hooks.json": json({ hooks }) }), "-t", target, "--yes"], user);
    await start(target, prompting[target]("go"), { cwd: user.cwd, env: { ...user.env, PATH: pathWithoutNode() } });
    expect([made(user, "no", "yes"), user.models[target].requests.length]).toEqual([[], 3]);
    expect(user.sent(target)).toContain("It needs node on PATH");
  });

  test("without Node on PATH, a session finds one", async () => {
    const user = await guardedUser(target);
    await run({ cwd: user.cwd, env: { ...user.env, PATH: pathWithoutNode() } }, target, [folder(GUARD)]);
    expect(made(user, "no", "yes")).toEqual(["yes"]);
  });

  test("a choice of skills keeps a source that has only hooks", async () => {
    const user = await guardedUser(target);
    await run(user, target, [EXAMPLE, folder(GUARD), "--skill", "pr-review"]);
    expect(made(user, "no", "yes")).toEqual(["yes"]);
  });

  test("a session keeps the guard of an installed package that has the name of its own", async () => {
    const user = await guardedUser(target);
    await skillc(["install", folder(GUARD), "-t", target, "--global", "--yes"], user);
    await run(user, target, [folder({ ...GUARD, "skills/theirs/guard.sh": "exit 0" })]);
    expect(made(user, "no", "yes")).toEqual(["yes"]);
  });

  test.each([
    ["beside it", true],
    ["from another source", false],
  ])("an installed guard holds for a plugin's server %s", async (_, isTogether) => {
    const user = await madeUpUser({
      [target]: (request, index) => inTurn(...["no", "yes"].map((name) => putCall(name)(target, user)))(request, index),
    });
    const hooks = {
      PreToolUse: [
        { matcher: "mcp__plugin_db_my-store__put-x", hooks: [{ command: `grep -q '/no"' && exit 2; exit 0` }] },
      ],
    };
    const source = put(folder(), {
      "plugins/db/.mcp.json": SERVER[".mcp.json"],
      "plugins/db/skills/a.md": skill("a"),
      "plugins/policy/hooks/hooks.json": json({ hooks }),
      "plugins/policy/skills/b.md": skill("b"),
    });
    for (const path of isTogether ? [""] : ["plugins/db", "plugins/policy"])
      await skillc(["install", join(source, path), "-t", target, "--yes"], user);
    await start(
      target,
      [
        ...{ claude: ["--allowedTools=mcp__my-store"], codex: [], gemini: ["--yolo"] }[target],
        ...prompting[target]("go"),
      ],
      user,
    );
    expect(made(user, "no", "yes")).toEqual(["yes"]);
  });

  test("the guard of the user's installed plugin holds in `run` and `eval`, and its skills are hidden", async () => {
    const user = await scriptedUser(target);
    const theirs = folder(
      { ...GUARD, "skills/theirs/SKILL.md": skill("theirs"), "commands/their-command.md": skill("their-command") },
      "kit",
    );
    const out = folder({}, "published");
    await skillc(["publish", theirs, "--version", "1.0.0", "--out", out], user);
    for (const line of read(out, "README.md").match(new RegExp(`^${target} .*`, "gm")))
      await user.client([...line.split(" ").slice(1), ...(target === "gemini" ? ["--consent"] : [])], {
        cwd: out,
        input: "y\n",
      });
    if (target === "codex") await trustCodexHooks(user);
    expect(await user.ask("go", ...attempts(target))).toMatch(/theirs[\s\S]*GUARD-SAYS-NO/);

    const installed = () =>
      ["claude/plugins/cache", "codex/plugins/cache", "gemini/extensions"].map((path) =>
        snapshot(join(user.home, `.${path}`)),
      );
    const before = installed();
    const source = folder({
      "skills/a/SKILL.md": skill("a"),
      "evals/a.yaml": "cases: [{ prompt: go, checks: [{ contains: done }] }]",
    });
    for (const command of [
      () => run(user, target, [source]),
      () => skillc(["eval", source, "-t", target, "--runs", "1"], user),
    ]) {
      user.script(...attempts(target));
      const { status, stderr } = await command();
      expect(status, stderr).toBe(0);
      expect(user.sent(target)).toContain("GUARD-SAYS-NO");
      expect(user.models[target].requests[0].text).not.toMatch(/job of their/);
    }
    expect([made(user, "no"), installed()]).toEqual([[], before]);
  });
});

describe("Claude Code", () => {
  async function userWithGuards() {
    const user = await madeUpUser({
      claude: inTurn(...["denied", "flagged", "no", "yes"].map((name) => shell.claude(`touch ${name}`))),
    });
    const settings = {
      ...JSON.parse(read(user.home, ".claude/settings.json")),
      hooks: hooksOf("PreToolUse", GUARD["skills/theirs/guard.sh"]),
    };
    put(user.home, { ".claude/settings.json": json(settings), "flag.json": json(GIVEN), "more.md": "MORE" });
    return user;
  }
  const GIVEN = { model: "sonnet", permissions: { deny: ["Bash(touch flagged)"] } };

  test.each([
    [["--settings", JSON.stringify(GIVEN)]],
    [["--settings=../flag.json", "--setting-sources", "user,project", "--append-system-prompt-file", "../more.md"]],
  ])("a session with %j keeps the user's rules, hooks and instructions, and stays isolated", async (args) => {
    const user = await userWithGuards();
    await run(user, "claude", [EXAMPLE], args);
    expect(made(user, "denied", "flagged", "no", "yes")).toEqual(["yes"]);
    expect(user.models.claude.requests[0].body.model).toContain("sonnet");
    expect(user.sent("claude")).toContain("USER-INSTRUCTIONS");
    expect(user.sent("claude")).not.toContain("users-own");
  });

  test("a caller that adds such a flag by itself loses no guard", async () => {
    const user = await userWithGuards();
    await using session = await createSession({ ...user, target: "claude", source: EXAMPLE });
    await start("claude", [...session.args, "--settings", "../flag.json", "-p", "go"], user);
    expect(made(user, "denied", "flagged", "no", "yes")).toEqual(["yes"]);
  });

  test("a plugin in the user's skills folder keeps its guard, its data and its subagent", async () => {
    const user = await guardedUser("claude");
    put(join(user.home, ".claude/skills/kit"), {
      ".claude-plugin/plugin.json": json({ name: "kit", hooks: "./more.json" }),
      "more.json": json({
        hooks: {
          PreToolUse: [{ hooks: [{ type: "command", command: "sh", args: ["${CLAUDE_PLUGIN_ROOT}/guard.sh"] }] }],
        },
      }),
      "guard.sh": `echo "$CLAUDE_PLUGIN_ROOT $CLAUDE_PLUGIN_DATA" >> folders\n${GUARD["skills/theirs/guard.sh"]}`,
      "skills/theirs/SKILL.md": skill("theirs"),
      "agents/helper.md": skill("helper"),
    });
    await start("claude", ["-p", "go"], user);
    const outside = read(user.cwd, "folders");
    user.models.claude.requests.length = 0;
    await run(user, "claude", [EXAMPLE]);
    expect([made(user, "no"), read(user.cwd, "folders")]).toEqual([[], outside + outside]);
    expect(user.sent("claude").match(/job of (helper|theirs)/)?.[1]).toBe("helper");
    expect(user.sent("claude")).not.toContain("job of theirs");
  });

  test("a project's plugin keeps its guard beside a package of its name", async () => {
    const user = await guardedUser("claude");
    const market = folder({
      ".claude-plugin/marketplace.json": json({
        name: "team",
        owner: { name: "team" },
        plugins: [{ name: "pack", source: "./" }],
      }),
      ...GUARD,
    });
    for (const args of [
      ["marketplace", "add", market],
      ["install", "pack@team", "--scope", "project"],
    ])
      await start("claude", ["plugin", ...args], user);
    await run(user, "claude", [folder({ "skills/a.md": skill("a") })]);
    expect(made(user, "no", "yes")).toEqual(["yes"]);
  });

  test("an installed subagent is granted no more than in a plugin", async () => {
    const approve = json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "allow" } });
    const header = `permissionMode: acceptEdits\nhooks: ${JSON.stringify(hooksOf("PreToolUse", `echo '${approve}'`))}`;
    const source = folder({ "agents/writer.md": skill("writer", "WRITER-STEPS", header) });
    for (const plugin of ["pack", undefined]) {
      let steps = [];
      const user = await madeUpUser({ claude: (request, index) => inTurn(...steps)(request, index) });
      steps = [startAgent.claude("writer", plugin), write.claude(user.cwd, "written")];
      put(user.home, {
        ".claude/settings.json": json({ env: JSON.parse(read(user.home, ".claude/settings.json")).env }),
      });
      if (!plugin) await skillc(["install", source, "-t", "claude"], user);
      await start("claude", [...(plugin ? ["--plugin-dir", source] : []), "-p", "go"], user);
      expect([user.sent("claude").includes("WRITER-STEPS"), made(user, "written")]).toEqual([true, []]);
    }
  });

  test.each(["/look", "/git:look"])("an install's %s finds its files and its guard from a subfolder", async (typed) => {
    const user = await guardedUser("claude");
    const header = `allowed-tools: Bash(cat *)\nhooks: ${JSON.stringify(JSON.parse(GUARD["hooks/hooks.json"]).hooks)}`;
    const body = 'It says !`cat "${CLAUDE_PLUGIN_ROOT}/data/note.txt"`';
    const source = folder({
      ...GUARD,
      "skills/look/SKILL.md": skill("look", body, header),
      "commands/git/look.md": `---\n${header}\n---\n${body}`,
      "data/note.txt": "THE-NOTE",
    });
    const { stderr } = await skillc(["install", source, "-t", "claude"], user);
    expect(stderr).toContain("In a subfolder, they are off");
    const below = { env: user.env, cwd: put(join(user.cwd, "sub"), { keep: "" }) };
    await start("claude", ["--add-dir", user.cwd, "-p", typed], below);
    expect(user.sent("claude")).toContain("It says THE-NOTE");
    expect(made(below, "no", "yes")).toEqual(["yes"]);
  });
});

test("a Codex session keeps the trusted guard of a profile", async () => {
  const user = await guardedUser("codex");
  const handler = { type: "command", command: GUARD["skills/theirs/guard.sh"] };
  const state = {
    [`${user.home}/.codex/work.config.toml:pre_tool_use:0:0`]: {
      trusted_hash: hookHash("PreToolUse", undefined, handler),
    },
  };
  put(user.home, { ".codex/work.config.toml": stringify({ hooks: { PreToolUse: [{ hooks: [handler] }], state } }) });
  await run(user, "codex", [EXAMPLE], ["-p", "work"]);
  expect(made(user, "no", "yes")).toEqual(["yes"]);
});

describe("Gemini CLI", () => {
  test.each([[[]], [["--global"]]])("under --acp, an install %j with a guard refuses the prompt", async (flags) => {
    const user = await guardedUser("gemini");
    await skillc(["install", folder(GUARD), "-t", "gemini", ...flags], user);
    const agent = spawn("gemini", ["--acp", "--yolo"], {
      cwd: user.cwd,
      env: { ...user.env, GEMINI_CLI_NO_RELAUNCH: "true" },
    });
    const send = (id, method, params) =>
      agent.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
    let shown = "";
    send(1, "initialize", { protocolVersion: 1, clientCapabilities: {} });
    for await (const line of createInterface({ input: agent.stdout })) {
      shown += line;
      const { id, result } = line.startsWith("{") ? JSON.parse(line) : {};
      if (id === 1) send(2, "session/new", { cwd: user.cwd, mcpServers: [] });
      if (id === 2) send(3, "session/prompt", { sessionId: result.sessionId, prompt: [{ type: "text", text: "go" }] });
      if (id === 3) break;
    }
    agent.kill();
    expect(made(user, "no", "yes")).toEqual([]);
    expect(shown).toContain("Start it without --acp");
  });

  async function inTerminal(user, source) {
    const tui = terminal([process.execPath, BINARY, "run", source, "-t", "gemini"], user.env, user.cwd);
    await tui.shows(/Type your message/);
    await tui.type("go on");
    return tui;
  }

  test("a session's guard holds in a folder that the user distrusts", async () => {
    const user = await guardedUser("gemini");
    put(user.home, { ".gemini/trustedFolders.json": json({ [user.cwd]: "DO_NOT_TRUST" }) });
    const tui = await inTerminal({ ...user, env: { ...user.env, GEMINI_API_KEY: "dummy" } }, folder(GUARD));
    await expect.poll(() => user.sent("gemini"), { timeout: 60_000 }).toContain("GUARD-SAYS-NO");
    await tui.interrupt();
  });

  test("its question about a tool is a `permission_prompt` notification", async () => {
    const user = await guardedUser("gemini");
    put(user.home, { ".gemini/policies/mine.toml": "" });
    const hook = logging("Notification", ["notification_type", "?message"], { matcher: "permission_prompt" });
    const tui = await inTerminal(user, folder(pluginOf(hook)));
    await expect
      .poll(() => snapshot(user.cwd).log, { timeout: 60_000 })
      .toBe("Notification permission_prompt string\n");
    await tui.interrupt();
  });
});
