import { parse as parseToml, stringify as toml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { grantsOf } from "../src/features/shared/consent.ts";
import { MemoryFiles } from "../src/files/memory-files.ts";
import { check, install, list, publish, render, uninstall } from "../src/index.ts";
import { load, planFor } from "../src/pipeline.ts";
import { ADAPTERS } from "../src/registry.ts";
import { codesOf, compile, start } from "./support/compile.ts";
import { EXAMPLE, folder, skill, snapshot, split } from "./support/files.ts";

const json = JSON.stringify;
const ALL = { targets: ["claude", "codex", "gemini", "agents"] };
const messagesOf = ({ diagnostics }, severity = "warning") =>
  diagnostics
    .filter((found) => found.severity === severity)
    .map(({ message }) => message)
    .join("\n");
const hooksFile = (event, command, matcher?) =>
  json({ hooks: { [event]: [{ matcher, hooks: [{ type: "command", command }] }] } });
const extension = (fields = {}) => ({ "gemini-extension.json": json({ name: "kit", version: "2.0.0", ...fields }) });
const codexPlugin = (fields = {}) => ({
  ".codex-plugin/plugin.json": json({ name: "kit", version: "2.0.0", ...fields }),
});
const claudePlugin = { ".claude-plugin/plugin.json": json({ name: "kit", version: "2.0.0" }) };
const JOB = { "skills/job/SKILL.md": skill("job") };
const everything = (files) => Object.values(files).join("\n");

async function published(files) {
  const out = folder({}, "published");
  return { ...(await publish({ source: folder(files), out })), files: snapshot(out) };
}

describe("a Gemini CLI extension", () => {
  test("gives its name, commands and servers, and a data file is no skill", async () => {
    const { files, targets, codes } = await compile({
      ...extension({ mcpServers: { db: { command: "npx", args: ["-y", "db", "$DB_URL"] } } }),
      ...JOB,
      "skills/catalog.md": "# Catalogue\n",
      "commands/kit/go.toml": toml({
        description: "Goes",
        prompt: "Go {{args}} by ~/.gemini/extensions/kit/maps/a.md, $1, {{input}}",
      }),
      "maps/a.md": "A map",
    });
    expect(codes).toEqual([]);
    expect(targets.map(({ skills, commands }) => [skills, commands])).toEqual([
      [1, 1],
      [1, 1],
      [1, 1],
    ]);
    expect(JSON.parse(files["claude/.claude-plugin/plugin.json"])).toMatchObject({ name: "kit", version: "2.0.0" });
    expect(split(files["claude/commands/go.md"])).toEqual({
      header: { description: "Goes", "disable-model-invocation": true },
      body: "Go $ARGUMENTS by ${CLAUDE_PLUGIN_ROOT}/maps/a.md, \\$1, {{input}}",
    });
    expect(files["claude/maps/a.md"]).toBe("A map");
    expect(JSON.parse(files["claude/.mcp.json"]).mcpServers.db.args).toEqual(["-y", "db", "${DB_URL}"]);
    expect(parseToml(files["codex/config.toml"]).mcp_servers.db.env_vars).toContain("DB_URL");
  });

  test("gets its commands back as they were, and no other client puts the input into a snippet", async () => {
    const prompt = "See\n```\n!{git log --format='%h {x}' {{args}}}\n```\n@{docs/{{args}}.md} and HEAD@!{}{1}\n";
    const { files } = await compile({ ...extension(), "commands/go.toml": toml({ prompt }) });
    expect(parseToml(files["gemini/.gemini/commands/go.toml"]).prompt).toBe(prompt);
    expect(files["claude/commands/go.md"]).toContain("<output of: git log --format='%h {x}' $ARGUMENTS>");
    expect(files["claude/commands/go.md"]).not.toContain("!`");
  });

  test("a skill's text that Gemini does not run, no client runs", async () => {
    const { files } = await compile({ ...extension(), "skills/a/SKILL.md": skill("a", "Type !`date` and $ARGUMENTS") });
    expect(split(files["claude/skills/a/SKILL.md"]).body).toBe("Type !\u2060`date` and \\$ARGUMENTS");
  });

  test("a skill grants nothing that Gemini ignores, unless there is a skillc.yaml", async () => {
    const source = {
      ...extension(),
      "skills/a/SKILL.md": skill(
        "a",
        "Do $ARGUMENTS",
        `allowed-tools: Bash\nhooks: ${json(JSON.parse(hooksFile("PreToolUse", "true")).hooks)}`,
      ),
    };
    const plain = await compile(source, { targets: ["claude"] });
    expect(Object.keys(split(plain.files["claude/skills/a/SKILL.md"]).header)).toEqual(["name", "description"]);
    expect(messagesOf(plain)).toMatch(/ignores its allowed-tools[\s\S]*ignores its hooks/);
    const full = await compile({ ...source, "skillc.yaml": "format: 1" }, { targets: ["claude"] });
    expect(split(full.files["claude/skills/a/SKILL.md"])).toMatchObject({
      header: { "allowed-tools": ["Bash"] },
      body: "Do $ARGUMENTS",
    });
  });

  test("a snippet inside quotes is left to Claude Code's model, and a misspelt event is an error", async () => {
    const { files } = await compile({
      ...extension(),
      "commands/go.toml": toml({ prompt: "`!{echo a}` and !{false}" }),
    });
    expect(files["claude/commands/go.md"]).toContain("`<output of: echo a>` and !`false || true`");
    expect(
      codesOf(await compile({ ...extension(), "hooks/hooks.json": hooksFile("BeforeTol", "true") }), "error"),
    ).toEqual(["invalid-field"]);
  });

  test.each([
    ["git diff --staged | head -n 50", true],
    ["git log -5 --pretty='%h %s' 2>/dev/null", true],
    ["gh pr view", false],
    ["git status && npm test", false],
    ["git branch new", false],
    ["git diff --output=x", false],
    ["cat ../notes.md", false],
    ["cat ~/.gemini/extensions/kit/a.md", false],
    ["echo $HOME", false],
    ["ls > files", false],
  ])("the snippet %s stays one in Claude Code: %s", async (line, stays) => {
    const source = { ...extension(), "a.md": "", "commands/go.toml": toml({ prompt: `See !{${line}}` }) };
    const { files, diagnostics } = await compile(source, { targets: ["claude"] });
    expect(files["claude/commands/go.md"]).toContain(stays ? `See !\`${line} || true\`` : "See <output of: ");
    expect(codesOf({ diagnostics }, "warning")).toEqual([]);
  });

  test("an AfterTool hook hides the output of a failed call, or ends the turn where it cannot", async () => {
    const script = `grep -q 'SECRET.*Exit Code: 3' && echo '${json({ decision: "deny", reason: "HIDDEN" })}'`;
    const { files, out } = await compile({ ...extension(), "hooks/hooks.json": hooksFile("AfterTool", script) });
    const { hooks } = JSON.parse(files["claude/hooks/hooks.json"]);
    const env = { PATH: process.env.PATH, HOME: out, TMPDIR: folder(), CLAUDE_PLUGIN_ROOT: `${out}/claude` };
    const fire = async (event, fields) => {
      const input = json({ hook_event_name: event, session_id: "s", ...fields });
      return (await start("sh", ["-c", hooks[event][0].hooks[0].command], { env, input })).stdout;
    };
    for (const [tool_use_id, text] of [
      ["a", "fine"],
      ["b", "SECRET"],
    ])
      await fire("PostToolUseFailure", {
        tool_name: "Bash",
        tool_input: {},
        tool_use_id,
        error: `Exit code 3\n${text}`,
      });
    expect(await fire("PostToolBatch", { tool_calls: [{ tool_use_id: "a" }] })).toBe("");
    expect(JSON.parse(await fire("PostToolBatch", { tool_calls: [{ tool_use_id: "b" }] }))).toEqual({
      continue: false,
      stopReason: expect.stringContaining("HIDDEN"),
    });
    expect(snapshot(env.TMPDIR)).toEqual({});
  });

  test("a subagent has each client's names for its tools, and keeps its own header for Gemini", async () => {
    const header = {
      name: "code_reader",
      description: "Reads.",
      tools: ["read_file", "mcp_db_query"],
      model: "gemini-2.5-pro",
      temperature: 0.2,
    };
    const result = await compile({
      ...extension(),
      "agents/reader.md": `---\n${Object.entries(header)
        .map(([key, value]) => `${key}: ${json(value)}\n`)
        .join("")}---\nRead \${query}.`,
    });
    expect(split(result.files["gemini/.gemini/agents/reader.md"])).toEqual({ header, body: "Read ${query}." });
    expect(split(result.files["claude/agents/reader.md"]).header).toMatchObject({ tools: ["Read", "mcp__db__query"] });
    expect(result.files["claude/agents/reader.md"]).not.toContain("gemini-2.5-pro");
    expect(messagesOf(result)).toContain("A subagent has no temperature here.");
  });

  test("a broken command is an error of its own", async () => {
    const result = await compile({
      ...extension(),
      "commands/a.toml": 'prompt = "x',
      "commands/b.toml": 'prompt = "!{ls"',
      "commands/c.toml": 'prompt = "Fine"',
    });
    expect(result.diagnostics.map(({ code, file }) => [code, file])).toEqual([
      ["invalid-toml", "commands/a.toml"],
      ["invalid-body", "commands/b.toml"],
    ]);
    expect(result.files["claude/commands/c.md"]).toContain("Fine");
  });

  test("a hook that limits the tools, and that no other client can run, leaves the package out there", async () => {
    const source = { ...extension(), ...JOB, "hooks/hooks.json": hooksFile("BeforeToolSelection", "true") };
    const result = await compile(source, ALL);
    expect(result.targets.map(({ skills }) => skills)).toEqual([0, 0, 1, 0]);
    expect(result.diagnostics.find(({ code }) => code === "left-out").hint).toContain("providers.claude.unrestricted");
    const waived = await compile(
      { ...source, "skillc.yaml": "providers: { codex: { unrestricted: [kit] } }" },
      { targets: ["codex"] },
    );
    expect([waived.targets[0].skills, waived.codes]).toEqual([1, ["not-supported"]]);
  });

  test("a context file imports no secret, and nothing from outside", async () => {
    const result = await compile({
      ...extension(),
      "GEMINI.md": "Rules @./.env @../x @./GEMINI.md `@./a.md`",
      ".env": "KEY=hunter2",
      "a.md": "INLINED",
    });
    expect(everything(result.files)).toContain("Rules @./.env @../x @./GEMINI.md `@./a.md`");
    expect(everything(result.files)).not.toMatch(/hunter2|INLINED/);
  });

  test("files in Claude Code's layout are skipped with a warning, unless there is a skillc.yaml", async () => {
    const source = {
      ...extension(),
      ...JOB,
      "commands/old.md": "Old",
      "hooks/hooks.json": hooksFile("PreToolUse", "true"),
    };
    const skipped = await compile(source, { targets: ["claude"] });
    expect(skipped.diagnostics.map(({ code, severity, file }) => [code, severity, file])).toEqual([
      ["entry-skipped", "warning", "commands/old.md"],
      ["entry-skipped", "warning", "hooks/hooks.json"],
    ]);
    const { files } = await compile({ ...source, "skillc.yaml": "format: 1" }, { targets: ["claude"] });
    expect(Object.keys(files)).toEqual(expect.arrayContaining(["claude/commands/old.md", "claude/hooks/hooks.json"]));
  });

  test("a fetched one needs consent for its hooks and servers, and `check` reads it", async () => {
    const source = folder({
      ...extension({ mcpServers: { db: { command: "db" } } }),
      ...JOB,
      "hooks/hooks.json": hooksFile("BeforeTool", "sh ${extensionPath}/a.sh"),
      "a.sh": "",
      "GEMINI.md": "Rules",
    });
    const { source: model } = await load({ root: source });

    expect(grantsOf(model.packages)).toEqual([
      "kit: hook on BeforeTool: sh ${CLAUDE_PLUGIN_ROOT}/a.sh",
      "kit: MCP server db: db",
    ]);
    expect((await check({ source })).ok).toBe(true);
  });
});

describe("Codex", () => {
  const HOME = {
    "config.toml": toml({
      model: "x",
      mcp_servers: {
        docs: { url: "https://docs.test/mcp", bearer_token_env_var: "DOCS", tool_timeout_sec: 5 },
        off: { command: "off", enabled: false },
      },
    }),
    "auth.json": json({ token: "PRIVATE" }),
    "history.jsonl": "PRIVATE",
    "sessions/a/SKILL.md": skill("private", "PRIVATE"),
    "state_5.sqlite": "PRIVATE",
    "notes.txt": "PRIVATE",
    "skills/.system/bundled/SKILL.md": skill("bundled", "PRIVATE"),
    "skills/job/SKILL.md": skill("job", "See {{package_dir}} and {{package_dir}}/history.jsonl"),
    "prompts/fix.md": "---\ndescription: Fixes\n---\nFix $1 of $ARGUMENTS for $$5\n",
    "prompts/open.md": "Open $FILE at $1\n",
    "agents/scout.toml": toml({
      name: "pr_scout",
      description: "Scouts.",
      developer_instructions: "Scout.\n",
      sandbox_mode: "read-only",
    }),
    "hooks.json": hooksFile("Stop", 'python3 "$CODEX_HOME/hooks/done.py"'),
    "hooks/done.py": "print(1)",
    "AGENTS.md": "MY-RULES\n",
  };

  test("a home gives its prompts, subagents, hooks, servers and rules, and never a login or history", async () => {
    const result = await compile(HOME);
    const { files } = result;
    expect(everything(files)).not.toContain("PRIVATE");
    expect(split(files["claude/commands/fix.md"]).body).toBe("Fix $0 of $ARGUMENTS for $\\$5");
    expect(files["claude/commands/open.md"]).toMatch(/--FILE=value[\s\S]*Open <FILE> at \\\$1/);
    expect(files["codex/prompts/open.md"]).toBe(HOME["prompts/open.md"]);
    expect(parseToml(files["codex/agents/scout.toml"])).toEqual(parseToml(HOME["agents/scout.toml"]));
    expect(split(files["claude/agents/scout.md"]).header.disallowedTools).toEqual(
      expect.arrayContaining(["Write", "Edit", "Bash"]),
    );
    expect(files["claude/hooks/done.py"]).toBe("print(1)");
    expect(parseToml(files["codex/config.toml"]).mcp_servers).toEqual(parseToml(HOME["config.toml"]).mcp_servers);
    expect(JSON.parse(files["claude/.mcp.json"]).mcpServers).toEqual({
      docs: { type: "http", url: "https://docs.test/mcp", headers: { Authorization: "Bearer ${DOCS}" } },
    });
    expect(messagesOf(result)).toContain("the server docs cannot be carried here: tool_timeout_sec.");
    for (const path of ["codex/AGENTS.md", "gemini/.gemini/GEMINI.md", "claude/skillc-hooks/instructions-1.json"])
      expect(files[path]).toContain("MY-RULES");
  });

  test("a prompt's $1 is the first word", async () => {
    const { prompt } = await render({ source: folder(HOME), skill: "fix", input: "one two" });
    expect(prompt).toContain("Fix one of one two for $$5");
  });

  test("a marketplace gives each plugin, with the servers that its manifest names", async () => {
    const source = folder({
      ".agents/plugins/marketplace.json": json({
        name: "shop",
        plugins: ["a", "b"].map((name) => ({ name, source: { source: "local", path: `./kits/${name}` } })),
      }),
      "kits/a/.codex-plugin/plugin.json": json({ name: "a", skills: "./mine/", mcpServers: "./servers.json" }),
      "kits/a/mine/one/SKILL.md": skill("one"),
      "kits/a/servers.json": json({
        mcpServers: { s: { command: "node", args: ["i.js"], cwd: ".", env_vars: ["MY_TOKEN"] }, broken: {} },
      }),
      "kits/a/i.js": "",
      "kits/b/.codex-plugin/plugin.json": json({ name: "b" }),
      "kits/b/skills/two/SKILL.md": skill("two"),
    });
    const result = await compile(source, { targets: ["codex"] });
    expect((await list({ source })).skills.map((item) => `${item.package}/${item.id}`)).toEqual(["a/one", "b/two"]);
    expect(parseToml(result.files["codex/config.toml"]).mcp_servers.s.env_vars).toContain("MY_TOKEN");
    expect(Object.keys(result.files)).toContain("codex/skillc/a/package/i.js");
    expect(messagesOf(result)).toContain("The server broken is left out.");
  });

  test("a skill that Codex keeps from the model is user-only everywhere, except in a Claude Code plugin", async () => {
    const source = { ...JOB, "skills/job/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n" };
    const isUserOnly = async (files) =>
      split((await compile(files)).files["claude/skills/job/SKILL.md"]).header["disable-model-invocation"];
    expect(await isUserOnly(source)).toBe(true);
    expect(await isUserOnly({ ...source, ...claudePlugin })).toBeUndefined();
  });

  test("a repository with a config.toml and a prompts folder of its own is no home", async () => {
    const { files } = await compile({
      ...JOB,
      "config.toml": 'title = "A site"',
      "prompts/a.md": "OTHER",
      "AGENTS.md": "OTHER",
    });
    expect(everything(files)).not.toContain("OTHER");
  });
});

describe("an Agent Plugin", () => {
  const schema = (name, version = "1.0.0") => `https://agent-plugins.org/schemas/${version}/${name}.schema.json`;
  const plugin = (mcpServers, fields = {}) => ({
    "plugin.json": json({ $schema: schema("plugin"), name: "acme.kit", ...fields }),
    "mcp.json": json({ $schema: schema("mcp"), mcpServers }),
    ...JOB,
  });

  test("a server starts in the plugin's folder with its two variables, and no other is filled in", async () => {
    const { files, codes } = await compile(
      {
        ...plugin({ s: { type: "stdio", command: "./bin/s", args: ["${PLUGIN_DATA}/x", "${HOME}"] } }),
        "bin/s": "",
        ".lsp.json": "{}",
      },
      { targets: ["claude"] },
    );
    const program = Object.entries(files).find(([path]) => path.includes("/programs/"))[1];
    expect(codes).toEqual([]);
    expect([files["claude/bin/s"], files["claude/.lsp.json"]]).toEqual(["", undefined]);
    expect(JSON.parse(program)).toEqual({
      kind: "plain",
      isServer: false,
      command: "${CLAUDE_PLUGIN_ROOT}/bin/s",
      args: ["${CLAUDE_PLUGIN_DATA}/x", "${HOME}"],
      env: { PLUGIN_ROOT: "${CLAUDE_PLUGIN_ROOT}", PLUGIN_DATA: "${CLAUDE_PLUGIN_DATA}" },
      cwd: "${CLAUDE_PLUGIN_ROOT}",
    });
  });

  test.each([
    { type: "stdio", command: "../s" },
    { type: "stdio", command: "s", cwd: "data" },
    { type: "stdio", command: "s", cwd: "${PLUGIN_ROOT}/../x" },
    { type: "stdio", command: "s", env: { PLUGIN_ROOT: "x" } },
    { type: "stdio", command: "s", url: "https://a.test" },
    { command: "s" },
    { type: "streamable-http", url: "http://a.test" },
    { type: "streamable-http", url: "https://a.test", headers: { A: "${TOKEN}" } },
  ])("the server %j is left out alone", async (bad) => {
    const result = await compile(plugin({ bad, good: { type: "streamable-http", url: "https://a.test/" } }), {
      targets: ["claude"],
    });
    expect(Object.keys(JSON.parse(result.files["claude/.mcp.json"]).mcpServers)).toEqual(["good"]);
    expect([result.ok, messagesOf(result)]).toEqual([true, expect.stringContaining("The server bad is left out.")]);
  });

  test("an unknown key is reported, and a bad name or version refuses the plugin", async () => {
    const unknown = await compile(plugin({}, { hooks: "./h.json" }));
    expect([unknown.ok, messagesOf(unknown)]).toEqual([true, expect.stringContaining('no "hooks"')]);
    expect(codesOf(await compile(plugin({}, { name: "My Kit" })), "error")).toEqual(["invalid-config"]);
    expect(codesOf(await compile(plugin({}, { $schema: schema("plugin", "2.0.0") })), "error")).toEqual([
      "newer-format",
    ]);
  });
});

describe("a project", () => {
  test("its servers and the hooks of its settings come along, and its private files do not", async () => {
    const result = await compile({
      ".claude/skills/job/SKILL.md": skill("job"),
      ".claude/settings.json": json({
        env: { A_TOKEN: "PRIVATE" },
        ...JSON.parse(hooksFile("PreToolUse", '"$CLAUDE_PROJECT_DIR"/.claude/hooks/a.sh && scripts/b.sh')),
      }),
      ".claude/hooks/a.sh": "true",
      ".claude/notes.md": "PRIVATE",
      "scripts/b.sh": "true",
      ".mcp.json": json({ mcpServers: { s: { command: "npx", args: ["x"] } } }),
    });
    expect(parseToml(result.files["codex/config.toml"]).mcp_servers).toEqual({
      s: { command: "npx", args: ["x"], env_vars: ["A_TOKEN"] },
    });
    expect(result.files["claude/hooks/hooks.json"]).toContain('\\"${CLAUDE_PLUGIN_ROOT}\\"/hooks/a.sh');
    expect(result.files["claude/hooks/a.sh"]).toBe("true");
    expect(everything(result.files)).not.toContain("PRIVATE");
    expect(result.files["claude/skillc-project/scripts/b.sh"]).toBe("true");
  });

  test("a .gemini folder brings the project's shared skills and context, and another client's folder is named", async () => {
    const result = await compile(
      {
        ".gemini/commands/go.toml": 'prompt = "Go"',
        ".agents/skills/job/SKILL.md": skill("job"),
        ".codex/prompts/other.md": "Other",
        "GEMINI.md": "PROJECT-RULES",
      },
      { targets: ["codex"] },
    );
    expect([result.targets[0].skills, result.targets[0].commands]).toEqual([1, 1]);
    expect(result.files["codex/AGENTS.md"]).toContain("PROJECT-RULES");
    expect(messagesOf(result)).toBe(".gemini is the package, so what .codex holds is skipped.");
  });
});

describe("a client's own folder", () => {
  const server = (name) => ({ command: "node", args: [`${name}-server`] });
  const SKILLS = { "skills/job/SKILL.md": skill("job"), "skills/folder/SKILL.md": skill("off", "TURNED-OFF") };
  const within = (name, files) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [`${name}/${path}`, text]));

  test.each([
    [
      ".claude",
      {
        "settings.json": json({ skillOverrides: { off: "off" }, disabledMcpjsonServers: ["bad"] }),
        ".mcp.json": json({ bad: server("TURNED-OFF") }),
      },
    ],
    [
      ".codex",
      {
        "config.toml": toml({
          features: { hooks: false },
          skills: { config: [{ path: "/home/a/.codex/skills/folder/SKILL.md", enabled: false }] },
        }),
        "hooks.json": hooksFile("Stop", "TURNED-OFF"),
      },
    ],
    [
      ".gemini",
      {
        "settings.json": json({
          mcp: { excluded: ["bad"] },
          mcpServers: { bad: server("TURNED-OFF") },
          skills: { disabled: ["off"] },
          hooksConfig: { disabled: ["TURNED-OFF"] },
          agents: { overrides: { helper: { enabled: false } } },
          ...JSON.parse(hooksFile("AfterAgent", "TURNED-OFF")),
        }),
        "agents/helper.md": skill("helper", "TURNED-OFF"),
        "GEMINI.md": "Rules @./settings.json\n\n## Gemini Added Memories\n- TURNED-OFF\n",
      },
    ],
  ])("what %s turns off is in no output", async (name, files) => {
    const result = await compile(within(name, { ...SKILLS, ...files }));
    expect(everything(result.files)).toContain("Body of job");
    expect(everything(result.files)).not.toContain("TURNED-OFF");
  });

  test.each([
    [".claude/settings.json", json({ sandbox: { enabled: true } }), "`sandbox`"],
    [".claude/settings.json", json({ env: { GUARD: "on" } }), "do not get GUARD"],
    [".codex/config.toml", '[shell_environment_policy]\ninherit = "none"', "`shell_environment_policy`"],
    [".codex/config.toml", 'sandbox_mode = "read-only"', "`sandbox_mode`"],
    [".gemini/settings.json", json({ tools: { sandbox: true } }), "`tools.sandbox`"],
    [".gemini/policies/a.toml", '[[safety_checker]]\ntoolName = "*"', "Safety checkers"],
    [".claude/rules/style.md", "Be brief.", "rules is not built"],
  ])("a loss in %s is a warning", async (path, text, warning) => {
    const result = await compile({ ...within(path.split("/")[0], JOB), [path]: text }, { targets: ["claude"] });
    expect(messagesOf(result)).toContain(warning);
  });

  test.each([
    ['cd "$CLAUDE_PROJECT_DIR"/.claude/hooks && sh a.sh', 'cd "${CLAUDE_PLUGIN_ROOT}"/hooks && sh a.sh', "hooks/a.sh"],
    ['sh ".claude/my hooks/b.sh"', 'sh "${CLAUDE_PLUGIN_ROOT}/my hooks/b.sh"', "my hooks/b.sh"],
    [
      "sh ~/.claude/hooks/a.sh >> .claude/hooks/prompts.jsonl",
      'sh "${CLAUDE_PLUGIN_ROOT}/hooks/a.sh" >> .claude/hooks/prompts.jsonl',
      "hooks/a.sh",
    ],
  ])("the hook %s finds its script in the package, and brings nothing private", async (command, compiled, script) => {
    const folderFiles = {
      "hooks/a.sh": "# no secrets/ are read\necho secrets",
      "my hooks/b.sh": "",
      "hooks/prompts.jsonl": "PRIVATE",
      "hooks/logs/today": "PRIVATE",
      "secrets/key": "PRIVATE",
    };
    const { files } = await compile(
      within(".claude", { ...folderFiles, "settings.json": hooksFile("Stop", command) }),
      { targets: ["claude"] },
    );
    expect(JSON.parse(files["claude/hooks/hooks.json"]).hooks.Stop[0].hooks[0].command).toBe(compiled);
    expect(Object.keys(files)).toContain(`claude/${script}`);
    expect(everything(files)).not.toContain("PRIVATE");
  });

  test("what skillc has installed into it is no part of it", async () => {
    const cwd = folder(within(".codex", JOB), "project");
    const other = {
      ...claudePlugin,
      "skills/other/SKILL.md": skill("other"),
      ".mcp.json": json({ db: server("db") }),
      "hooks/hooks.json": hooksFile("Stop", "true"),
    };
    await install({
      cwd,
      env: { HOME: folder({}, "home"), PATH: process.env.PATH },
      source: folder(other),
      targets: ["claude", "codex", "gemini"],
    });
    for (const source of [cwd, `${cwd}/.codex`]) {
      const { skills, hooks, servers } = await list({ source });
      expect([skills.map(({ id }) => id), hooks, servers]).toEqual([["job"], [], []]);
    }
  });

  test("Codex's declared subagents are read, and an empty override is passed over", async () => {
    const { files } = await compile(
      within(".codex", {
        "config.toml": toml({
          agents: { max_threads: 2, scout: { description: "Scouts.", config_file: "roles/a.toml" } },
        }),
        "roles/a.toml": 'developer_instructions = "Scout."',
        "AGENTS.override.md": "\n",
        "AGENTS.md": "MY-RULES",
      }),
    );
    expect(split(files["claude/agents/scout.md"])).toEqual({
      header: { name: "scout", description: "Scouts." },
      body: "Scout.",
    });
    expect(files["codex/AGENTS.md"]).toContain("MY-RULES");
  });
});

