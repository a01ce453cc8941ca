import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { list } from "../src/index.ts";
import { codesOf, compile } from "./support/compile.ts";
import { folder, skill, split } from "./support/files.ts";

const idsOf = async (source) => (await list({ source })).skills.map(({ id }) => id).sort();

describe("discovery", () => {
  test.each([
    ["a skill folder", { "SKILL.md": skill("a"), "commands/notes.md": "x" }, ["a"]],
    [
      "flat folders",
      { "a/SKILL.md": skill("a"), "b/SKILL.md": skill("b"), "README.md": "# Hi", "notes.md": "x" },
      ["a", "b"],
    ],
    ["categories", { "skills/x/a/SKILL.md": skill("a"), "skills/.curated/b/SKILL.md": skill("b") }, ["a", "b"]],
    [
      "lone files",
      { "skills/a.md": "Do a.", "skills/README.md": "x", "skills/b.json": '{"promptTemplate":"b"}' },
      ["a", "b"],
    ],
    [
      "a JSON list",
      { "all.json": '[{"name":"a","promptTemplate":"a"},{"name":"b","prompt_template":"b"}]' },
      ["a", "b"],
    ],
    [
      "a plugin under plugin/",
      { "plugin/skills/a/SKILL.md": skill("a"), "plugin/commands/git/b.md": "b" },
      ["a", "git-b"],
    ],
    ["plugins/*", { "plugins/p/skills/a/SKILL.md": skill("a"), "plugins/q/commands/b.md": "b" }, ["a", "b"]],
    [
      "a project's .claude beside its .mcp.json",
      { ".claude/skills/a/SKILL.md": skill("a"), ".mcp.json": '{"s":{"command":"x"}}' },
      ["a"],
    ],
    [
      "names that start with readme",
      { "commands/readme.md": skill("readme"), "commands/README.md": "x", "skills/readme-gen.md": "x" },
      ["readme", "readme-gen"],
    ],
    [
      "categories named like components",
      { "hooks/a/SKILL.md": skill("a"), "agents/b/SKILL.md": skill("b"), "commands/skill.md": "x" },
      ["a", "b", "skill"],
    ],
    [
      "an index beside the skills",
      { "skills/SKILL.md": skill("index"), "skills/a/SKILL.md": skill("a") },
      ["a", "index"],
    ],
    [
      "skills beside plugins",
      { "plugins/p/skills/a/SKILL.md": skill("a"), "plugins/q/SKILL.md": skill("q") },
      ["a", "q"],
    ],
    [
      "skill.json",
      { "skills/a/skill.json": '{"promptTemplate":"a"}', "skills/b/skill.json": '{"promptTemplate":"b"}' },
      ["a", "b"],
    ],
    [
      "a package's own ignores",
      {
        "plugins/p/skills/a/SKILL.md": skill("a"),
        "plugins/p/skills/b/SKILL.md": skill("b"),
        "plugins/p/skillc.yaml": "ignore: /skills/b",
      },
      ["a"],
    ],
    [
      "a project's .claude alone",
      { ".claude/skills/a/SKILL.md": skill("a"), ".claude/commands/b.md": "b" },
      ["a", "b"],
    ],
    [
      "a repo with private helpers",
      { "skills/a/SKILL.md": skill("a"), ".claude/skills/b/SKILL.md": skill("b") },
      ["a"],
    ],
    [
      "what is never read",
      {
        "a/SKILL.md": skill("a"),
        "node_modules/b/SKILL.md": skill("b"),
        "c/SKILL.md": skill("c"),
        "skillc.yaml": "ignore: [c/]",
      },
      ["a"],
    ],
  ])("%s", async (_, files, ids) => {
    expect(await idsOf(folder(files))).toEqual(ids);
  });

  test("a JSON skill that a failed save left empty is an error, and no deletion", async () => {
    expect(
      (await compile({ "skills/a.json": "", "skills/data.json": "{}", "skills/b.md": skill("b") })).diagnostics,
    ).toMatchObject([{ code: "invalid-json", file: "skills/a.json" }]);
  });

  test("a named file or .claude folder is the whole source", async () => {
    const root = folder({ "one.md": "Do it.", "s/SKILL.md": skill("s"), ".claude/skills/b/SKILL.md": skill("b") });
    expect(await idsOf(join(root, "one.md"))).toEqual(["one"]);
    expect(await idsOf(join(root, "s/SKILL.md"))).toEqual(["s"]);
    expect((await list({ source: join(root, ".claude") })).skills).toMatchObject([{ id: "b", package: "pack" }]);
  });

  test("a marketplace picks skills, and notes what it skips", async () => {
    const plugins = [
      { name: "docs", source: "./", strict: false, skills: ["./skills/a"] },
      { name: "other", source: "./other" },
      { name: "far", source: { source: "github", repo: "x/y" } },
    ];
    const { files, diagnostics } = await compile({
      ".claude-plugin/marketplace.json": JSON.stringify({ name: "market", plugins }),
      "skills/a/SKILL.md": skill("a"),
      "skills/b/SKILL.md": skill("b"),
      "other/skills/c/SKILL.md": skill("c"),
    });
    expect(JSON.parse(files["claude/.claude-plugin/marketplace.json"]).plugins.map(({ source }) => source)).toEqual([
      "./plugins/docs",
      "./plugins/other",
    ]);
    expect(Object.keys(files).filter((path) => path.startsWith("codex/skills"))).toEqual([
      "codex/skills/a/SKILL.md",
      "codex/skills/c/SKILL.md",
    ]);
    expect(diagnostics.filter(({ code }) => code === "entry-skipped").map(({ file }) => file)).toEqual([
      ".claude-plugin/marketplace.json",
      "skills/b/SKILL.md",
    ]);
  });

  test("metadata comes from skillc.yaml, then the plugin, then package.json", async () => {
    const { files } = await compile({
      "skillc.yaml": "Version: 1.10",
      ".claude-plugin/plugin.json": '{"name":"My Plug","version":"9"}',
      "package.json": '{"name":"npm","author":"A Team <a@example.com>"}',
      "skills/a/SKILL.md": skill("a"),
    });
    expect(JSON.parse(files["claude/.claude-plugin/plugin.json"])).toMatchObject({
      name: "my-plug",
      version: "1.10",
      author: { name: "A Team", email: "a@example.com" },
    });
  });

  test("a ready-made Codex skill replaces the compiled one", async () => {
    const { files } = await compile({
      "skills/a/SKILL.md": skill("a", "Neutral"),
      "codex/a/SKILL.md": skill("a", "Ready {{input}}"),
    });
    expect(split(files["codex/skills/a/SKILL.md"]).body).toBe("Ready {{input}}");
    expect(split(files["claude/skills/a/SKILL.md"]).body).toBe("Neutral");
  });

  test("an empty source, a missing path and a mistyped key each name their cause", async () => {
    expect((await compile({ "README.md": "x" })).diagnostics).toMatchObject([
      { code: "source-empty", message: expect.stringContaining("SKILL.md") },
    ]);
    expect((await compile(join(folder({ "skills/x": "" }), "skils"))).diagnostics[0].message).toContain(
      'Did you mean "skills"?',
    );
    expect((await compile({ "skillc.yaml": "name: a\ntarget: codex", "a.md": skill("a") })).diagnostics).toMatchObject([
      { line: 2, message: expect.stringContaining('"targets"') },
    ]);
    expect((await compile({ "skillc.yaml": "format: 2\nnew: 1", "a.md": skill("a") })).codes).toEqual(["newer-format"]);
  });
});

