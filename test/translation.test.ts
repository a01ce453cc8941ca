// Names, paths and words in texts. test/clients/translation.test.ts follows them in the real clients.
import { describe, expect, test } from "vitest";
import { check, install, publish } from "../src/index.ts";
import { compile, start } from "./support/compile.ts";
import { folder, put, skill, snapshot, split } from "./support/files.ts";

const ALL = ["claude", "codex", "gemini", "agents"];
const NATIVE = { targets: ALL, providers: { gemini: { mode: "native" } } };
const plugin = (files, manifest = {}) => ({
  ".claude-plugin/plugin.json": JSON.stringify({ name: "kit", ...manifest }),
  ...files,
});
const command = (body) => `---\ndescription: A command.\n---\n${body}\n`;
const PATHS = {
  claude: (id) => `claude/skills/${id}/SKILL.md`,
  codex: (id) => `codex/skills/${id}/SKILL.md`,
  gemini: (id) => `gemini/.gemini/skills/${id}/SKILL.md`,
  agents: (id) => `agents/skills/${id}/SKILL.md`,
};

/** The compiled body of the skill `start` for each target. */
async function bodies(body, others = {}, header = "") {
  const { files } = await compile(plugin({ "skills/start/SKILL.md": skill("start", body, header), ...others }), NATIVE);
  return Object.fromEntries(ALL.map((target) => [target, split(files[PATHS[target]("start")]).body]));
}

async function installed(files, options) {
  const cwd = folder({}, "project");
  const env = { HOME: folder({}, "home") };
  const result = await install({ source: folder(files), cwd, env, yes: true, ...options });
  return { ...result, files: snapshot(cwd) };
}

