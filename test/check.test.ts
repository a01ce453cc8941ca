import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { check } from "../src/index.ts";
import { codesOf, skillc } from "./support/compile.ts";
import { EXAMPLE, folder, read, snapshot } from "./support/files.ts";

const GOOD = "Formats SQL queries and explains their plans.";
const doc = (body = "Body.", header = "", description = GOOD) =>
  `---\ndescription: ${description}\n${header}${header && "\n"}---\n${body}\n`;
const singleSkill = (...parts) => ({ "a/SKILL.md": doc(...parts) });
const run = (files, options = {}) =>
  check({ source: folder(files), env: { PATH: folder({ sh: { text: "", mode: 0o755 } }) }, ...options });
const TOKEN = `ghp_${"aB3x9Kq7Zt".repeat(4)}`;

test.each([
  ["mistyped-key", singleSkill("x", "alowed-tools: Read"), 3],
  ["mistyped-key", singleSkill("x", "tools: Read"), 3],
  ["mistyped-tool", singleSkill("x", "allowed-tools: read, Bsah(git *)"), 3],
  ["undeclared-variable", singleSkill("x\n{{user_imput}}"), 5],
  ["undeclared-variable", singleSkill("{{a}} {{other}}", "variables: [a]"), 5],
  ["unused-variable", singleSkill("x", "variables: [a]"), 3],
  [
    "similar-descriptions",
    { ...singleSkill(), "b/SKILL.md": doc("x", "", "Use to format a SQL query and explain the plan of queries.") },
    2,
  ],
  [
    "similar-descriptions",
    {
      ...singleSkill("x", "", "审查代码变更，找出缺陷、风险和缺失的测试"),
      "b/SKILL.md": doc("x", "", "审查代码变更并找出缺陷、风险和缺失的测试"),
    },
    2,
  ],
  ...[
    ["当用户需要竞品分析、产品对比时使用，产出多维对比报告", "产出多维对比报告，当用户需要产品对比、竞品分析时使用"],
    ["当用户需要竞品分析、产品对比时使用，产出多维对比报告", "用户需要对比产品、分析竞品时使用，产出对比多维报告"],
    ["コードの変更を確認して、欠陥と危険を報告する", "危険と欠陥を報告して、変更のコードを確認する"],
    ["ตรวจสอบเอกสารและสรุปรายงานการประชุม", "สรุปรายงานการประชุมและตรวจสอบเอกสาร"],
  ].map(([a, b]) => ["similar-descriptions", { ...singleSkill("x", "", a), "b/SKILL.md": doc("x", "", b) }, 2]),
  [
    "first-argument-unused",
    { "commands/fix.md": doc("It costs $1.50, or \\$1.\nFix issue $1.", "argument-hint: $1") },
    6,
  ],
  ["no-target", singleSkill("x", "compatibleProviders: [windsurf, goose, google-antigravity]"), 3],
  ["no-target", singleSkill("x\n<!-- skillc:only windsurf -->\ny\n<!-- /skillc:only -->"), undefined],
  [
    "unused-reference",
    {
      ...singleSkill("Read `references/setup-<os>.md`, and format *.md"),
      "a/references/setup-mac.md": "",
      "a/references/b.md": "",
    },
    undefined,
  ],
  [
    "script-missing",
    {
      ...singleSkill("```\nERROR scripts/gone.py:4\n```\n```sh\npython scripts/gone.py\n```"),
      "a/scripts/here.sh": "",
    },
    8,
  ],
  ["dead-link", singleSkill("x\n[a](references/gone.md#top)"), 5],
  [
    "unused-reference",
    { ...singleSkill("See references/a.md"), "a/references/a.md": "", "a/references/lonely.md": "" },
    undefined,
  ],
  ["script-missing", singleSkill("Run {{skill_dir}}/scripts/go.sh"), 4],
  ["script-missing", { ...singleSkill("Run `scripts/gone.sh`"), "a/scripts/here.sh": "" }, 4],
  ["crlf-shebang", { ...singleSkill(), "a/go": "#!/bin/sh\r\n" }, 1],
  ["interpreter-missing", { ...singleSkill(), "a/go": "#!/usr/bin/env -S deno run\n" }, 1],
  ["interpreter-missing", { ...singleSkill(), "a/scripts/go.py": "" }, undefined],
  ["example-runs", singleSkill("Like so:\n```md\nState: !`rm -r build`\n```"), 6],
  ["secret", { ...singleSkill(), "a/notes.txt": `\ntoken = ${TOKEN}` }, 2],
  ["invisible-character", singleSkill("Plain\u{E0049}\u{E0067}"), 4],
  ["invisible-character", singleSkill("a\u202Eb"), 4],
])("%s, case %#", async (code, files, line) => {
  const warnings = (await run(files)).diagnostics.filter(({ severity }) => severity !== "info");
  expect([codesOf({ diagnostics: warnings }), warnings[0].line]).toEqual([[code], line]);
});