describe("names", () => {
  test("four Chinese names give four stable ids", async () => {
    const files = Object.fromEntries(
      ["审查", "发布", "测试", "文档"].map((name) => [`skills/${name}/SKILL.md`, skill(name)]),
    );
    const ids = await idsOf(folder(files));
    expect(new Set(ids).size).toBe(4);
    for (const id of ids) expect(id).toMatch(/^skill-[0-9a-f]{6}$/);
    expect(await idsOf(folder(files, "elsewhere"))).toEqual(ids);
  });

  test.each([
    ["name: good\nslashCommand: other", "folder", "good"],
    ["name: PR 审查\ncommand: /pr-review", "folder", "pr-review"],
    ["name: Nice Name", "folder", "folder"],
    ["name: Café Menu", "My_Folder", "cafe-menu"],
    ["name: con", "con", "con-1143da"],
  ])("%j in %s is %s", async (header, name, id) => {
    expect(await idsOf(folder({ [`${name}/SKILL.md`]: `---\n${header}\n---\nBody` }))).toEqual([id]);
  });

  test("a mirror or a link is built once, and a dangling link is named", async () => {
    const { files, codes, ok } = await compile({
      "skills/a/SKILL.md": skill("a"),
      "skills/mirror/a/SKILL.md": skill("a"),
      "skills/b": { link: "a" },
      "skills/gone": { link: "nowhere" },
      "skills/a/loop": { link: ".." },
    });
    expect([ok, codes]).toEqual([true, ["duplicate-skill", "link-skipped"]]);
    expect(Object.keys(files).filter((path) => path.startsWith("claude/skills"))).toEqual(["claude/skills/a/SKILL.md"]);
  });

  test("two skills with one id are an error that names both", async () => {
    const { diagnostics, files } = await compile({
      "x/SKILL.md": skill("a", "1"),
      "y/SKILL.md": skill("a", "2"),
      "z/SKILL.md": skill("z"),
    });
    expect(diagnostics).toMatchObject([
      { code: "duplicate-id", message: expect.stringMatching(/x\/SKILL.md and y\/SKILL.md/) },
    ]);
    expect(files).toHaveProperty(["codex/skills/z/SKILL.md"]);
  });

  test("one id may serve different providers", async () => {
    const { files, ok } = await compile({
      "x/SKILL.md": skill("a", "X", "compatibleProviders: codex"),
      "y/SKILL.md": skill("a", "Y", "compatibleProviders: claude"),
    });
    expect([ok, split(files["codex/skills/a/SKILL.md"]).body, split(files["claude/skills/a/SKILL.md"]).body]).toEqual([
      true,
      "X",
      "Y",
    ]);
  });

  test("packages that share an id get a prefix where there is one namespace", async () => {
    const { files } = await compile({
      "plugins/p/skills/a/SKILL.md": skill("a", "1"),
      "plugins/q/skills/a/SKILL.md": skill("a", "2"),
    });
    expect(Object.keys(files)).toEqual(
      expect.arrayContaining([
        "codex/skills/p-a/SKILL.md",
        "gemini/.gemini/commands/q-a.toml",
        "claude/plugins/q/skills/a/SKILL.md",
      ]),
    );
  });
});

