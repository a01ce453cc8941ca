import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { publish } from "../src/index.ts";
import { sha256 } from "../src/util/hash.ts";
import { codesOf, skillc } from "./support/compile.ts";
import { EXAMPLE, folder, put, read, skill, snapshot } from "./support/files.ts";
import { clone, commitAll, GIT_ENV, git, repository } from "./support/git.ts";

const FILES = {
  "skillc.yaml": "name: pack\nversion: 1.0.0",
  LICENSE: "Terms",
  "skills/a/SKILL.md": skill("a"),
  "skills/a/run.sh": { text: "x", mode: 0o755 },
};
const run = (source, options = {}) => publish({ cwd: source, env: GIT_ENV, ...options });
const errors = async (result) => codesOf(await result, "error");

test("two publishes, from other folders and time zones, are the same bytes", async () => {
  const trees = [];
  for (const [name, TZ] of [
    ["one", "UTC"],
    ["two", "Asia/Tokyo"],
  ]) {
    const cwd = folder({}, name);
    fs.copySync(EXAMPLE, cwd);
    fs.utimesSync(join(cwd, "skills/pr-review.md"), TZ.length, TZ.length);
    expect((await skillc(["publish", "--archives"], { cwd, env: { TZ } })).status).toBe(0);
    trees.push(snapshot(join(cwd, "dist/publish"), (file) => readFileSync(file)));
  }
  expect(trees[1]).toEqual(trees[0]);
  const sums = trees[0]["archives/SHA256SUMS"]
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split("  "));
  expect(sums).toHaveLength(8);
  for (const [hash, path] of sums) expect(sha256(trees[0][`archives/${path}`])).toBe(hash);
  expect(Object.keys(unzipSync(trees[0]["archives/team-skills-1.0.0-gemini.zip"]))).toContain("gemini-extension.json");
  expect(
    Buffer.from(
      unzipSync(trees[0]["archives/skills/release-check.zip"])["release-check/templates/notes.md"],
    ).toString(),
  ).toBe(read(EXAMPLE, "skills/release-check/templates/notes.md"));
  await expect(trees[0]["README.md"].toString()).toMatchFileSnapshot("snapshots/published-readme.txt");
});

test("one version is stamped everywhere: the flag's, else the config's, else the tag's", async () => {
  const { source } = repository({ ...FILES, "skillc.yaml": "name: pack" });
  expect(await errors(run(source))).toEqual(["no-version"]);
  git(source, "tag", "v3.1.0");
  expect((await run(source)).version).toBe("3.1.0");
  put(source, FILES);
  expect(await run(source)).toMatchObject({ version: "1.0.0", diagnostics: [{ code: "version-mismatch" }] });
  await skillc(["publish", "--version", "2.10"], { cwd: source });
  const manifests = [
    "gemini-extension.json",
    "skillc-index.json",
    "claude/pack/.claude-plugin/plugin.json",
    "codex/pack/.codex-plugin/plugin.json",
  ];
  expect(manifests.map((path) => JSON.parse(read(source, "dist/publish", path)).version)).toEqual(
    manifests.map(() => "2.10"),
  );
  expect(
    ["LICENSE", "claude/pack/LICENSE", "codex/pack/LICENSE"].map((path) => read(source, "dist/publish", path)),
  ).toEqual(["Terms", "Terms", "Terms"]);
});

test("changed content under a published version is refused, and --check sees it", async () => {
  const source = folder(FILES);
  await run(source);
  const before = snapshot(join(source, "dist"));
  expect(await errors(run(source, { check: true }))).toEqual([]);
  put(source, { "skills/a/SKILL.md": skill("a", "Newer") });
  expect([await errors(run(source)), await errors(run(source, { check: true }))]).toEqual([
    ["version-taken"],
    ["out-of-date"],
  ]);
  expect((await run(source, { version: "1.0.1", dryRun: true })).written).toContain("skills/a/SKILL.md");
  expect(snapshot(join(source, "dist"))).toEqual(before);
});

