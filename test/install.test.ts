import { existsSync, lstatSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { install, listInstalled, uninstall, update } from "../src/index.ts";
import { codesOf, skillc } from "./support/compile.ts";
import { EXAMPLE, folder, PLUGIN, put, read, skill, snapshot, stamps } from "./support/files.ts";
import { everything, OWN_FILES } from "./support/project.ts";

const targets = ["claude", "codex", "gemini"];
const project = (files = OWN_FILES) => ({ cwd: folder(files, "project"), env: { HOME: folder({}, "home") } });
const errors = async (result) => codesOf(await result, "error");

test.each([
  ["a project with its own config", OWN_FILES],
  ["an empty project", {}],
  ["empty files", { ".gemini/settings.json": "", ".codex/config.toml": "", "GEMINI.md": "", ".mcp.json": "{ }" }],
])("in %s, two packages come and go in any order, and every byte is restored", async (_, files) => {
  for (const packages of [
    ["team-skills", "guarded-repo"],
    ["guarded-repo", "team-skills"],
  ]) {
    const here = project(files);
    fs.ensureDirSync(join(here.cwd, ".claude/agents"));
    const before = everything(here.cwd);
    for (const source of [EXAMPLE, PLUGIN]) expect(await errors(install({ ...here, source, targets }))).toEqual([]);
    expect(read(here.cwd, "GEMINI.md")).toMatch(/triage-todos[\s\S]*pr-review/);
    const installed = stamps(here.cwd);
    expect([
      (await update(here)).written,
      (await install({ ...here, source: EXAMPLE })).written,
      stamps(here.cwd),
    ]).toEqual([[], [], installed]);
    for (const name of packages) expect(await errors(uninstall({ ...here, packages: [name] }))).toEqual([]);
    expect(everything(here.cwd)).toEqual(before);
  }
});

test("comments, line ends, modes and links survive, and no machine path or wider setting is written", async () => {
  const here = project();
  fs.copySync(PLUGIN, join(here.cwd, "vendor"));
  const { advice } = await install({ ...here, source: join(here.cwd, "vendor"), targets });
  expect(read(here.cwd, ".claude/settings.json")).not.toMatch(/[^\r]\n|\n {2}/);
  expect(read(here.cwd, ".gemini/settings.json")).toMatch(/\/\/ none yet[\s\S]*\] \}, \/\/ last/);
  expect(read(here.cwd, "dotfiles/codex.toml")).toMatch(/# The end\n\n\[mcp_servers.todos\]/);
  expect([
    lstatSync(join(here.cwd, ".codex/config.toml")).isSymbolicLink(),
    statSync(join(here.cwd, ".mcp.json")).mode & 0o777,
  ]).toEqual([true, 0o600]);
  expect(JSON.stringify(snapshot(here.cwd))).not.toMatch(/skillc-test|omit_skill_descriptions/);
  expect(advice.join()).toContain("omit_skill_descriptions");
});

describe("nothing is written", () => {
  test.each([
    ["past a file that does not parse", { ".gemini/settings.json": "{ broken" }, "invalid-shared-file"],
    ["past TOML that does not parse", { ".codex/config.toml": "[" }, "invalid-shared-file"],
    [
      "into an inline table",
      { ".codex/config.toml": 'mcp_servers = { a = { command = "x" } }' },
      "invalid-shared-file",
    ],
    ["over the user's server", { ".mcp.json": '{"mcpServers":{"todos":{"command":"mine"}}}' }, "not-ours"],
    ["over the user's subagent", { ".gemini/agents/reviewer.md": "mine" }, "not-ours"],
    [
      "beside a skill of the same name",
      { ".agents/skills/other-folder/SKILL.md": skill("triage-todos") },
      "name-taken",
    ],
    [
      "into one folder for two clients",
      { "shared/x": "", ".claude/skills": { link: "../shared" }, ".codex/skills": { link: "../shared" } },
      "name-taken",
    ],
  ])("%s", async (_, files, code) => {
    const here = project(files);
    const before = everything(here.cwd);
    expect([await errors(install({ ...here, source: PLUGIN, targets })), everything(here.cwd)]).toEqual([
      [code],
      before,
    ]);
  });

  test("in a dry run", async () => {
    const { cwd } = project({});
    expect((await skillc(["install", "--dry-run", EXAMPLE, "-t", "codex"], { cwd })).stdout).toContain(
      "write  .codex/skills/pr-review/SKILL.md",
    );
    expect(everything(cwd)).toEqual({});
  });

  test("over another package's files, even by force", async () => {
    const here = project({});
    const [one, two] = ["one", "two"].map((name) => folder({ "agents/a.md": skill("a", name) }, name));
    await install({ ...here, source: one, targets });
    expect(await errors(install({ ...here, source: two, targets, force: true }))).toEqual(["name-taken"]);
  });
});

