// What is read of a source, and how far an error reaches. test/clients/discovery.test.ts compares with Claude Code.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { createSession, install, list } from "../src/index.ts";
import { codesOf, compile } from "./support/compile.ts";
import { folder, put, skill, split } from "./support/files.ts";
import { GIT_ENV } from "./support/git.ts";
import { hooksFile, serversFile } from "./support/person.ts";
import { commandFile, inFolder, manifest, marketplace, PARTS } from "./support/plugins.ts";

const CLAUDE = { targets: ["claude"] };
const BROKEN = "---\nname: [oops\n";

async function namesOf(files) {
  const { skills, agents } = await list({ source: folder(files) });
  return [...skills, ...agents].map((item) => `${item.package}/${item.id}`).sort();
}

function project(files) {
  const user = { cwd: folder({}, "project"), env: { ...GIT_ENV, HOME: folder({}, "home") } };
  const source = folder(files);
  return {
    ...user,
    source,
    install: (options = {}) => install({ ...user, source, ...CLAUDE, ...options }),
    installed: () => readdirSync(join(user.cwd, ".claude/skills")),
  };
}

describe("without a manifest", () => {
  test("skills/ wins over fixtures and examples, and a broken fixture stops no install", async () => {
    const { install, installed } = project({
      "skills/real/SKILL.md": skill("real"),
      "examples/demo/SKILL.md": skill("demo"),
      "tests/fixtures/broken/SKILL.md": BROKEN,
    });
    const { ok, diagnostics } = await install();
    expect([ok, installed()]).toEqual([true, ["real"]]);
    expect(diagnostics).toMatchObject([
      { code: "entry-skipped", severity: "info", file: expect.stringContaining("demo") },
      { code: "entry-skipped", severity: "info", file: expect.stringContaining("broken") },
    ]);
  });

  test.each([
    ["a translation is a copy", { "skills/a/SKILL.md": skill("a"), "zh/a/SKILL.md": skill("甲") }, ["pack/a"]],
    ["a copy may be in any folder", { "skills/a/SKILL.md": skill("a"), "old/z/SKILL.md": skill("a", "Z") }, ["pack/a"]],
    ["a skill elsewhere stays", { "skills/a/SKILL.md": skill("a"), "b/SKILL.md": skill("b") }, ["pack/a", "pack/b"]],
    ["categories may have any name", { "skills/examples/a/SKILL.md": skill("a") }, ["pack/a"]],
    [
      "flat folders lose only their fixtures",
      { "docs/a/SKILL.md": skill("a"), "tests/fixtures/b/SKILL.md": skill("b") },
      ["pack/a"],
    ],
    [
      "a plugin that mirrors skills/, or is an example, is no package",
      {
        "skills/a/SKILL.md": skill("a"),
        ...inFolder("port", { ...manifest(), "skills/a/SKILL.md": skill("a") }),
        ...inFolder("examples/one", { ...manifest({ name: "one" }), "commands/c.md": "C" }),
      },
      ["pack/a"],
    ],
    [
      "the root keeps its name beside a plugin",
      { "skillc.yaml": "name: team", "a/SKILL.md": skill("a"), ...manifest({}, "x/y/"), "x/y/commands/c.md": "C" },
      ["kit/c", "team/a"],
    ],
    [
      "a plugin may have the root's name",
      { "a/SKILL.md": skill("a"), ...manifest({ name: "pack" }, "x/"), "x/commands/c.md": "C" },
      ["pack-root/a", "pack/c"],
    ],
  ])("%s", async (_, files, names) => {
    expect(await namesOf(files)).toEqual(names);
  });

  test("a plugin in any folder is a package, with its command", async () => {
    const { files } = await compile(
      {
        "alpha/SKILL.md": skill("alpha"),
        ...inFolder("tools-plugin", { ...manifest({ name: "tools" }), "commands/setup.md": commandFile("setup") }),
      },
      CLAUDE,
    );
    expect(Object.keys(files).filter((path) => path.endsWith(".md"))).toEqual([
      "claude/plugins/pack/skills/alpha/SKILL.md",
      "claude/plugins/tools/commands/setup.md",
    ]);
  });
});