test.each([
  ["blanket-bash", singleSkill("x", "allowed-tools: Read Bash(*)")],
  ["long-body", singleSkill("line\n".repeat(501))],
  ["long-body", singleSkill("word ".repeat(6000))],
  ["vague-description", singleSkill("x", "", "A helpful skill for various tasks")],
  ["vague-description", singleSkill("x", "", "一个有用的工具")],
])("%s is advice on style, so it is a note that passes --strict, case %#", async (code, files) => {
  const result = await run(files, { strict: true });
  expect([result.ok, codesOf(result, "info")]).toEqual([true, expect.arrayContaining([code])]);
});

test.each([
  ["$1 beside $0", { "commands/fix.md": doc("Move $0 to $1.") }],
  ["$1 beside a named first word", { "commands/fix.md": doc("Move $from to $1.", "arguments: [from]") }],
  [
    "$1 as text",
    { "commands/fix.md": doc("Pay $1.50 and \\$1, then run awk '{print $1}'."), ...singleSkill("Pay $1.") },
  ],
  ["$1 in a format that counts from one", { ".codex/prompts/fix.md": doc("Fix $1 in $2.") }],
  ["another client beside a target", singleSkill("x", "compatibleProviders: [windsurf, codex]")],
  [
    "descriptions from one template that name their subjects",
    Object.fromEntries(
      ["jira", "slack"].map((name) => [
        `${name}-automation/SKILL.md`,
        doc("x", "", `Automate ${name} through the gateway server. Always search first for current schemas.`),
      ]),
    ),
  ],
  [
    "references that a pattern, a folder or a subagent names",
    {
      "skills/a/SKILL.md": doc("Read references/run.md, the `query-` rules, and `references/app/`."),
      "skills/a/references/run.md": "Then `references/server-<type>.md`, or lint-{tool}.md.",
      "skills/a/references/server-next.md": "",
      "skills/a/references/lint-ruff.md": "",
      "skills/a/references/query-index.md": "",
      "skills/a/references/app/web/package.json": "",
      "skills/a/references/flags.md": "",
      "agents/helper.md": doc("See references/flags.md."),
    },
  ],
  [
    "scripts in examples, patterns and sample output",
    {
      ...singleSkill(
        [
          "- **Example**: `scripts/rotate.py` turns a page",
          "So `scripts/rotate.py` would be worth keeping.",
          "Each has help: `python scripts/script_name.py --help`, as do {{skill_dir}}/scripts/v1.2<step>.sh",
          "```\nCRITICAL scripts/helper.py:42\nwrote scripts/out.js\n```",
          '```json\n{ "command": "bash {{skill_dir}}/scripts/validate.sh" }\n```',
          "In a clone, run ./scripts/convert.sh",
        ].join("\n"),
      ),
      "a/scripts/here.sh": "",
      "scripts/convert.sh": "",
    },
  ],
  ["another template language", singleSkill("{{name}} ${{ secrets.X }} `{{user_imput}}`")],
  [
    "links in code, and to the web",
    singleSkill("`[a](gone.md)`\n```\n[a](gone.md)\n```\n[a](https://example.com/a.md) [b](#top) [c](URL)"),
  ],
  [
    "references that are reached in other ways",
    {
      ...singleSkill("Read references/a.md, then one of `references/lang/`"),
      "a/references/a.md": "b.md",
      "a/references/b.md": "",
      "a/references/lang/c.md": "",
    },
  ],
  ["the project's own scripts", singleSkill("Run scripts/deploy.sh")],
  [
    "a sample key, an emoji and a flag",
    singleSkill("AKIAIOSFODNN7EXAMPLE 👩‍💻 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}"),
  ],
  [
    "alike descriptions for different clients",
    { ...singleSkill("x", "compatibleProviders: codex"), "b/SKILL.md": doc("x", "compatibleProviders: claude") },
  ],
  ["a short Chinese description", singleSkill("x", "", "生成发布说明")],
])("no warning for %s", async (_, files) => {
  expect(codesOf(await run(files), "warning")).toEqual([]);
});

test("it writes nothing, shows source lines, sorts tools by risk, and never prints a secret", async () => {
  const source = folder(singleSkill(`[x](gone.md) ${TOKEN}`, "allowed-tools: Read, Edit, Bash(git *)"));
  const before = snapshot(source);
  const { stdout } = await skillc(["check"], { cwd: source });
  expect(stdout).toContain("5 | [x](gone.md) ghp_aB…");
  expect([stdout.includes(TOKEN), snapshot(source)]).toEqual([false, before]);
  expect((await check({ source })).tools).toMatchObject([
    { read: ["Read"], write: ["Edit"], execute: ["Bash(git *)"] },
  ]);
});