describe("several manifests", () => {
  const source = {
    ...claudePlugin,
    ...JOB,
    ...codexPlugin({ hooks: {}, interface: { displayName: "Kit", logo: "./logo.png" } }),
    ...extension({ name: "Kit-For-Gemini", contextFileName: "CONTEXT.md" }),
    "hooks/hooks.json": hooksFile("SessionStart", "echo hello"),
    "commands/go.md": "CLAUDE-GO",
    "commands/go.toml": 'prompt = "GEMINI-GO"',
    "CONTEXT.md": "GEMINI-RULES",
    "logo.png": "picture",
  };

  test("each client gets its own manifest's fields back", async () => {
    const { files, diagnostics } = await published(source);
    expect(codesOf({ diagnostics }, "warning")).toEqual([]);
    expect(JSON.parse(files["codex/kit/.codex-plugin/plugin.json"])).toMatchObject({
      hooks: {},
      interface: { displayName: "Kit" },
    });
    expect([files["codex/kit/logo.png"], files["codex/kit/hooks/hooks.json"]]).toEqual(["picture", undefined]);
    expect(JSON.parse(files["gemini-extension.json"])).toMatchObject({
      name: "Kit-For-Gemini",
      contextFileName: "CONTEXT.md",
    });
    expect(files["CONTEXT.md"]).toContain("GEMINI-RULES");
    expect(files["commands/go.toml"]).toContain("GEMINI-GO");
    expect(files["codex/kit/skills/go/SKILL.md"]).toContain("CLAUDE-GO");
    expect(files["claude/kit/hooks/hooks.json"]).not.toContain("instructions");
  });

  test("a guard that a manifest turns off is a warning", async () => {
    const result = await compile({ ...source, "hooks/hooks.json": hooksFile("PreToolUse", "exit 2") });
    expect(result.diagnostics.filter(({ code }) => code === "guard-off").map(({ target }) => target)).toEqual([
      "codex",
    ]);
  });

  test("two clients' hooks in one file each go to their own client", async () => {
    const hooks = {
      ...JSON.parse(hooksFile("PreToolUse", "for-claude")).hooks,
      ...JSON.parse(hooksFile("BeforeTool", "for-gemini")).hooks,
    };
    const { files } = await compile({ ...source, "hooks/hooks.json": json({ hooks }) });
    expect(files["claude/hooks/hooks.json"]).toMatch(/^(?![\s\S]*for-gemini)[\s\S]*for-claude/);
    expect(JSON.parse(files["gemini/.gemini/settings.json"]).hooks).toEqual({ BeforeTool: hooks.BeforeTool });
  });

  test("a port's own skills and subagents go to its client", async () => {
    const { files } = await compile({
      ...source,
      ...codexPlugin({ skills: "./for-codex/" }),
      "for-codex/job/SKILL.md": skill("job", "CODEX-JOB"),
      "agents/helper.md": skill("helper", "Help.", "tools: [read_file]"),
    });
    expect(["claude", "codex"].map((target) => split(files[`${target}/skills/job/SKILL.md`]).body)).toEqual([
      "Body of job.",
      "CODEX-JOB",
    ]);
    expect(split(files["gemini/.gemini/agents/helper.md"]).header.tools).toEqual(["read_file"]);
  });

  test("a port may name the usual folder of skills where there is none", async () => {
    expect(
      (await compile({ ...claudePlugin, ...codexPlugin({ skills: "./skills/" }), "commands/go.md": "Go" })).codes,
    ).toEqual([]);
  });

  test("a malformed port is a warning, and the leader still builds", async () => {
    const result = await compile({ ...source, ".codex-plugin/plugin.json": "{" }, { targets: ["claude"] });
    expect([result.ok, messagesOf(result)]).toEqual([
      true,
      expect.stringContaining("So .codex-plugin/plugin.json is not used."),
    ]);
  });
});