describe("a plugin", () => {
  const NESTED = { ...manifest(), "skills/a/SKILL.md": skill("a"), "skills/group/n/SKILL.md": skill("n") };

  test("has a warning for a skill that Claude Code does not load, and builds it with a skillc.yaml", async () => {
    expect((await compile(NESTED, CLAUDE)).diagnostics).toMatchObject([
      { code: "entry-skipped", severity: "warning", file: "skills/group/n/SKILL.md" },
    ]);
    expect(await namesOf({ ...NESTED, "skillc.yaml": "" })).toEqual(["kit/a", "kit/n"]);
  });

  test("gives every target the commands of a map, with the fields that the map states", async () => {
    const commands = {
      one: { source: "./d.md", description: "From the map.", argumentHint: "[file]" },
      two: { content: "Do $ARGUMENTS." },
      three: { content: "Do three." },
    };
    const { files, ok } = await compile({
      ...manifest({ commands }),
      "d.md": "---\ndescription: From the file.\nargument-hint: other\n---\nD",
    });
    expect(split(files["claude/commands/one.md"]).header).toEqual({
      description: "From the map.",
      "argument-hint": "[file]",
    });
    expect([ok, files["gemini/.gemini/commands/two.toml"], files["codex/skills/three/SKILL.md"]]).toEqual([
      true,
      expect.stringContaining("Do {{args}}."),
      expect.stringContaining("Do three."),
    ]);
  });

  test("ships all its files to Claude Code, but not its secrets or the files of its author's tools", async () => {
    const shipped = {
      "README.md": "Read me",
      "workflows/w.js": "",
      "tools/run": "",
      "styles/terse.md": "Terse",
      "config/lsp.json": "{}",
      "skills/shared/notes.md": "",
      "commands/data.json": "{}",
    };
    const fields = { outputStyles: "./styles", lspServers: "./config/lsp.json", defaultEnabled: false, later: [1] };
    const { files, diagnostics } = await compile({
      ...manifest({ ...fields, displayName: "The Kit" }),
      ...shipped,
      "skills/a/SKILL.md": skill("a"),
      mirror: { link: "skills/a" },
      ".env": "TOKEN=1",
      "CLAUDE.md": "How we work on this repository",
      ".github/ci.yml": "",
      ".gitignore": "private/",
      "private/notes.md": "",
    });
    expect(Object.keys(files).filter((path) => path.startsWith("claude/"))).toEqual(
      [...Object.keys(shipped), ".claude-plugin/plugin.json", "skills/a/SKILL.md"]
        .map((path) => `claude/${path}`)
        .sort(),
    );
    expect(JSON.parse(files["claude/.claude-plugin/plugin.json"])).toMatchObject({ ...fields, displayName: "The Kit" });
    expect(diagnostics).toContainEqual(
      expect.objectContaining({
        target: "codex",
        severity: "warning",
        message: expect.stringContaining("outputStyles, lspServers, defaultEnabled, later, workflows, styles, config."),
      }),
    );
  });

  test("with nothing in it is a warning", async () => {
    const entries = ["kit", "bare"].map((name) => ({ name, source: `./${name}` }));
    const files = { ...marketplace(entries), "kit/skills/a/SKILL.md": skill("a"), "bare/README.md": "Soon" };
    expect((await compile(files, CLAUDE)).diagnostics).toMatchObject([
      { code: "empty-package", severity: "warning", file: "bare" },
    ]);
  });
});