test("a hook that the user edited is refused, and what they added stays", async () => {
  const here = project({});
  await install({ ...here, source: PLUGIN, targets: ["claude"] });
  const settings = read(here.cwd, ".claude/settings.json");
  put(here.cwd, { ".claude/settings.json": settings.replace(/"timeout": \d+/, '"timeout": 99') });
  expect(await errors(uninstall({ ...here, packages: ["guarded-repo"] }))).toEqual(["hand-edited"]);
  put(here.cwd, { ".claude/settings.json": JSON.stringify({ ...JSON.parse(settings), model: "mine" }, null, 2) });
  await uninstall({ ...here, packages: ["guarded-repo"] });
  expect(snapshot(here.cwd)).toEqual({ ".claude/settings.json": '{\n  "model": "mine"\n}' });
});

test("a selection and the targets are remembered, and a second install adds to them", async () => {
  const here = project({});
  await install({ ...here, source: EXAMPLE, targets: ["codex"], skills: ["pr-review"] });
  await install({ ...here, source: EXAMPLE, targets: ["claude"], skills: ["translate"] });
  await update(here);
  for (const client of [".claude", ".codex"])
    expect(fs.readdirSync(join(here.cwd, client, "skills"))).toEqual(["pr-review", "translate"]);
  expect((await listInstalled(here)).packages).toMatchObject([
    { name: "team-skills", targets: ["claude", "codex"], files: 5 },
  ]);
});

test("with no target, it serves the clients that it finds, and a project can install its own skills", async () => {
  const here = project({ "skills/a.md": skill("a") });
  expect(await errors(install(here))).toEqual(["client-missing"]);
  put(here.env.HOME, { ".gemini/settings.json": "{}" });
  expect((await install(here)).written).toEqual([".gemini/commands/a.toml", "GEMINI.md"]);
  expect(await install({ ...here, frozen: true })).toMatchObject({ ok: true, written: [] });
});