test.each([
  ["a broken skill", { "skills/b/SKILL.md": "---js\n---" }, "invalid-header"],
  ["a name that Claude Code reserves", { "skillc.yaml": "name: agent-skills\nversion: 1" }, "reserved-name"],
  ["a plugin's name that it reserves", { "skillc.yaml": "name: claude-tools\nversion: 1" }, "reserved-name"],
  ["a name that Codex reserves", { "skillc.yaml": "name: openai-curated\nversion: 1" }, "reserved-name"],
  ["a likely secret", { ".mcp.json": `{"s":{"command":"x","env":{"K":"ghp_${"aB3x9Kq7Zt".repeat(4)}"}}}` }, "secret"],
  ["a file in the way", { "dist/publish/README.md": "mine" }, "not-ours"],
])("%s publishes nothing", async (_, files, code) => {
  const source = folder({ ...FILES, ...files });
  const before = snapshot(source);
  expect([await errors(run(source)), snapshot(source)]).toEqual([[code], before]);
});

test.each(["in a repository", "outside one"])("what git ignores does not ship, %s", async (where) => {
  const files = {
    ...FILES,
    ".gitignore": "*.log\nskills/draft/",
    "skills/a/.gitignore": "cache",
    "skills/a/x.log": "HIDDEN",
    "skills/a/cache/y": "HIDDEN",
    "skills/a/z": { link: "cache/y" },
    "skills/a/.env": "HIDDEN",
    "skills/draft/SKILL.md": skill("draft", "HIDDEN"),
  };
  const source = where === "outside one" ? folder(files) : repository(files).source;
  expect((await run(source)).ok).toBe(true);
  expect(JSON.stringify(snapshot(join(source, "dist")))).not.toContain("HIDDEN");
});

test("an author's text stays text in the README", async () => {
  const source = folder({
    ...FILES,
    "skillc.yaml": "name: pack\nversion: 1\nrepository: https://me:token@example.com/a/b",
    "skills/a/SKILL.md": "---\ndescription: a | <b> [c](d)\n---\nx",
  });
  await run(source);
  expect(JSON.stringify(snapshot(join(source, "dist")))).not.toContain("token");
  expect(read(source, "dist/publish/README.md")).toMatch(
    /add https:\/\/example.com\/a\/b.git\n[\s\S]*\| a \\\| \\<b\\> \\\[c\\\]\(d\) \|/,
  );
});

test("two Codex plugins with a server of one name each keep theirs", async () => {
  const files = ["one", "two"].flatMap((name) => [
    [`plugins/${name}/.mcp.json`, '{"pg":{"command":"x"}}'],
    [`plugins/${name}/skills/${name}.md`, skill(name)],
  ]);
  const out = folder();
  await publish({ source: folder(Object.fromEntries(files)), out, version: "1.0.0", targets: ["codex"] });
  expect(
    ["one", "two"].flatMap((name) => Object.keys(JSON.parse(read(out, `codex/${name}/.mcp.json`)).mcpServers)),
  ).toEqual(["one-pg", "two-pg"]);
});