test("the config sets severities, a skill silences its own findings, and an error stays one", async () => {
  const files = {
    ...singleSkill("[x](gone.md)", "skillc-ignore: dead-link"),
    "b/SKILL.md": doc("[x](gone.md)", "", "Helper"),
    "c/SKILL.md": "---js\n---",
  };
  const { diagnostics } = await run({
    ...files,
    "skillc.yaml": "severity: { dead-link: error, vague-description: off, invalid-header: off }",
  });
  expect(diagnostics.map(({ file, severity, code }) => `${file} ${severity} ${code}`)).toEqual([
    "c/SKILL.md error invalid-header",
    "b/SKILL.md error dead-link",
  ]);
});

test("the GitHub and SARIF formats keep an author's text as text", async () => {
  const cwd = folder({ "x,y/SKILL.md": doc("[x](100%.md)") });
  expect((await skillc(["check", "--format", "github"], { cwd })).stdout).toMatch(
    /^::warning file=x%2Cy\/SKILL.md,line=4,title=dead-link::100%25.md is not/,
  );
  const [{ results }] = JSON.parse((await skillc(["check", "--format", "sarif"], { cwd })).stdout).runs;
  expect(results.at(-1)).toMatchObject({
    ruleId: "dead-link",
    level: "warning",
    locations: [{ physicalLocation: { artifactLocation: { uri: "x%2Cy/SKILL.md" }, region: { startLine: 4 } } }],
  });
});

test("--fix changes only what it repairs", async () => {
  const rest = "name: a   # mine\r\n# comment\r\n";
  const source = folder({
    "a/SKILL.md": `\uFEFF\r\n---\r\n${rest}description: Ship: now\r\n  and #12\r\nargument-hint: [a] [b]\r\n---\r\n\r\nBody  \r\nend`,
  });
  expect((await check({ source, fix: true })).fixed).toEqual(["a/SKILL.md"]);
  expect(read(source, "a/SKILL.md")).toBe(
    `---\r\n${rest}description: "Ship: now and #12"\r\nargument-hint: "[a] [b]"\r\n---\r\n\r\nBody  \r\nend`,
  );
  expect((await check({ source, fix: true })).fixed).toEqual([]);
});

test("the cost follows what each client is given", async () => {
  const { costs } = await check({ source: EXAMPLE });
  const of = (target, id) => costs.find((cost) => cost.target === target).skills.find((skill) => skill.id === id);
  expect([
    of("codex", "commit-message").always,
    of("gemini", "pr-review").onActivation,
    of("claude", "pr-review").onDemand,
  ]).toEqual([0, 0, 0]);
  expect(of("gemini", "pr-review").always).toBeGreaterThan(3 * of("claude", "pr-review").always);
  expect(of("claude", "release-check").onDemand).toBeGreaterThan(300);
});

test("the cost counts a package's instructions, on the targets that get them", async () => {
  const rules = "Keep each change small and tested. ".repeat(100);
  const costs = async (files) => (await run({ ...singleSkill(), ...files })).costs;
  const without = await costs({});
  const withText = await costs({
    "skillc.yaml": "instructions: [rules.md]",
    "rules.md": `<!-- skillc:only claude gemini -->\n${rules}\n<!-- /skillc:only -->`,
  });
  expect(withText.map(({ target, always }, index) => [target, always - without[index].always > 500])).toEqual([
    ["claude", true],
    ["codex", false],
    ["gemini", true],
  ]);
});

test("description-cut measures each plugin of a marketplace alone", async () => {
  const plugin = (name, amount) =>
    Array.from({ length: amount }, (_, index) => [
      `plugins/${name}/skills/${name}-${index}/SKILL.md`,
      doc("x", "", GOOD.repeat(20)),
    ]);
  const cut = async (...plugins) =>
    (await run(Object.fromEntries(plugins.flat()))).diagnostics
      .filter(({ code }) => code === "description-cut")
      .map(({ target, message }) => `${target} ${/of (\w+) alone/.exec(message)?.[1]}`);
  expect(await cut(plugin("a", 15), plugin("b", 15), plugin("c", 15))).toEqual([]);
  expect(await cut(plugin("a", 15), plugin("b", 30))).toEqual(["claude b", "codex b"]);
});