test("--global honours each client's variable", async () => {
  const HOME = folder({ "c/.claude.json": '{"theme":"dark"}' }, "home");
  const env = {
    HOME,
    CLAUDE_CONFIG_DIR: join(HOME, "c"),
    CODEX_HOME: join(HOME, "x"),
    GEMINI_CLI_HOME: join(HOME, "g"),
  };
  expect((await skillc(["install", PLUGIN, "--global", "-t", targets.join()], { env })).status).toBe(0);
  expect(["c/skills", "x/prompts", "g/.gemini/agents", ".claude"].map((path) => existsSync(join(HOME, path)))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(read(HOME, "c/.claude.json")).toContain("todos");
  expect((await skillc(["list", "--installed", "-g"], { env })).stdout).toContain("guarded-repo");
  expect((await skillc(["uninstall", "guarded-rep", "-g"], { env })).stderr).toContain('Did you mean "guarded-repo"?');
  rmSync(join(HOME, ".local/state/skillc/skillc.lock"));
  await skillc(["uninstall", "guarded-repo", "-g"], { env });
  expect(snapshot(HOME)).toEqual({ "c/.claude.json": '{"theme":"dark"}' });
});

test("processes that install at once lose nothing of each other's", async () => {
  const { cwd, env } = project();
  const before = everything(cwd);
  const names = ["a", "b", "c", "d", "e", "f"];
  const sources = names.map((name) =>
    folder({ [`skills/${name}.md`]: skill(name), ".mcp.json": JSON.stringify({ [name]: { command: name } }) }, name),
  );
  await Promise.all(sources.map((source) => skillc(["install", source, "-t", targets.join()], { cwd, env })));
  expect(Object.keys(JSON.parse(read(cwd, ".mcp.json")).mcpServers).sort()).toEqual([...names, "own"]);
  await Promise.all(names.map((name) => skillc(["uninstall", name], { cwd, env })));
  expect(everything(cwd)).toEqual(before);
});

test("what the user wrote in one package's entries outlasts the install of another", async () => {
  const here = project({});
  const [a, b] = ["a", "b"].map((name) => folder({ ".mcp.json": JSON.stringify({ [name]: { command: name } }) }, name));
  await install({ ...here, source: a, targets });
  const edited = `${read(here.cwd, ".codex/config.toml").replace('"a"', '"a" # note')}[mcp_servers.a.env]\nTOKEN = "mine"\n`;
  put(here.cwd, { ".codex/config.toml": edited });
  expect(await errors(install({ ...here, source: b, targets }))).toEqual([]);
  await uninstall({ ...here, packages: ["b"] });
  expect(read(here.cwd, ".codex/config.toml")).toBe(edited);
  put(here.cwd, { ".codex/config.toml": edited.split("[mcp_servers.a.env]")[0] });
  await uninstall({ ...here, packages: ["a"] });
  expect(snapshot(here.cwd)).toEqual({ ".codex/config.toml": "# note\n" });
});

test("an edited command is a hand edit, and CRLF line ends are none", async () => {
  const here = project({});
  await install({ ...here, source: PLUGIN, targets });
  const files = snapshot(here.cwd, (file) => read(file).replaceAll("\n", "\r\n"));
  put(here.cwd, { ".codex/hooks.json": files[".codex/hooks.json"].replace('"node ', '"DEBUG=1 node ') });
  expect(await errors(update(here))).toEqual(["hand-edited"]);
  put(here.cwd, files);
  await uninstall({ ...here, packages: ["guarded-repo"] });
  expect(everything(here.cwd)).toEqual({});
});

test("a chosen skill that leaves the source does not block an update", async () => {
  const here = project({});
  const source = folder({ "skills/a.md": skill("a"), "skills/b.md": skill("b") });
  await install({ ...here, source, targets: ["claude"], skills: ["a", "b"] });
  rmSync(join(source, "skills/b.md"));
  expect(await update(here)).toMatchObject({ ok: true, removed: [".claude/skills/b/SKILL.md"] });
});

test("a global install is not forgotten under another client folder", async () => {
  const { cwd, env } = project({});
  await install({ cwd, env: { ...env, CODEX_HOME: folder() }, global: true, source: EXAMPLE, targets: ["codex"] });
  expect(await errors(uninstall({ cwd, env, global: true, packages: ["team-skills"] }))).toEqual(["not-installed"]);
});

test("a skill that cannot be read for the clash check gives a warning, and the install goes on", async () => {
  const here = project({ ".claude/skills/old/SKILL.md": Buffer.from("café", "latin1") });
  const { ok, diagnostics } = await install({ ...here, source: folder({ "a.md": skill("a") }), targets: ["claude"] });
  expect([ok, diagnostics]).toMatchObject([
    true,
    [{ code: "not-utf8", severity: "warning", message: expect.stringContaining("not checked for a name clash") }],
  ]);
});

test.each([
  ["bad syntax", "{"],
  ["a wrong shape", '{"format":2,"packages":[]}'],
])("a lock file with %s has its own hint, and following it works", async (_, text) => {
  const here = project({});
  const options = { ...here, source: folder({ "a.md": skill("a") }), targets };
  await install(options);
  const installed = everything(here.cwd);
  put(here.cwd, { "skillc.lock": text });
  expect((await install(options)).diagnostics).toMatchObject([
    { code: "invalid-manifest", hint: expect.stringMatching(/^Restore skillc\.lock .* delete it/) },
  ]);
  rmSync(join(here.cwd, "skillc.lock"));
  expect([await errors(install(options)), everything(here.cwd)]).toEqual([[], installed]);
});
