// What hooks, servers and subagents compile to, and the bridge on its own.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { callsOfPatch } from "../adapters/codex/patch.ts";
import { onlyReads } from "../adapters/codex/reading.ts";
import { withQuotedFolders } from "../src/emit/quoting.ts";
import { install } from "../src/index.ts";
import { compile, skillc } from "./support/compile.ts";
import { folder, put, read, skill, snapshot, split } from "./support/files.ts";
import { guardsOf } from "./support/guards.ts";

const json = JSON.stringify;
const hook = (event, matcher, handler) => ({
  "hooks/hooks.json": json({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", ...handler }] }] } }),
});
const messages = ({ diagnostics }, code, target?) =>
  diagnostics.filter((found) => found.code === code && found.target === target).map(({ message }) => message);

describe("hooks", () => {
  test("get each client's event, matcher and unit of time, with no machine path", async () => {
    const { files, out, source } = await compile({
      ...hook("PreToolUse", "Bash|Read", { command: "sh {{package_dir}}/g.sh", timeout: 5 }),
      "g.sh": "",
      "lib/x": "x",
    });
    expect(JSON.parse(files["claude/hooks/hooks.json"]).hooks.PreToolUse[0].hooks[0].command).toBe(
      'sh "${CLAUDE_PLUGIN_ROOT}/g.sh"',
    );
    expect(JSON.parse(files["codex/hooks.json"]).hooks.PreToolUse).toMatchObject([
      { matcher: "^(Bash)$", hooks: [{ timeout: 15 }] },
    ]);
    expect(JSON.parse(files["gemini/.gemini/settings.json"]).hooks.BeforeTool).toMatchObject([
      { matcher: "^(run_shell_command|read_file|read_many_files)$", hooks: [{ timeout: 15_000 }] },
    ]);
    expect([files["claude/lib/x"], files["codex/skillc/pack/package/lib/x"]]).toEqual(["x", "x"]);
    for (const path of [out, source]) expect(json(files)).not.toContain(path);
  });

  test.each([
    [hook("PreToolUse", "Read", { command: "x" }), "codex", /no tool like Read/],
    [hook("PreToolUse", "Bash|WebFetch", { command: "x" }), "codex", /sees no call of WebFetch/],
    [hook("SubagentStop", undefined, { command: "x" }), "gemini", /no event like SubagentStop/],
    [hook("Stop", undefined, { type: "prompt", prompt: "x" }), "gemini", /type "prompt"/],
  ])("that cannot fire are reported: %#", async (files, target, message) => {
    expect(messages(await compile(files), "not-supported", target)).toEqual([expect.stringMatching(message)]);
  });

  test("take an event or a type in any letter case", async () => {
    const { files } = await compile(hook("pre_tool_use", "Bash", { type: " Command", command: "x" }));
    const { files: clean } = await compile(hook("PreToolUse", "Bash", { command: "x" }));
    for (const path of ["claude/hooks/hooks.json", "codex/hooks.json"]) expect(files[path]).toBe(clean[path]);
  });

  test("whose script is missing are left out", async () => {
    const result = await compile({
      ...hook("Stop", undefined, { command: 'python3 "${CLAUDE_PLUGIN_ROOT}/gone.py"' }),
      "skills/a.md": "# A",
    });
    expect(messages(result, "script-missing")).toHaveLength(1);
    expect(json(result.files)).not.toMatch(/gone\.py|AfterAgent/);
  });

  test("stop their package if a guard's script is there, and never ships", async () => {
    const guard = hook("PreToolUse", "Bash", { command: 'node "${CLAUDE_PLUGIN_ROOT}/node_modules/g/g.js"' });
    const result = await compile(
      { ...guard, "node_modules/g/g.js": "", "skills/a.md": "# A" },
      { targets: ["claude"] },
    );
    expect(result).toMatchObject({ ok: false, targets: [{ skills: 0 }] });
  });

  test("refuse the call on a failure if they import a dependency", async () => {
    const guard = hook("PreToolUse", "Bash", { command: 'node "${CLAUDE_PLUGIN_ROOT}/g.js"' });
    const result = await compile({
      ...guard,
      "g.js": 'require("left-pad/x")',
      "package.json": json({ dependencies: { "left-pad": "1" } }),
    });
    expect(JSON.parse(result.files["claude/hooks/hooks.json"]).hooks.PreToolUse[0].hooks[0].onFailure).toBe("block");
    expect(messages(result, "script-missing")).toEqual([expect.stringContaining("imports left-pad")]);
  });

  test("ship the whole package, without the files of its author's tools", async () => {
    const own = [".denylist", "data/a", "hooks/hooks.json", "skills/a.md"];
    const others = [".env", ".github/ci.yml", ".claude/settings.local.json", ".dev.vars"];
    const given = Object.fromEntries([...own, ...others].map((path) => [path, "# A"]));
    const { files } = await compile({ ...given, ...hook("Stop", "", { command: "x" }) }, { targets: ["codex"] });
    expect(Object.keys(files).flatMap((path) => path.split("/package/")[1] ?? [])).toEqual(own);
  });

  test.each([
    ["$R/a b", '"$R/a" b'],
    ["cat ${R}/rules/*.txt", 'cat "${R}"/rules/*.txt'],
    ['x="$(sh ${R:-.}/a)" y=$R/b z', 'x="$(sh "${R:-.}/a")" y=$R/b z'],
    ["cat <<E\n$R\nE", undefined],
    ["echo '$R' \\$R # $R", undefined],
    ['echo "${X:-$R/a}"', undefined],
    ["echo $R '", undefined],
  ])("get quotes only where a shell would split the folder: %j", (line, quoted = line) => {
    const spelled = (text) => text.replaceAll("R", "CLAUDE_PLUGIN_ROOT");
    expect(withQuotedFolders(spelled(line))).toBe(spelled(quoted));
  });

  test("that are malformed keep the whole package from shipping without its guard", async () => {
    for (const files of [
      hook("PreToolUse", "(", { command: "x" }),
      hook("PreToolUse", "Bash", {}),
      hook("PreTolUse", "Bash", { command: "x" }),
      hook("Stop", "", { type: "comand", command: "x", onFailure: "block" }),
    ]) {
      expect(await compile({ ...files, "skills/a.md": "# A" }, { targets: ["claude"] })).toMatchObject({
        ok: false,
        targets: [{ skills: 0 }],
      });
    }
  });
});

describe("the bridge", () => {
  async function call(target, handler, payload) {
    const { out, files } = await compile(hook("PreToolUse", "Bash|Write", handler));
    const { hooks } = JSON.parse(files[target === "codex" ? "codex/hooks.json" : "gemini/.gemini/settings.json"]);
    const env = { PATH: process.env.PATH, CODEX_HOME: join(out, "codex"), GEMINI_CLI_HOME: join(out, "gemini") };
    return spawnSync(Object.values(hooks)[0][0].hooks[0].command, {
      shell: true,
      env,
      encoding: "utf8",
      input: json({ cwd: "/", ...payload }),
    });
  }
  const command = (text) => ({ tool_name: "run_shell_command", tool_input: { command: text } });

  test("never passes an approval on", async () => {
    const { status, stdout } = await call(
      "gemini",
      {
        command: `echo '{"decision":"approve","hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'`,
      },
      command("ls"),
    );
    expect([status, stdout]).toEqual([0, ""]);
  });

  test("lets a call through when its script fails, as the source's client does", async () => {
    expect(JSON.parse((await call("gemini", { command: "no-such-program" }, command("ls"))).stdout)).toEqual({
      systemMessage: expect.stringContaining("127"),
    });
  });

  test("blocks on a JSON deny, and on an `ask`", async () => {
    for (const permissionDecision of ["deny", "ask"]) {
      const line = `echo '${json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision } })}'`;
      expect(JSON.parse((await call("gemini", { command: line }, command("ls"))).stdout).decision).toBe("deny");
    }
  });

  test("names each field of an answer that it does not carry", async () => {
    const line = `echo '${json({ later: 1, hookSpecificOutput: { hookEventName: "PreToolUse", newer: 1 } })}'`;
    expect(JSON.parse((await call("gemini", { command: line }, command("ls"))).stdout)).toEqual({
      systemMessage: expect.stringContaining("later and newer, which has no effect"),
    });
  });

  test.each([
    ["bash -i", "deny"],
    ["cd a && python3", "deny"],
    ["bash run.sh", undefined],
  ])("goes by the command %j where Codex keeps no transcript", async (line, decision) => {
    const { stdout } = await call("codex", { command: "exit 0" }, { tool_name: "Bash", tool_input: { command: line } });
    expect(JSON.parse(stdout || "{}").hookSpecificOutput?.permissionDecision).toBe(decision);
  });

  test("honours a hook's condition", async () => {
    const handler = { command: "exit 2", if: "Bash(git commit:*)" };
    expect((await call("gemini", handler, command("git status"))).stdout).toBe("");
    expect((await call("gemini", handler, command("cd x && git commit -m y"))).stdout).toContain("deny");
  });

  test("refuses a patch that it could not check in time", async () => {
    const patch = Array.from({ length: 40 }, (_, index) => `*** Add File: ${index}\n+x\n`).join("");
    expect(
      await call(
        "codex",
        { command: "sleep 0.2", timeout: 1 },
        { tool_name: "apply_patch", tool_input: { command: patch } },
      ),
    ).toMatchObject({ status: 0, stdout: expect.stringContaining('"permissionDecision":"deny"') });
  });

  test("sees every path of a patch", () => {
    const patch =
      "*** Begin Patch\r\n*** Update File: a\r\n*** Move to: b\r\n@@\r\n same\r\n-old\r\n+new\r\n  *** Delete File: ../c \r\n*** End Patch";
    expect(callsOfPatch(patch, "/p/q").map(({ input }) => [input.file_path, input.new_string])).toEqual([
      ["/p/q/a", "same\nnew"],
      ["/p/q/b", "same\nnew"],
      ["/p/c", ""],
    ]);
  });

  test.each([
    "cat a.js | head -n 5",
    "rg -n 'a|b$' src 2>/dev/null",
    "cd src && ls *.ts",
    "sed -n '1,20p' a",
    'find . -name "*.md"',
    'rg "foo$" src',
    'rg -n "\\bfoo\\(" src',
    "Get-Content src\\a.ts -TotalCount 20 | select-string x",
  ])("a reader may run %s", (line) => {
    expect(onlyReads(line)).toBe(true);
  });

  test.each([
    "cat a > b",
    "cat $(rm a)",
    "ls; rm a",
    "ls\nrm a",
    "ls & rm a",
    "cat <(rm a)",
    "sed -i s/a/b/ c",
    "sed -n 1p a -i",
    "sed -n 'w b' a",
    "find . -de'lete'",
    "find *",
    "rg --pre=rm x",
    "X=1 ls",
    'cat "`rm a`"',
    "git diff --output=a",
    "find . -de\\lete",
    'cat "$(rm a)"',
    'cat "\\"; rm a; cat \\""',
    "Get-Content a | Set-Content b",
    "Get-Content (Remove-Item a)",
    "cat 'a\u2019; rm b; cat \u2018c'",
  ])("a reader may not run %j", (line) => {
    expect(onlyReads(line)).toBe(false);
  });
});

test("servers take each client's form, and no variable is resolved", async () => {
  process.env.SKILLC_TEST_TOKEN = "resolved";
  const result = await compile({
    ".mcp.json": json({
      my_api: {
        url: "https://example.com/mcp",
        headers: { Authorization: "Bearer ${SKILLC_TEST_TOKEN}", Team: "${TEAM}", Plain: "x" },
      },
      local: { command: "npx", args: ["x"], env: { SKILLC_TEST_TOKEN: "${SKILLC_TEST_TOKEN}", MODE: "a" } },
      old: { type: "sse", url: "https://example.com/sse" },
    }),
    "skills/a/SKILL.md": skill("a", "x", "requiredMcps: local, other\nallowed-tools: mcp__local__go"),
    "agents/b.md": skill("b", "x", "tools: mcp__plugin_pack_my_api__get, mcp__local"),
  });
  const { files } = result;
  expect(parseToml(files["codex/config.toml"]).mcp_servers).toEqual({
    my_api: {
      url: "https://example.com/mcp",
      bearer_token_env_var: "SKILLC_TEST_TOKEN",
      http_headers: { Plain: "x" },
      env_http_headers: { Team: "TEAM" },
    },
    local: { command: "npx", args: ["x"], env: { MODE: "a" }, env_vars: ["SKILLC_TEST_TOKEN"] },
  });
  expect(Object.keys(JSON.parse(files["gemini/.gemini/settings.json"]).mcpServers)).toEqual(["my-api", "local", "old"]);
  expect(JSON.parse(files["claude/.mcp.json"]).mcpServers.my_api.type).toBe("http");
  expect(split(files["claude/skills/a/SKILL.md"]).header["allowed-tools"]).toEqual(["mcp__plugin_pack_local__go"]);
  expect(split(files["gemini/.gemini/agents/b.md"]).header.tools).toEqual(["mcp_my-api_get", "mcp_local_*"]);
  expect(json(files)).not.toContain('resolved\\"');
  expect([...messages(result, "server-missing"), ...messages(result, "not-supported", "codex")].join()).toMatch(
    /"other".*no sse transport/,
  );
});

describe("a plugin's options", () => {
  const userConfig = {
    endpoint: { type: "string", default: "http://127.0.0.1:9/mcp" },
    word: { type: "string", default: "a b; $(exit 1)" },
    key: { type: "string", default: "PRIVATE", sensitive: true, required: true },
  };
  const plugin = { ".claude-plugin/plugin.json": json({ name: "my-kit", userConfig }) };
  const servers = {
    remote: { type: "http", url: "${user_config.endpoint}", headers: { Authorization: "Bearer ${user_config.key}" } },
    local: { command: "db", args: ["${user_config.endpoint}"], env: { KEY: "${user_config.key}" } },
  };

  test("give a server their defaults or variables, and a sensitive default is not written", async () => {
    const source = folder({ ...plugin, ".mcp.json": json(servers) });
    const result = await compile(source, { targets: ["codex", "gemini"] });
    const expected = {
      remote: { url: "http://127.0.0.1:9/mcp", headers: { Authorization: "Bearer ${SKILLC_MY_KIT_KEY}" } },
      local: { args: ["${SKILLC_MY_KIT_ENDPOINT:-http://127.0.0.1:9/mcp}"], env: { KEY: "${SKILLC_MY_KIT_KEY}" } },
    };
    expect(JSON.parse(result.files["gemini/.gemini/settings.json"]).mcpServers).toMatchObject(expected);
    expect(parseToml(result.files["codex/config.toml"]).mcp_servers).toMatchObject({
      remote: { url: "http://127.0.0.1:9/mcp", bearer_token_env_var: "SKILLC_MY_KIT_KEY" },
      local: { env_vars: expect.arrayContaining(["SKILLC_MY_KIT_ENDPOINT", "SKILLC_MY_KIT_KEY"]) },
    });
    expect(messages(result, "not-supported", "codex")).toEqual([]);
    expect(messages(result, "emulated", "codex")).toContainEqual(
      expect.stringContaining("Set the variable SKILLC_MY_KIT_KEY"),
    );

    const cwd = folder({}, "project");
    await install({ cwd, env: { HOME: folder({}, "home"), PATH: process.env.PATH }, source, targets: ["claude"] });
    expect(JSON.parse(read(cwd, ".mcp.json")).mcpServers).toMatchObject(expected);
    expect(json([result.files, snapshot(cwd)])).not.toContain("PRIVATE");
    expect(JSON.parse((await compile(source)).files["claude/.mcp.json"]).mcpServers).toEqual(servers);
  });

  test.each([
    [{ command: "sh", args: ["-c", 'echo "$0|$1" >&2; exit 2', "${user_config.word}", "${user_config.key}"] }],
    [{ command: 'echo "${user_config.word}|$CLAUDE_PLUGIN_OPTION_KEY" >&2; exit 2' }],
  ])("reach a hook as text, and a guard refuses calls while one that it needs is not set: %#", async (handler) => {
    const result = await compile(
      { ...plugin, ...hook("PreToolUse", "Bash", handler) },
      { targets: ["codex", "gemini"] },
    );
    const reasons = async (env) => Object.values(await guardsOf(result, { env })("ls"));
    expect(await reasons({})).toEqual(Array(2).fill(expect.stringContaining("needs the variable SKILLC_MY_KIT_KEY")));
    expect(await reasons({ SKILLC_MY_KIT_KEY: "k" })).toEqual(Array(2).fill("a b; $(exit 1)|k"));
    expect(await reasons({ SKILLC_MY_KIT_KEY: "k", SKILLC_MY_KIT_WORD: "w" })).toEqual(Array(2).fill("w|k"));
  });
});

test("a background hook neither delays nor blocks a call", async () => {
  const cwd = folder({}, "project");
  const command = "for i in $(seq 200); do [ -e go ] && break; sleep 0.1; done; touch ended; echo failed >&2; exit 2";
  const result = await compile(hook("PreToolUse", "Bash", { command, async: true }), { targets: ["codex", "gemini"] });
  expect(JSON.parse(result.files["codex/hooks.json"]).hooks.PreToolUse[0].hooks[0].async).toBe(true);
  expect(await guardsOf(result, { cwd, targets: ["gemini"] })("ls")).toEqual({ gemini: undefined });
  expect(snapshot(cwd)).toEqual({});
  put(cwd, { go: "" });
  await expect.poll(() => snapshot(cwd), { timeout: 20_000 }).toHaveProperty("ended");
  expect(await guardsOf(result, { cwd, targets: ["codex"] })("ls")).toEqual({ codex: undefined });
});

describe("subagents", () => {
  test("an install into a project says that Gemini offers one only once it is acknowledged", async () => {
    const source = folder({ "skills/job/SKILL.md": skill("job"), "agents/writer.md": skill("writer") });
    const shown = async (...flags) =>
      (await skillc(["install", source, "-t", "gemini", ...flags], { cwd: folder() })).stdout;
    expect(await shown()).toMatch(/Suggested: .*subagent only once you have acknowledged it/);
    expect(await shown("--global")).not.toContain("acknowledged");
  });

  const agent = (header, more = {}) => compile({ "agents/a.md": skill("a", "Use ${word}.", header), ...more });

  test("another vendor's model is sent only if the config or an override names one", async () => {
    const models = ({ files }) => [
      parseToml(files["codex/agents/a.toml"]).model,
      split(files["gemini/.gemini/agents/a.md"]).header.model,
    ];
    expect(models(await agent("model: opus"))).toEqual([undefined, undefined]);
    expect(
      models(
        await agent("model: opus\nproviders: { gemini: { model: g } }", {
          "skillc.yaml": "providers: { codex: { models: { opus: c } } }",
        }),
      ),
    ).toEqual(["c", "g"]);
  });

  test("Gemini keeps the servers' tools that a denial does not touch, and reports the rest", async () => {
    const result = await agent("tools: mcp__a, mcp__b__get\ndisallowedTools: mcp__a__drop");
    expect(split(result.files["gemini/.gemini/agents/a.md"]).header.tools).toEqual(["mcp_b_get"]);
    expect(messages(result, "not-supported", "gemini")).toEqual([expect.stringContaining("none of mcp__a")]);
  });

  test("an Explore fork may not write", async () => {
    const { files } = await compile({ "skills/a.md": skill("a", "x", "context: fork\nagent: Explore") });
    const { tools } = split(files["gemini/.gemini/agents/a-runner.md"]).header;
    expect(["read_file", "write_file", "replace"].map((tool) => tools.includes(tool))).toEqual([true, false, false]);
    expect(JSON.parse(files["codex/skillc/pack/limits/a-runner.json"]).deny).toEqual(
      expect.arrayContaining(["Write", "Edit"]),
    );
  });

  test("a tool that is allowed in part is not allowed, and Gemini gets no unknown key", async () => {
    const { files } = await agent("tools: Read, Bash(git diff *)\ncolor: red");
    expect(split(files["gemini/.gemini/agents/a.md"]).header).toEqual({
      name: "a",
      description: "Does the job of a.",
      tools: ["read_file", "read_many_files"],
    });
    expect(parseToml(files["codex/agents/a.toml"]).sandbox_mode).toBe("read-only");
  });
});

describe("a restriction with no stricter form", () => {
  const files = { "a/SKILL.md": skill("a", "x", "disable-model-invocation: true\ndisallowed-tools: Bash") };
  const targets = ["claude", "codex", "gemini", "agents"];

  test("leaves the skill out", async () => {
    expect((await compile(files, { targets })).targets.map(({ skills, leftOut }) => [skills, leftOut])).toEqual([
      [1, 0],
      [0, 1],
      [0, 1],
      [0, 1],
    ]);
  });

  test("unless the config opts in", async () => {
    const result = await compile({ ...files, "skillc.yaml": "providers: { codex: { unrestricted: a } }" }, { targets });
    expect(result.targets.map(({ skills }) => skills)).toEqual([1, 1, 0, 0]);
  });
});

test("a skill's guard runs for the whole session where it cannot wait", async () => {
  const result = await compile({
    "a/SKILL.md": skill("a", "x", "hooks:\n  PreToolUse:\n    - matcher: Bash\n      hooks: [{ command: exit 2 }]"),
  });
  expect(split(result.files["claude/skills/a/SKILL.md"]).header.hooks.PreToolUse).toHaveLength(1);
  expect(JSON.parse(result.files["codex/hooks.json"]).hooks.PreToolUse).toHaveLength(1);
  expect(messages(result, "emulated", "codex")).toEqual([expect.stringContaining("whole session")]);
});

describe("no restriction is lost", () => {
  const guard = (command) => `hooks:\n  PreToolUse:\n    - hooks: [{ command: '${command}' }]`;

  test("when a save breaks its file", async () => {
    const first = await compile({
      "agents/r.md": skill("r", "x", "tools: Read"),
      "skills/g/SKILL.md": skill("g", "x", guard("exit 2")),
      "skills/ok.md": skill("ok"),
    });
    put(first.source, { "agents/r.md": "---\nname: [r\n---", "skills/g/SKILL.md": "---\nname: [g\n---" });
    expect((await compile(first.source, { out: first.out })).files).toEqual(first.files);
  });

  test.each(["permission-mode: plan", "tools: Read\ncompatibleProviders: claude", "allowed-tools: Read"])(
    "when a skill forks into a subagent with %j",
    async (header) => {
      const { files } = await compile({
        "agents/x.md": `---\nname: Security Auditor\n${header}\n---\nx`,
        "skills/a.md": skill("a", "x", "context: fork\nagent: Security Auditor"),
      });
      expect(split(files["gemini/.gemini/agents/a-runner.md"]).header.tools).not.toContain("write_file");
      expect(split(files["claude/skills/a/SKILL.md"]).header.agent).toBe("pack:x");
    },
  );

  test.each(["${CLAUDE_PLUGIN_ROOT}", "{{skill_dir}}"])(
    "when a skill's guard names its own folder as %s",
    async (name) => {
      const { files } = await compile({
        "skills/g/SKILL.md": skill("g", "x", guard(`sh ${name}/g.sh`)),
        "skills/g/g.sh": "guard",
      });
      expect(split(files["claude/skills/g/SKILL.md"]).header.hooks.PreToolUse[0].hooks[0].command).toBe(
        'sh "${CLAUDE_PLUGIN_ROOT}/skills/g/g.sh"',
      );
      expect(files["codex/skillc/pack/package/skills/g/g.sh"]).toBe("guard");
    },
  );

  test("when a ready-made skill stands in, or a SKILL.md lies at the root", async () => {
    const { files } = await compile({
      "SKILL.md": skill("root"),
      ...hook("Stop", "", { command: "x" }),
      "skills/d/SKILL.md": skill("d", "x", "disable-model-invocation: true"),
      "codex/d/SKILL.md": skill("d"),
    });
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining(["codex/skills/d/agents/openai.yaml", "codex/hooks.json"]),
    );
  });
});