describe("a marketplace", () => {
  test("may name its own repository by address", async () => {
    const { targets, diagnostics } = await compile(
      {
        ...marketplace({ source: { source: "github", repo: "acme/kit" } }),
        ...manifest({ commands: "./.claude/commands", repository: "https://github.com/acme/kit" }),
        "skills/alpha/SKILL.md": skill("alpha"),
        ".claude/commands/go.md": commandFile("go"),
      },
      CLAUDE,
    );
    expect([targets, diagnostics]).toMatchObject([[{ skills: 1, commands: 1 }], []]);
  });

  test.each([
    [{ source: "git-subdir", url: "Acme/Tools", path: "sub" }, ["far/z", "kit/a"]],
    [{ source: "git-subdir", url: "git@github.com:acme/tools.git", path: "sub" }, ["far/z", "kit/a"]],
    [{ source: "git-subdir", url: "https://github.com/acme/other.git", path: "sub" }, ["kit/a"]],
    [{ source: "git-subdir", url: "acme/tools", path: "../sub" }, ["kit/a"]],
    [{ source: "npm", package: "tools" }, ["kit/a"]],
    [undefined, ["kit/a"]],
  ])("with the source %j has %j", async (source, names) => {
    const files = {
      ...marketplace([{}, { name: "far", source }]),
      "package.json": '{"repository":{"url":"git+https://github.com/acme/tools.git"}}',
      "skills/a/SKILL.md": skill("a"),
      "sub/skills/z/SKILL.md": skill("z"),
    };
    expect(await namesOf(files)).toEqual(names);
  });

  test("keeps its unknown keys, and those of its entries", async () => {
    const entries = [
      { skills: ["./skills/a"], strict: false, category: "tools", later: 1 },
      { name: "other", skills: ["./skills/b"] },
    ];
    const fields = { renames: { old: "kit" }, metadata: { pluginRoot: ".", mood: "good" } };
    const { files } = await compile({ ...marketplace(entries, fields), ...PARTS }, CLAUDE);
    const written = JSON.parse(files["claude/.claude-plugin/marketplace.json"]);
    expect([written.renames, written.metadata, written.plugins[0]]).toEqual([
      { old: "kit" },
      { mood: "good" },
      { name: "kit", source: "./plugins/kit", category: "tools", later: 1 },
    ]);
  });

  test("whose entries share a folder is not multiplied", async () => {
    const ids = ["a", "b", "c", "d"];
    const source = {
      ...marketplace(ids.map((id) => ({ name: id, skills: [`./all/${id}`] }))),
      ...Object.fromEntries(ids.map((id) => [`all/${id}/SKILL.md`, skill(id, id.repeat(2000))])),
      "pictures/large.png": "x".repeat(20_000),
      "README.md": "Read me",
    };
    const { files, diagnostics } = await compile(source, CLAUDE);
    const sizeOf = (some) => Object.values(some).join("").length;
    expect(Object.keys(files).filter((path) => path.startsWith("claude/plugins/a/"))).toEqual(
      [".claude-plugin/plugin.json", "README.md", "skills/a/SKILL.md"].map((path) => `claude/plugins/a/${path}`),
    );
    expect(sizeOf(files)).toBeLessThan(2 * sizeOf(source));
    expect(diagnostics).toMatchObject([{ code: "entry-skipped", file: "pictures" }]);
  });

  test("builds the first of two entries with one name", async () => {
    const files = {
      ...marketplace([{ source: "./p" }, { source: "./q" }]),
      "p/commands/c.md": "C",
      "q/commands/d.md": "D",
    };
    const result = await compile(files, CLAUDE);
    expect([codesOf(result, "error"), result.targets[0].commands]).toEqual([["duplicate-id"], 1]);
  });
});