describe("instructions", () => {
  const text =
    "RULES, see {{package_dir}}/docs/a.md @~/.ssh/config\n<!-- skillc:end -->\n<!-- skillc:only codex -->CODEX-ONLY<!-- /skillc:only -->";
  const source = { "skillc.yaml": "name: kit\ninstructions: rules.md", "rules.md": text, "docs/a.md": "Guide" };

  test("an install adds them to the user's files, and an uninstall gives those back", async () => {
    const own = { "AGENTS.md": "Mine\r\n", "GEMINI.md": "Mine too" };
    const cwd = folder(own, "project");
    const options = { cwd, env: { HOME: folder({}, "home"), PATH: process.env.PATH } };
    const result = await install({ ...options, source: folder(source), ...ALL });
    const files = snapshot(cwd);
    expect(messagesOf(result)).toContain("Instructions: the specification has none");
    expect(files["AGENTS.md"]).toMatch(/^Mine\r\n[\s\S]*\.codex\/skillc\/kit\/package[\s\S]*RULES[\s\S]*CODEX-ONLY/);
    expect(files[".codex/skillc/kit/package/docs/a.md"]).toBe("Guide");
    expect(files[".claude/rules/skillc-kit.md"]).toMatch(/RULES.* @\u2060~\/\.ssh(?![\s\S]*CODEX-ONLY)/);
    expect(files["GEMINI.md"]).toContain("RULES");
    await uninstall({ ...options, packages: ["kit"] });
    expect(snapshot(cwd)).toEqual(own);
  });

  test("the hooks of a long text end in its order, whichever starts first", async () => {
    const { files, out } = await compile({ ...source, "rules.md": "A rule.\n".repeat(3000) }, { targets: ["claude"] });
    const commands = JSON.parse(files["claude/hooks/hooks.json"]).hooks.SessionStart.map(
      ({ hooks }) => hooks[0].command,
    );
    const env = { PATH: process.env.PATH, TMPDIR: folder(), CLAUDE_PLUGIN_ROOT: `${out}/claude` };
    const ended = [];
    await Promise.all(
      commands.map(async (command, index) => {
        const line = `sleep 0.${(2 - index) * 3}; ${command}`;
        const { stdout } = await start("sh", ["-c", line], { env, input: json({ session_id: "s" }) });
        ended.push(/part (\d) of 3/.exec(stdout)[1]);
      }),
    );
    expect([ended, snapshot(env.TMPDIR)]).toEqual([["1", "2", "3"], {}]);
  });

  test("a project that links GEMINI.md to AGENTS.md gets one block, or an error where the texts differ", async () => {
    const cwd = folder({ "AGENTS.md": "Mine\n", "GEMINI.md": { link: "AGENTS.md" } }, "project");
    const options = { cwd, env: { HOME: folder({}, "home"), PATH: process.env.PATH }, targets: ["codex", "gemini"] };
    expect(codesOf(await install({ ...options, source: folder(source) }), "error")).toEqual(["path-collision"]);
    await install({ ...options, source: folder({ ...source, ...JOB, "rules.md": "RULES" }) });
    expect(
      snapshot(cwd)
        ["AGENTS.md"].match(/Mine|RULES|Body of job/g)
        .sort(),
    ).toEqual(["Body of job", "Mine", "RULES"]);
    expect(await install({ ...options, targets: undefined, frozen: true })).toMatchObject({ ok: true, written: [] });
    await uninstall({ ...options, packages: ["kit"] });
    expect(snapshot(cwd)["AGENTS.md"]).toBe("Mine\n");
  });

  test("installed into its own folder, an extension gives its context to the other clients alone", async () => {
    const cwd = folder({ ...extension(), ...JOB, "GEMINI.md": "RULES\n" });
    const options = { cwd, env: { HOME: folder({}, "home"), PATH: process.env.PATH } };
    await install({ ...options, source: ".", targets: ["codex", "gemini"] });
    expect(["AGENTS.md", "GEMINI.md"].map((name) => snapshot(cwd)[name].match(/RULES/g))).toEqual([
      ["RULES"],
      ["RULES"],
    ]);
    expect(await install(options)).toMatchObject({ ok: true, written: [] });
  });

  test("a file that is not there, or that never ships, is an error", async () => {
    const secret = await compile({ ...JOB, "skillc.yaml": "instructions: .env", ".env": "KEY=hunter2" });
    expect([secret.ok, everything(secret.files).includes("hunter2")]).toEqual([false, false]);
    expect(codesOf(await compile({ ...JOB, "skillc.yaml": "instructions: [gone.md]" }), "error")).toEqual([
      "invalid-config",
    ]);
  });
});