describe("resources", () => {
  test("links between skills follow their new folders, in bodies and in references", async () => {
    const { files } = await compile({
      "skills/cat/old/SKILL.md": skill("new"),
      "skills/cat/old/x.md": "x",
      "skills/b/SKILL.md": skill("b", "See [x](../cat/old/x.md#top), [s](../../shared/s.md) and import '../utils/no'."),
      "skills/b/references/r.md": "[x](../../cat/old/x.md) [up](../SKILL.md)",
      "shared/s.md": "shared",
    });
    expect(files["codex/skills/b/SKILL.md"]).toContain(
      "See [x](../new/x.md#top), [s](<package_dir>/shared/s.md) and import '../utils/no'.",
    );
    expect(files["claude/skills/b/references/r.md"]).toBe("[x](../../new/x.md) [up](../SKILL.md)");
    expect([files["codex/skillc/pack/package/shared/s.md"], files["claude/shared/s.md"]]).toEqual(["shared", "shared"]);
  });

  test("secrets and links out of the source do not ship", async () => {
    const key = `-----BEGIN PRIVATE KEY-----\n${"A".repeat(64)}\n`;
    const result = await compile({
      "a/SKILL.md": skill("a"),
      "a/.env": "S=1",
      "a/.env.example": "S=",
      "a/deploy": key,
      "a/notes.txt": { link: ".env" },
      "a/git": { link: "../.git/config" },
      "a/outside.md": { link: join(folder({ "x.md": "private" }), "x.md") },
      "a/evals/case.yaml": "x",
      ".git/config": "token",
    });
    expect(Object.keys(result.files).filter((path) => path.startsWith("codex/skills"))).toEqual([
      "codex/skills/a/.env.example",
      "codex/skills/a/SKILL.md",
    ]);
    expect(codesOf(result, "warning")).toEqual(["link-skipped", "secret-skipped"]);
    expect(result.diagnostics.map(({ file }) => file).sort()).toEqual([
      "a/.env",
      "a/deploy",
      "a/git",
      "a/notes.txt",
      "a/outside.md",
    ]);
  });

  test("what is only swept along with a server or a link does not ship if it is private", async () => {
    const { files } = await compile({
      ".gitignore": "private/\nbuilt/",
      "skillc.yaml": "include: [built/]",
      "built/.env": "HIDDEN",
      ".mcp.json": '{"s":{"command":"node","args":["${CLAUDE_PLUGIN_ROOT}/built/a.js"]}}',
      "built/a.js": "",
      "built/chunk.js": "chunk",
      "private/x": "HIDDEN",
      "skills/a/SKILL.md": skill("a", 'import x from "../../package.json"; see evals/rubric.md'),
      "skills/a/.env-prod": "HIDDEN",
      "skills/a/.aws/credentials": "HIDDEN",
      "skills/a/evals/rubric.md": "rubric",
      "package.json": "{}",
    });
    expect([
      JSON.stringify(files).includes("HIDDEN"),
      files["claude/built/chunk.js"],
      files["codex/skills/a/evals/rubric.md"],
    ]).toEqual([false, "chunk", "rubric"]);
    expect(files["claude/skills/a/SKILL.md"]).toContain('"../../package.json"');
  });

  test("a reference's link out of the skills is followed, and a sandbox in a settings file is reported", async () => {
    const files = {
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/skills/a/r.md": "[z](../../z.md)",
      ".claude/z.md": "",
      ".claude/settings.json": '{"sandbox":{"enabled":true}}',
    };
    const built = await compile(files);
    expect(built.codes).toEqual(["not-supported"]);
    expect([built.files["claude/skills/a/r.md"], built.files["claude/z.md"]]).toEqual(["[z](<package_dir>/z.md)", ""]);
    expect(built.files["claude/skills/a/SKILL.md"]).toContain("`<package_dir>` stands for ${CLAUDE_PLUGIN_ROOT}");
  });

  test("names that differ only by case are an error", async () => {
    expect((await compile({ "a/SKILL.md": skill("a"), "a/x.md": "1", "a/X.md": "2" })).codes).toEqual([
      "path-collision",
    ]);
  });
});