describe("an error", () => {
  test("in one server costs that server", async () => {
    const { ok, files, diagnostics } = await compile(
      {
        ...manifest(),
        "commands/c.md": "C",
        ".mcp.json": serversFile({ bad: { type: "http", url: "" }, good: { command: "x" } }),
      },
      CLAUDE,
    );
    expect([ok, JSON.parse(files["claude/.mcp.json"]).mcpServers]).toEqual([true, { good: { command: "x" } }]);
    expect(diagnostics).toMatchObject([{ severity: "warning", message: expect.stringContaining("bad is left out") }]);
  });

  test("in a hook that guards nothing costs that hook", async () => {
    const hooks = {
      Stop: [{ hooks: [{ type: "comand" }, { command: "good" }] }],
      SesionEnd: [{ hooks: [{ command: "x" }] }],
    };
    const result = await compile({ ...PARTS, "hooks/hooks.json": JSON.stringify({ hooks }) }, CLAUDE);
    expect([result.ok, codesOf(result, "warning")]).toEqual([true, ["invalid-config", "invalid-field"]]);
    expect(JSON.parse(result.files["claude/hooks/hooks.json"]).hooks).toEqual({
      Stop: [{ hooks: [{ type: "command", command: "good" }] }],
    });
  });

  test.each([
    ["tags: { a: 1 }", { tags: { a: 1 } }],
    ["arguments: [{ name: n }]", { arguments: [{ name: "n" }] }],
    ["providers: [aws, gcp]", { providers: ["aws", "gcp"] }],
    ["hooks: { pre: echo }", { hooks: { pre: "echo" } }],
    ["tools: { python: 3 }", { tools: { python: 3 } }],
    ["metadata: text", { metadata: { metadata: "text" } }],
    ["allowed-tools: [Bash, { a: 1 }]", {}],
    ["disable-model-invocation: maybe", { "disable-model-invocation": true }],
  ])("is not %j in a skill's header", async (line, kept) => {
    const { ok, files, codes } = await compile({ "skills/a/SKILL.md": skill("a", "A", line) }, CLAUDE);
    const { name, description, ...header } = split(files["claude/skills/a/SKILL.md"]).header;
    expect([ok, codes, header]).toEqual([true, ["invalid-field"], kept]);
  });

  test.each([
    ["skills/a/SKILL.md", "disallowed-tools: { Bash: true }"],
    ["skills/a/SKILL.md", "hooks: { PreToolUse: guard.sh }"],
    ["skills/a/SKILL.md", "hooks: { Stop: [{ hooks: [{ command: x }] }], other: 1 }"],
    ["agents/a.md", "tools: { write: false }"],
  ])("leaves out %s with %j", async (path, line) => {
    const result = await compile({ [path]: skill("a", "A", line), "skills/b/SKILL.md": skill("b") }, CLAUDE);
    expect([codesOf(result, "error"), result.targets[0]]).toMatchObject([["invalid-field"], { skills: 1, agents: 0 }]);
  });

  const MIXED = {
    "plugins/p/skills/good/SKILL.md": skill("good"),
    "plugins/p/skills/bad/SKILL.md": BROKEN,
    "plugins/q/skills/other/SKILL.md": skill("other"),
    "plugins/q/hooks/hooks.json": hooksFile(""),
  };

  test("in what is not selected stops no install and no session", async () => {
    const { install, installed, source, cwd, env } = project(MIXED);
    expect([(await install()).ok, (await install({ skills: ["bad"] })).ok]).toEqual([false, false]);
    expect([(await install({ skills: ["good"] })).ok, installed()]).toEqual([true, ["good"]]);
    const session = await createSession({ source, cwd, env, target: "claude", skills: ["good"] });
    await session.dispose();
    expect(session.ok).toBe(true);
  });

  test.each([
    ["a package that is only a guard", { "plugins/guard/hooks/hooks.json": hooksFile("") }],
    ["a subagent of the selected package", { "plugins/p/agents/g.md": BROKEN }],
    ["the selected skill's version for one client", { "plugins/p/codex/good/SKILL.md": BROKEN }],
  ])("in %s stops an install, whatever is selected", async (_, files) => {
    expect((await project({ ...MIXED, ...files }).install({ skills: ["good"] })).ok).toBe(false);
  });
});

describe("an internal skill", () => {
  const FILES = {
    "skills/public/SKILL.md": skill("public", "P", "tags: [team]"),
    "skills/staff/SKILL.md": skill("staff", "S", "tags: [team]\nmetadata:\n  internal: true"),
  };

  test.each([[{}], [{ tags: ["team"] }]])("stays out of an install with %j", async (selection) => {
    const { install, installed } = project(FILES);
    expect((await install(selection)).diagnostics).toMatchObject([{ code: "entry-skipped", skill: "staff" }]);
    expect(installed()).toEqual(["public"]);
  });

  test.each([[[{}, { skills: ["staff"] }]], [[{ skills: ["staff"] }, {}]]])(
    "is installed once it is named, in the order %j, and the lock file keeps it",
    async (selections) => {
      const { install, installed, source } = project(FILES);
      for (const selection of selections) await install(selection);
      expect(installed()).toEqual(["public", "staff"]);
      put(source, { "skills/new/SKILL.md": skill("new") });
      await install({ source: undefined, targets: undefined });
      expect(installed()).toEqual(["new", "public", "staff"]);
    },
  );
});