test.each([
  ["anthropic", "claude"],
  ["OpenAI", "codex"],
  ["google", "gemini"],
])("the provider %s is the target %s", async (provider, wanted) => {
  const { costs } = await run(singleSkill("x", `compatibleProviders: ${provider}`));
  expect(costs.flatMap(({ target, skills }) => (skills.length > 0 ? target : []))).toEqual([wanted]);
});

test("the terminal folds the repeats of one loss, and never another loss of the same code", async () => {
  const skills = Array.from({ length: 30 }, (_, index) => [
    `s${index + 10}/SKILL.md`,
    doc(`[x](${index < 15 ? "same" : `own${index}`}.md)`, "disable-model-invocation: true"),
  ]);
  const { stdout } = await skillc(["check", "-t", "claude"], { cwd: folder(Object.fromEntries(skills)) });
  expect([
    stdout.match(/own\d+\.md is not/g).length,
    stdout.match(/same\.md is not/g).length,
    stdout.match(/and \d+ more of [\w-]+/g),
  ]).toEqual([15, 10, ["and 5 more of dead-link"]]);
});

describe("init", () => {
  test.each(["plugin", ".claude"])("adds a skill beside those under %s/", async (home) => {
    const cwd = folder({ [`${home}/skills/a/SKILL.md`]: doc() });
    for (const args of [["init"], ["init", "b"]]) await skillc(args, { cwd });
    expect(JSON.parse((await skillc(["list", "--json"], { cwd })).stdout).skills.map(({ id }) => id)).toEqual([
      "a",
      "b",
    ]);
  });

  test("gives a repository with no warning, adds skills to it, and overwrites nothing", async () => {
    const cwd = folder({ ".gitignore": "mine" }, "123");
    for (const args of [
      ["init"],
      ["init", "Deploy"],
      ["init", "404"],
      ["init"],
      ["check", "--strict"],
      ["build", "--strict"],
    ]) {
      expect(await skillc(args, { cwd })).toMatchObject({ status: 0, stderr: "" });
    }
    const before = snapshot(cwd);
    expect((await skillc(["init", "deploy"], { cwd })).status).toBe(1);
    expect([snapshot(cwd), before[".gitignore"]]).toEqual([before, "mine"]);
    expect(read(cwd, "dist/claude/skills/deploy/SKILL.md")).toContain("$ARGUMENTS");
    expect(read(cwd, ".github/workflows/skills.yml")).toBe(read(EXAMPLE, ".github/workflows/skills.yml"));
  });
});

describe("render", () => {
  const render = (args, files?) => skillc(["render", ...args], { cwd: files ? folder(files) : EXAMPLE });
  const TRANSLATED = (to, tone, text) =>
    `Translate the text below into ${to}, in a ${tone} tone. Keep code, links and placeholders as they are.\n\n${text}\n`;

  test.each([
    [
      ["--to=Old French", "hi", "there"],
      ["Old French", "plain", "hi there"],
    ],
    [['hi --to="Old French" --tone=formal'], ["Old French", "formal", "hi"]],
    [["--to=fr --tone=formal hi"], ["fr", "formal", "hi"]],
    [
      ["--to={{tone}}", "--", "{{to}} $& $ARGUMENTS --other=1"],
      ["{{tone}}", "plain", "{{to}} $& $ARGUMENTS --other=1"],
    ],
  ])("%j", async (args, wanted) => {
    expect((await render(["translate", ...args])).stdout).toBe(TRANSLATED(...wanted));
  });

  test.each([
    [["translate", "hi"], "needs --to=value"],
    [["translate", "--to=fr", "--tone=rude"], 'takes plain, formal, not "rude"'],
    [["translate", "--to=fr", "--tonne=formal"], 'Did you mean "tone"?'],
    [["translat"], 'Did you mean "translate"?'],
    [["compact-handoff", "-t", "codex"], "not for codex"],
  ])("%j is an error", async (args, message) => {
    expect(await render(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("fills positions and folders, runs no snippet, and appends input that has no place", async () => {
    expect((await render(["c", '"a b" c'], { "commands/c.md": "$1 then $0, $5 !`date`" })).stdout).toMatch(
      /\n\nc then a b, \$5 <output of: date>\n$/,
    );
    const { stdout } = await render(["release-check", "quickly"]);
    expect([stdout.includes(join(EXAMPLE, "skills/release-check/scripts")), stdout.endsWith("\n\nquickly\n")]).toEqual([
      true,
      true,
    ]);
  });

  test("--target gives the client's file, and what is typed", async () => {
    expect((await render(["pr-review", "some text", "-t", "codex"])).stdout).toMatch(
      /^---\nname: pr-review[\s\S]*<user_input>[\s\S]*\n\$pr-review some text\n$/,
    );
  });
});