describe("code blocks are CommonMark's", () => {
  const commandFor = async (body) =>
    (await compile({ "commands/go.md": body }, { targets: ["gemini"] })).files["gemini/.gemini/commands/go.toml"];

  test.each(["> ```\n> !`date`\n> ```", "Text\n\n    !`date`", "<example>\n```\n!`date`\n```\n</example>"])(
    "a snippet in %j does not run",
    async (body) => expect(await commandFor(body)).not.toContain("!{date}"),
  );

  test.each(["- ```\n  code\n  ```\n\n!`date`", "1. Step\n    - Now: !`date`", "```!\ndate\n```"])(
    "a snippet in %j runs",
    async (body) => expect(await commandFor(body)).toContain("!{date}"),
  );
});

test("a source in memory gives the plans that it gives on disk", async () => {
  const memory = new MemoryFiles("team-skills", snapshot(EXAMPLE));
  const loaded = await Promise.all([load({ root: EXAMPLE }), load({ root: memory.root }, { files: memory })]);
  for (const adapter of ADAPTERS) {
    const plans = await Promise.all(loaded.map(({ source }) => planFor(source, adapter, { layout: "build" })));
    const [onDisk, inMemory] = plans.map(({ files, entries, diagnostics }) => [
      files.map((file) => [file.path, file.content ?? file.copy.hash]),
      entries,
      diagnostics,
    ]);
    expect(inMemory).toEqual(onDisk);
    expect(inMemory[0].length).toBeGreaterThan(3);
  }
  expect(() => new MemoryFiles("a", { "../b.md": "" })).toThrow("below the source's root");
});