describe("--branch", () => {
  const branch = "published";

  test("commits without touching the working tree or the index, once, and pushes only when asked", async () => {
    const { source, remote } = repository(FILES);
    put(source, { "staged.txt": "x" });
    git(source, "add", "staged.txt");
    const state = () => [
      git(source, "status", "--porcelain"),
      git(source, "rev-parse", "HEAD"),
      existsSync(join(source, "dist")),
    ];
    const before = state();
    expect(await run(source, { branch, dryRun: true })).toMatchObject({
      ok: true,
      written: expect.arrayContaining(["README.md"]),
    });
    expect(git(source, "branch", "--list", branch)).toBe("");
    expect((await run(source, { branch })).commit).toBe(git(source, "rev-parse", branch));
    expect(git(remote, "branch")).toBe("");
    expect(await run(source, { branch, push: true })).toMatchObject({ commit: undefined, pushed: true });
    expect(state()).toEqual(before);
    expect(statSync(join(clone(remote, branch), "skills/a/run.sh")).mode & 0o100).toBe(0o100);
  });

  test("knows every version of the remote's branch from a fresh clone", async () => {
    const { source, remote } = repository(FILES);
    await run(source, { branch, push: true });
    commitAll(source, { "skills/a/SKILL.md": skill("a", "Second") });
    expect(await errors(run(source, { branch, check: true }))).toEqual(["out-of-date"]);
    await run(source, { branch, push: true, version: "2.0.0" });
    git(source, "push", "origin", "main");
    const fresh = folder();
    git(fresh, "clone", "--depth=1", "--branch=main", `file://${remote}`, ".");
    expect(await errors(run(fresh, { branch, push: true }))).toEqual(["version-taken"]);
    expect(await errors(run(fresh, { branch, push: true, version: "3.0.0" }))).toEqual([]);
    expect(git(remote, "rev-list", "--count", branch)).toBe("3");
  });

  test("works from a folder inside the repository", async () => {
    const { source } = repository(
      Object.fromEntries(Object.entries(FILES).map(([path, text]) => [`inner/${path}`, text])),
    );
    await run(join(source, "inner"), { branch });
    expect(git(source, "ls-tree", "--name-only", branch)).toContain("gemini-extension.json");
  });

  test("refuses a branch that it did not make, and moves nothing when a push is refused", async () => {
    const { source, remote } = repository(FILES);
    git(source, "branch", "mine");
    expect([await errors(run(source, { branch: "mine" })), await errors(run(source, { branch: "main" }))]).toEqual([
      ["foreign-branch"],
      ["foreign-branch"],
    ]);
    put(remote, { "hooks/pre-receive": { text: "#!/bin/sh\nexit 1", mode: 0o755 } });
    expect([await errors(run(source, { branch, push: true })), git(source, "branch", "--list", branch)]).toEqual([
      ["command-failed"],
      "",
    ]);
  });
});

test("an archive gives back empty, repeated and large files", async () => {
  const assets = { empty: "", one: "same", two: "same", large: Array.from({ length: 300_000 }, (_, n) => n).join() };
  const cwd = folder(FILES);
  put(join(cwd, "skills/big"), { ...assets, "SKILL.md": "---\ndescription: Holds assets.\n---\nRead them." });
  expect((await skillc(["publish", "--archives"], { cwd })).status).toBe(0);
  const entries = unzipSync(readFileSync(join(cwd, "dist/publish/archives/skills/big.zip")));
  for (const [name, text] of Object.entries(assets)) expect(Buffer.from(entries[`big/${name}`]).toString()).toBe(text);
});

test("the index lists a skill whose id was prefixed and then shortened", async () => {
  const id = `${"long-".repeat(11)}name`;
  const cwd = folder({
    [`plugins/first/skills/${id}/SKILL.md`]: skill(id, "One."),
    [`plugins/second/skills/${id}/SKILL.md`]: skill(id, "Two."),
  });
  expect((await run(cwd, { version: "1.0.0" })).ok).toBe(true);
  const { packages } = JSON.parse(read(cwd, "dist/publish/skillc-index.json"));
  const all = ["claude", "codex", "gemini"];
  expect(packages.map(({ skills }) => Object.keys(skills[0].targets))).toEqual([all, all]);
});

test("a tree whose index has a newer format is left alone", async () => {
  const source = folder({ ...FILES, "dist/publish/skillc-index.json": '{"format":2}' });
  expect(await errors(run(source, { force: true }))).toEqual(["newer-format"]);
  expect(snapshot(join(source, "dist/publish"))).toEqual({ "skillc-index.json": '{"format":2}' });
});

describe("the form of a version", () => {
  test.each([
    ["1.2.3", "1.2.3"],
    ["v1.2.3", "1.2.3"],
    ["1.2.3-beta.1+build.5", "1.2.3-beta.1+build.5"],
    ["v2", "2"],
    ["1.10", "1.10"],
    ["2025.01.31", "2025.01.31"],
  ])("%s is published as %s", async (version, stamped) => {
    expect(await run(folder(FILES), { version, dryRun: true })).toMatchObject({ ok: true, version: stamped });
  });

  test.each(["1banana", "1.2.x", "1.2.3rc1", "1..2", "1.2.3-", "^1.2.3", "vv1.2.3", "", `1.2.3-${"a".repeat(64)}`])(
    "%j is refused",
    async (version) => {
      expect((await run(folder(FILES), { version })).diagnostics).toMatchObject([
        { code: "no-version", message: expect.stringContaining(`"${version}"`) },
      ]);
    },
  );
});