describe("names", () => {
  const items = {
    "skills/debug/SKILL.md": skill("debug"),
    "commands/go.md": command("Go."),
    "agents/checker.md": skill("checker"),
    ".mcp.json": '{"my-db":{"type":"http","url":"http://127.0.0.1:9/mcp"}}',
  };

  test("follow the name that each target uses", async () => {
    const line =
      'kit:debug, /kit:go, subagent_type="kit:checker", subagent_type: checker, mcp__plugin_kit_my-db__query';
    const { claude, codex, gemini } = await bodies(line, items);
    expect([claude, codex, gemini].map((body) => body.split("\n").at(-1))).toEqual([
      line.replace(": checker", ": kit:checker"),
      'debug, $go, subagent_type="checker", subagent_type: checker, mcp__my_db__query',
      'debug, /go, subagent_type="checker", subagent_type: checker, mcp_my-db_query',
    ]);
  });

  test("lose their plugin in an install, in references and descriptions too", async () => {
    const { files } = await installed(
      plugin({
        ...items,
        "skills/start/SKILL.md":
          "---\ndescription: Use after kit:debug.\n---\nLoad kit:debug, then start the agent kit:checker.",
        "skills/start/references/r.md": "\uFEFFSee kit:debug.\r\n",
        "skills/start/templates/adr.md": "kit:debug",
      }),
      { targets: ["claude"] },
    );
    expect(split(files[".claude/skills/start/SKILL.md"])).toMatchObject({
      header: { description: "Use after debug." },
      body: "Load debug, then start the agent checker.",
    });
    expect(files[".claude/skills/start/references/r.md"]).toBe("\uFEFFSee debug.\r\n");
    expect(files[".claude/skills/start/templates/adr.md"]).toBe("kit:debug");
  });

  test.each([
    "kit:absent and other:debug and node:fs",
    "npm run kit:debug",
    'Run `docker pull kit:debug` and `git commit -m "kit:go"`.',
    "https://example.com/kit:debug and kit:debug.js and my-kit:debug and kit:debugger",
    "mcp__plugin_kit_absent__query",
  ])("stay as written where they name nothing: %s", async (line) => {
    expect((await bodies(line, items)).codex.split("\n").at(-1)).toBe(line);
  });

  test("in a block of code, only one that is called a skill or a subagent follows", async () => {
    const block = (name) => `\`\`\`json\n{ "image": "kit:debug",\n  "skill": "${name}" }\n\`\`\``;
    expect((await bodies(block("kit:debug"), items)).codex).toBe(block("debug"));
  });

  test("a wildcard for a plugin's servers or skills covers those, and no others", async () => {
    const source = plugin({
      ...items,
      "agents/w.md": skill("w", "Work.", "tools: Read, mcp__plugin_kit_*"),
      "skills/lock/SKILL.md": skill("lock", "Lock.", "disallowed-tools: Skill(kit:*), mcp__plugin_kit_*"),
    });
    const { files } = await installed(source, { targets: ["claude", "gemini"] });
    expect(split(files[".gemini/agents/w.md"]).header.tools).toEqual(["read_file", "read_many_files", "mcp_my-db_*"]);
    expect(split(files[".claude/skills/lock/SKILL.md"]).header["disallowed-tools"]).toEqual([
      "Skill(kit:*)",
      "Skill(debug)",
      "Skill(lock)",
      "Skill(go)",
      "mcp__plugin_kit_*",
      "mcp__my-db__*",
    ]);
  });

  test("a bare /name may be a path, so it is explained and not rewritten", async () => {
    const { claude, codex } = await bodies("GET /go answers.", items);
    expect(claude).toBe("GET /go answers.");
    expect(codex).toMatch(/`\/go` is a command, the user types it as `\$go`[\s\S]*GET \/go answers/);
  });

  test("an item that got its package's name in front is followed", async () => {
    const packageOf = (name) => ({
      [`plugins/${name}/skills/start/SKILL.md`]: skill(`start-${name}`, "Ask the code-reviewer, or b:code-reviewer."),
      [`plugins/${name}/agents/code-reviewer.md`]: skill("code-reviewer", name),
    });
    const { files } = await compile({ ...packageOf("a"), ...packageOf("b") }, { targets: ["codex"] });
    expect(files["codex/skills/start-a/SKILL.md"]).toMatch(
      /`code-reviewer` is named `a-code-reviewer` here[\s\S]*or b-code-reviewer\./,
    );
  });

  test("a plugin keeps the prefix of its manifest, whatever its entry is named", async () => {
    const { files } = await compile({
      ".claude-plugin/marketplace.json": '{"name":"m","plugins":[{"name":"long-name","source":"./p"}]}',
      "p/.claude-plugin/plugin.json": '{"name":"ln"}',
      "p/skills/start/SKILL.md": skill("start", "See ln:debug.", "disallowed-tools: Skill(ln:debug)"),
      "p/skills/debug/SKILL.md": skill("debug"),
    });
    expect(JSON.parse(files["claude/.claude-plugin/plugin.json"]).name).toBe("ln");
    expect(split(files[PATHS.claude("start")])).toMatchObject({
      header: { "disallowed-tools": ["Skill(ln:debug)"] },
      body: "See ln:debug.",
    });
    expect(files["codex/agents/start-runner_limited.toml"]).toBeDefined();
    expect(JSON.stringify(Object.entries(files).filter(([path]) => path.startsWith("codex/")))).toContain("See debug.");
  });

  test("entries for one folder all keep its manifest's prefix", async () => {
    const plugins = ["kit", "old-name"].map((name) => ({ name, source: "./p" }));
    const { files } = await compile({
      ".claude-plugin/marketplace.json": JSON.stringify({ name: "m", plugins }),
      "p/.claude-plugin/plugin.json": '{"name":"kit"}',
      "p/skills/a/SKILL.md": skill("a"),
    });
    expect(JSON.parse(files["claude/plugins/old-name/.claude-plugin/plugin.json"]).name).toBe("kit");
  });

  test("check gives the line of one that the output lacks", async () => {
    const source = folder(plugin({ ...items, "skills/start/SKILL.md": skill("start", "One.\nStart kit:checker.") }));
    const { diagnostics } = await check({ source, targets: ["agents", "codex"] });
    expect(diagnostics.filter(({ code }) => code === "untranslated")).toMatchObject([
      { target: "agents", severity: "warning", file: "skills/start/SKILL.md", line: 6 },
    ]);
  });

  test("a subagent gets the skills that its header lists", async () => {
    const source = plugin({
      "skills/style/SKILL.md": skill("style", "STYLE-TEXT {{skill_dir}}/a.md"),
      "skills/style/a.md": "",
      "skills/secret/SKILL.md": skill("secret", "HIDDEN-TEXT", "disable-model-invocation: true"),
      "agents/writer.md": skill("writer", "Write.", "skills: [kit:style, secret, users-own]"),
    });
    const { files } = await compile(source, NATIVE);
    for (const text of [files["codex/agents/writer.toml"], files["gemini/.gemini/agents/writer.md"]]) {
      expect(text).toMatch(/load the skill `users-own`[\s\S]*Write\.[\s\S]*skills\/style`[\s\S]*STYLE-TEXT/);
      expect(text).not.toContain("HIDDEN-TEXT");
    }
    const loose = await installed(source, { targets: ["claude"] });
    expect(split(loose.files[".claude/agents/writer.md"]).header.skills).toEqual(["style", "secret", "users-own"]);
  });

  test("two that differ but give one id are both kept, and an install of a third succeeds", async () => {
    const source = {
      "skills/post-sync/SKILL.md": skill("Post Sync", "ONE"),
      "skills/post_sync/SKILL.md": skill("post_sync", "TWO"),
      "skills/third/SKILL.md": skill("third"),
    };
    const { files, ok, codes } = await compile(source, { targets: ["codex"] });
    expect([ok, codes]).toEqual([true, ["id-suffixed"]]);
    expect(["post-sync", "post-sync-2"].map((id) => split(files[PATHS.codex(id)]).body)).toEqual(["ONE", "TWO"]);
    expect((await installed(source, { targets: ["claude"], skills: ["third"] })).ok).toBe(true);
  });

  test("a skill that has the name of another's folder goes by its own folder", async () => {
    const { files } = await compile({ "a-copy/SKILL.md": skill("pdf", "COPY"), "pdf/SKILL.md": skill("pdf", "OWN") });
    expect(["pdf", "a-copy"].map((id) => split(files[PATHS.codex(id)]).body)).toEqual(["OWN", "COPY"]);
  });

  test("one name in two categories is kept twice", async () => {
    const { files, codes } = await compile(
      { "skills/a/pdf/SKILL.md": skill("pdf", "ONE"), "skills/b/pdf/SKILL.md": skill("pdf", "TWO") },
      { targets: ["codex"] },
    );
    expect(codes).toEqual(["id-suffixed"]);
    expect(["pdf", "pdf-2"].map((id) => split(files[PATHS.codex(id)]).body)).toEqual(["ONE", "TWO"]);
  });

  test("a grouped command and a hyphenated one keep their own names", async () => {
    const { files, ok } = await compile({
      "gemini-extension.json": '{"name":"kit","version":"1.0.0"}',
      "commands/git/commit.toml": 'prompt = "GROUPED"',
      "commands/git-commit.toml": 'prompt = "FLAT"',
    });
    const marks = (...paths) => paths.map((path) => /GROUPED|FLAT/.exec(files[path])[0]);
    expect(ok).toBe(true);
    expect([
      marks("gemini/.gemini/commands/git/commit.toml", "gemini/.gemini/commands/git-commit.toml"),
      marks("claude/commands/git/commit.md", "claude/commands/git-commit.md"),
      marks("codex/prompts/git-commit-2.md", "codex/prompts/git-commit.md"),
      marks(PATHS.codex("git-commit-2"), PATHS.codex("git-commit")),
    ]).toEqual(Array(4).fill(["GROUPED", "FLAT"]));
  });
});

describe("paths", () => {
  const files = {
    "skills/start/scripts/q.sh": "",
    "skills/start/guide.md": "",
    "skills/other/SKILL.md": skill("other"),
    "skills/other/run.py": "",
    "tools/t.py": "",
    "tsconfig.json": "{}",
  };
  const lastLine = async (line) => (await bodies(line, files)).codex.split("\n").at(-1);

  test.each([
    ["{baseDir}/scripts/q.sh.", "<skill_dir>/scripts/q.sh."],
    ["${SKILL_DIR}/scripts/q.sh $SKILL_DIR/guide.md", "<skill_dir>/scripts/q.sh <skill_dir>/guide.md"],
    [
      "{baseDir}/guide.md {baseDir}/scripts/<name>.sh; cd {baseDir}",
      "<skill_dir>/guide.md <skill_dir>/scripts/<name>.sh; cd <skill_dir>",
    ],
    ["{baseDir}/tools/t.py", "<package_dir>/tools/t.py"],
    ["`bash ~/.claude/skills/start/scripts/q.sh`", "`bash <skill_dir>/scripts/q.sh`"],
    [
      '"$HOME/.claude/skills/start/scripts/q.sh" .claude/skills/start/guide.md',
      '"<skill_dir>/scripts/q.sh" <skill_dir>/guide.md',
    ],
    ["${CODEX_HOME:-$HOME/.codex}/skills/start/guide.md", "<skill_dir>/guide.md"],
    ["~/.claude/skills/other/run.py skills/other/run.py", "<skill_dir>/../other/run.py <skill_dir>/../other/run.py"],
    ["${SKILL_DIR}/../other/run.py", "<skill_dir>/../other/run.py"],
    ['"${CLAUDE_PLUGIN_ROOT:-.}/tools/t.py"', '"<package_dir>/tools/t.py"'],
    ["See @guide.md", "See @<skill_dir>/guide.md"],
  ])("%s leads to the file", async (written, compiled) => {
    expect(await lastLine(written)).toBe(compiled);
  });

  test.each([
    "{baseDir}/absent.md and $SKILL_DIR/SKILL.md",
    "SKILL_DIR=./their-skill; sh $SKILL_DIR/scripts/q.sh",
    "rm -rf ~/.claude/skills/start",
    "In their project, create `.claude/skills/other/SKILL.md`.",
    "cd packages/web && cp ../../tools/t.py .",
    "src/skills/other/run.py and https://example.com/skills/other/run.py and skills/other/SKILL.md",
    "Extend `../../tsconfig.json`",
  ])("%s stays as written", async (line) => {
    expect(await lastLine(line)).toBe(line);
  });

  test("example code about the user's project stays, and a command in a fence is followed", async () => {
    const example = '```json\n{ "extends": "../../tsconfig.json", "run": "../../tools/t.py" }\n```';
    expect((await bodies(example, files)).codex).toBe(example);
    expect((await bodies("```sh\npython ../../tools/t.py\n```", files)).codex).toContain(
      "python <package_dir>/tools/t.py",
    );
  });

  test("a hook and a pre-approval follow the script too", async () => {
    const path = "~/.claude/skills/start/scripts/q.sh";
    const header = `allowed-tools: Bash(${path} *)\nhooks:\n  PreToolUse:\n    - hooks:\n        - command: sh ${path}`;
    const { files: built } = await compile(
      plugin({ ...files, "skills/start/SKILL.md": skill("start", "Go.", header) }),
    );
    expect(split(built[PATHS.claude("start")]).header).toMatchObject({
      "allowed-tools": ["Bash(${CLAUDE_SKILL_DIR}/scripts/q.sh *)"],
      hooks: {
        PreToolUse: [
          { hooks: [{ command: expect.stringMatching(/CLAUDE_PLUGIN_ROOT\}"?\/skills\/start\/scripts\/q.sh/) }] },
        ],
      },
    });
    expect(built).toHaveProperty(["codex/skillc/kit/package/skills/start/scripts/q.sh"]);
  });

  test("an @ mention is explained where the client does not attach the file", async () => {
    const { files: built } = await compile(
      plugin({ "commands/go.md": command("Follow @${CLAUDE_PLUGIN_ROOT}/flows/go.md"), "flows/go.md": "FLOW" }),
    );
    expect(split(built["claude/commands/go.md"]).body).toBe("Follow @${CLAUDE_PLUGIN_ROOT}/flows/go.md");
    expect(built["gemini/.gemini/commands/go.toml"]).toContain("`@path`: Read that file first.");
    expect(built["gemini/.gemini/skillc/kit/package/flows/go.md"]).toBe("FLOW");
  });

  test("a skill that was not selected is reached as a copy", async () => {
    const source = plugin({ ...files, "skills/start/SKILL.md": skill("start", "See [it](../other/SKILL.md).") });
    const { files: built } = await installed(source, { targets: ["codex"], skills: ["start"] });
    expect(built[`.${PATHS.codex("start")}`]).toContain("[it](<package_dir>/skillc-source/skills/other/SKILL.md)");
    expect(built).toHaveProperty([".codex/skillc/kit/package/skillc-source/skills/other/run.py"]);
    expect(built).not.toHaveProperty([`.${PATHS.codex("other")}`]);
  });

  test("a published plugin has the script that its own script calls in another plugin's skill", async () => {
    const entry = (name) => ({ name, source: "./", strict: false, skills: [`./skills/${name}`] });
    const source = folder({
      ".claude-plugin/marketplace.json": JSON.stringify({
        name: "m",
        owner: { name: "m" },
        plugins: ["a", "b"].map(entry),
      }),
      "skills/a/SKILL.md": skill("a"),
      "skills/a/scripts/a.sh": 'sh "$(dirname "$0")/../../b/scripts/b.sh"',
      "skills/b/SKILL.md": skill("b"),
      "skills/b/scripts/b.sh": "echo b",
    });
    const out = folder({}, "out");
    await publish({ source, out, version: "1.0.0" });
    for (const target of ["claude", "codex"])
      expect(Object.keys(snapshot(`${out}/${target}/a/skills`))).toEqual([
        "a/SKILL.md",
        "a/scripts/a.sh",
        "b/scripts/b.sh",
      ]);
  });

  test("a script that needs other files of its package runs from where the text says", async () => {
    const { files: built, out } = await compile(
      plugin({
        "skills/start/SKILL.md": skill("start", "Run {{skill_dir}}/scripts/a.cjs"),
        "skills/start/scripts/a.cjs": 'console.log(require("../../../lib/b.cjs"))',
        "lib/b.cjs": 'module.exports = require(require("path").join(__dirname, "..", "config", "c.json"))',
        "config/c.json": '"REACHED"',
      }),
    );
    const [, path] = /^Run <package_dir>(.*)/m.exec(built[PATHS.codex("start")]);
    expect((await start("node", [`${out}/codex/skillc/kit/package${path}`])).stdout).toBe("REACHED\n");
    expect(split(built[PATHS.claude("start")]).body).toBe("Run ${CLAUDE_SKILL_DIR}/scripts/a.cjs");
  });

  test("a link to a file that the config ignores is a warning", async () => {
    const source = {
      "skillc.yaml": "ignore: [drafts/]",
      "drafts/d.md": "",
      "skills/a/SKILL.md": skill("a", "[d](../../drafts/d.md)"),
    };
    expect((await compile(source)).diagnostics).toMatchObject([{ code: "untranslated", severity: "warning" }]);
  });

  test("the data folder is the one that the package's hooks get", async () => {
    const { claude, codex } = await bodies("Save to ${CLAUDE_PLUGIN_DATA}/a.json");
    expect(claude).toBe("Save to ${CLAUDE_PLUGIN_DATA}/a.json");
    expect(codex).toMatch(/Create it if it is missing[\s\S]*Save to \$HOME\/.local\/share\/skillc\/kit\/a.json/);
  });

  test("an option of the plugin is its default, or a variable, and never a sensitive default", async () => {
    const userConfig = { region: { default: "eu-1" }, token: { sensitive: true, default: "DEFAULT-TOKEN" } };
    const body = "Use ${user_config.region} with ${user_config.token}.";
    const { files } = await compile(plugin({ "skills/start/SKILL.md": skill("start", body) }, { userConfig }));
    expect(split(files[PATHS.claude("start")]).body).toBe(body);
    expect(files[PATHS.codex("start")]).toMatch(
      /ask the user for their token[\s\S]*Use eu-1 with \$SKILLC_KIT_TOKEN\./,
    );
  });

  test("a marker inside code is text", async () => {
    const body = "```md\n<!-- skillc:only claude -->\n```\nClose it with `x <!-- /skillc:only -->`.";
    expect((await bodies(body)).codex).toBe(body);
  });
});

describe("a package's files", () => {
  test("are stored once in each output, and not among its skills", async () => {
    const skills = Object.fromEntries(
      ["a", "b", "c", "d"].map((id) => [`skills/${id}/SKILL.md`, skill(id, "Look in ${CLAUDE_PLUGIN_ROOT} first.")]),
    );
    const source = plugin({
      ...skills,
      "data/big.txt": "x".repeat(50_000),
      "agents/w.md": skill("w", "${CLAUDE_PLUGIN_ROOT}"),
    });
    const out = folder({}, "out");
    await publish({ source: folder(source), out, version: "1.0.0", targets: ALL });
    const copiesIn = (files) => Object.keys(files).filter((path) => path.endsWith("big.txt"));
    expect(copiesIn((await compile(source, NATIVE)).files)).toEqual([
      "agents/skillc/kit/package/data/big.txt",
      "claude/data/big.txt",
      "codex/skillc/kit/package/data/big.txt",
      "gemini/.gemini/skillc/kit/package/data/big.txt",
    ]);
    expect(copiesIn(snapshot(out))).toHaveLength(4);
    expect(copiesIn((await installed(source, { targets: ALL.slice(0, 3) })).files)).toHaveLength(3);
  });

  test("are stored once for a hook and a text together, without an internal skill", async () => {
    const hook = { type: "command", command: "cat ${CLAUDE_PLUGIN_ROOT}/notes/n.txt" };
    const { files } = await installed(
      plugin({
        "hooks/hooks.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [hook] }] } }),
        "notes/n.txt": "NOTE",
        "skills/a/SKILL.md": skill("a", "Read ${CLAUDE_PLUGIN_ROOT}/notes/n.txt"),
        "skills/staff/SKILL.md": skill("staff", "INTERNAL", "metadata:\n  internal: true"),
      }),
      { targets: ["claude"] },
    );
    expect(Object.keys(files).filter((path) => /n\.txt$|staff/.test(path))).toEqual([
      ".claude/skills/.skillc/kit/notes/n.txt",
    ]);
    expect(JSON.parse(files[".claude/skillc/kit/bridge.json"]).packageDir).toBe("../../skills/.skillc/kit");
  });

  test("stay while the one skill that names them has an error", async () => {
    const source = folder({
      "skills/a/SKILL.md": skill("a", "{{package_dir}}/x.json"),
      "skills/b/SKILL.md": skill("b"),
      "x.json": "1",
    });
    const { out, files } = await compile(source, NATIVE);
    put(source, { "skills/a/SKILL.md": skill("a", "<!-- skillc:only codex -->") });
    expect((await compile(source, { ...NATIVE, out })).files).toEqual(files);
  });
});

describe("the words of another client", () => {
  const legendOf = (body) => body.match(/^ {2}- .*?(?=: )/gm)?.map((line) => line.slice(4)) ?? [];

  test("get a line each, and the prose stays", async () => {
    const prose = "Ask with AskUserQuestion, track with TodoWrite, and review through the Task tool. See CLAUDE.md.";
    const all = await bodies(prose);
    expect(all.claude).toBe(prose);
    for (const target of ["codex", "gemini", "agents"]) {
      expect(legendOf(all[target])).toEqual(["`AskUserQuestion`", "`TodoWrite`", "`Task`", "`CLAUDE.md`"]);
      expect(all[target].endsWith(`\n\n${prose}`)).toBe(true);
    }
  });

  test("are explained in every direction", async () => {
    const { claude, codex, gemini } = await bodies("Codex should use apply_patch, then run_shell_command.");
    expect([claude, codex, gemini].map(legendOf)).toEqual([
      ["`Codex`", "`apply_patch`", "`run_shell_command`"],
      ["`run_shell_command`"],
      ["`Codex`", "`apply_patch`"],
    ]);
  });

  test("count in a reference, unless that is named for a client", async () => {
    const others = { "skills/start/how.md": "Use WebFetch.", "skills/start/claude-tools.md": "TodoWrite" };
    expect(legendOf((await bodies("Go.", others)).gemini)).toEqual(["`WebFetch`"]);
  });

  test.each([
    "Read the task. Write it down. Edit it, and replace the Agent class with `Task` and read_file(path).",
    "Keep notes in CLAUDE.md, AGENTS.md or GEMINI.md.",
    "Mail me@example.com, and install @scope/name.",
  ])("cost nothing in: %s", async (prose) => {
    expect(Object.values(await bodies(prose))).toEqual(Array(4).fill(prose));
  });

  test.each([
    ["Use other:debug now.", ["`plugin:name`"]],
    ["Run `/tidy-up`, or see `/other:go`.", ["`/name`", "`plugin:name`"]],
    ["Use node:fs/promises, npm run test:unit, GET /health, `find /var -name x` and /usr/bin. Use /tmp.", []],
  ])("explain names that the source does not have: %s", async (prose, words) => {
    expect(legendOf((await bodies(prose)).codex)).toEqual(words);
  });

  test("a workflow is a finding where its client is not the target", async () => {
    const source = plugin({ "skills/start/SKILL.md": skill("start", "Type /kit:scan."), "workflows/scan.js": "" });
    const { diagnostics, files } = await compile(source, { targets: ["claude", "codex"] });
    expect(diagnostics.filter(({ code }) => code === "untranslated")).toMatchObject([
      { target: "codex", word: "/kit:scan" },
    ]);
    expect(files[PATHS.codex("start")]).toContain("`/kit:scan` does not exist here.");
    expect(split(files[PATHS.claude("start")]).body).toBe("Type /kit:scan.");
  });

  test("can be turned off", async () => {
    expect((await bodies("Use TodoWrite.", {}, "skillc-vocabulary: false")).codex).toBe("Use TodoWrite.");
  });
});
