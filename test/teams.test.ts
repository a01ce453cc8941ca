// A project install goes through git: branches, merges, clones and ignored folders.
import { join } from "node:path";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
import { commitAll, git } from "./support/git.ts";
import { ALL_TARGETS, command, committed, hooksFile, serversFile } from "./support/person.ts";

const CLIENT_FOLDERS = [".claude", ".codex", ".gemini"];
const OWN = {
  "GEMINI.md": "# Ours\n",
  ".mcp.json": '{\n  "mcpServers": {\n    "own": { "command": "true" }\n  }\n}\n',
};
const pack = (name) => ({
  [`packs/${name}/skills/${name}/SKILL.md`]: skill(name),
  [`packs/${name}/hooks/hooks.json`]: hooksFile(`echo hook-${name}`),
  [`packs/${name}/.mcp.json`]: serversFile({ [name]: { command: `serve-${name}` } }),
});
const PACKS = { ...pack("zero"), ...pack("one"), ...pack("two") };
const files = (cwd) => Object.fromEntries(Object.entries(snapshot(cwd)).filter(([path]) => !/^\.git(\/|$)/.test(path)));

async function succeed(cwd, ...args) {
  const result = await command(cwd, args);
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return result;
}

const add = (cwd, name) => succeed(cwd, "install", `./packs/${name}`, ...ALL_TARGETS);

/** Runs one change on a branch and one on main, and merges them. It gives the paths in conflict. */
async function merge(cwd, theirs, ours, style = "merge") {
  git(cwd, "checkout", "-b", "theirs");
  await theirs();
  commitAll(cwd);
  git(cwd, "checkout", "main");
  await ours();
  commitAll(cwd);
  try {
    git(cwd, "-c", `merge.conflictStyle=${style}`, "merge", "theirs");
  } catch {
    // Git reports a conflict by its exit status.
  }
  return git(cwd, "diff", "--name-only", "--diff-filter=U").split("\n");
}

describe("after a merge, a plain install", () => {
  test.each([
    ["merge", OWN, ["zero"]],
    ["diff3", OWN, []],
    ["merge", {}, []],
  ])("keeps the package of each branch (%s, case %#)", async (style, own, earlier) => {
    const cwd = committed({ ...PACKS, ...own });
    const before = files(cwd);
    for (const name of earlier) {
      await add(cwd, name);
      commitAll(cwd);
    }
    const conflicts = await merge(
      cwd,
      () => add(cwd, "one"),
      () => add(cwd, "two"),
      style,
    );
    expect(conflicts.filter((path) => path.includes("manifest"))).toEqual([]);
    await succeed(cwd, "install");
    expect(JSON.stringify(files(cwd))).not.toMatch(/<{7}|>{7}/);
    const names = [...earlier, "one", "two"];
    for (const name of names) {
      expect(JSON.parse(read(cwd, ".mcp.json")).mcpServers).toHaveProperty(name);
      expect(read(cwd, "GEMINI.md").split(`Body of ${name}.`)).toHaveLength(2);
      expect(read(cwd, ".codex/config.toml")).toContain(`serve-${name}`);
    }
    expect(JSON.parse(read(cwd, ".claude/settings.json")).hooks.PreToolUse).toHaveLength(names.length);
    expect((await succeed(cwd, "install", "--frozen")).written).toEqual([]);
    for (const name of names) await succeed(cwd, "uninstall", name);
    expect(files(cwd)).toEqual(before);
  });

  test.each([
    [["zero", "one"], "install", ["zero", "two"]],
    [["one"], "install", ["two"]],
    [["zero", "one", "two"], "uninstall", ["zero"]],
  ])("keeps an uninstall from %j, against the other branch's %s", async (earlier, action, expected) => {
    const cwd = committed({ ...PACKS, ...OWN });
    const before = files(cwd);
    for (const name of earlier) await add(cwd, name);
    commitAll(cwd);
    const theirs = () => (action === "install" ? add(cwd, "two") : succeed(cwd, "uninstall", "two"));
    await merge(cwd, theirs, () => succeed(cwd, "uninstall", "one"));
    await succeed(cwd, "install");
    expect(Object.keys(JSON.parse(read(cwd, ".mcp.json")).mcpServers).sort()).toEqual(["own", ...expected].sort());
    await succeed(cwd, "uninstall", ...expected);
    expect(files(cwd)).toEqual(before);
  });

  test("keeps the skills and targets that each branch added to one package", async () => {
    const cwd = committed(Object.fromEntries(["a", "b", "c"].map((id) => [`kit/${id}/SKILL.md`, skill(id)])));
    const choose = (id, target) => () => succeed(cwd, "install", "./kit", "--skill", id, "-t", target);
    await choose("a", "claude")();
    commitAll(cwd);
    await merge(cwd, choose("b", "gemini"), choose("c", "codex"));
    const { packages } = await succeed(cwd, "install");
    expect(packages).toMatchObject([{ skills: 3, targets: ["claude", "codex", "gemini"] }]);
  });

  test("names a key that is there twice, and writes nothing", async () => {
    const cwd = committed(PACKS);
    await add(cwd, "one");
    put(cwd, { ".mcp.json": read(cwd, ".mcp.json").replace("{", '{ "mcpServers": {},') });
    const before = files(cwd);
    expect([(await command(cwd, ["install"])).errors, files(cwd)]).toEqual([["invalid-shared-file"], before]);
  });

  test("leaves a conflict in the user's own lines to the user", async () => {
    const cwd = committed({ ...PACKS, ...OWN });
    const change = (name) => () => add(put(cwd, { ".mcp.json": OWN[".mcp.json"].replace("true", name) }), name);
    await merge(cwd, change("one"), change("two"));
    const before = files(cwd);
    expect([(await command(cwd, ["install"])).errors, files(cwd)]).toEqual([["merge-conflict"], before]);
  });
});

test("--frozen passes in a clone and a worktree of another name", async () => {
  const cwd = committed({ "skills/a/SKILL.md": skill("a") });
  await succeed(cwd, "install", "./skills", ...ALL_TARGETS);
  commitAll(cwd);
  const [clone, worktree] = [folder({}, "other-name"), folder({}, "third-name")];
  git(clone, "clone", cwd, ".");
  git(cwd, "worktree", "add", worktree);
  for (const copy of [clone, worktree]) expect((await succeed(copy, "install", "--frozen")).written).toEqual([]);
});

test("a clone with Windows line ends passes --frozen, and an install changes nothing there", async () => {
  const cwd = committed({ ...PACKS, ...OWN, "packs/one/skills/one/notes.md": "One\nTwo\n" });
  await add(cwd, "one");
  commitAll(cwd);
  const clone = folder({}, "clone");
  git(clone, "clone", "-c", "core.autocrlf=true", cwd, ".");
  expect(read(clone, "packs/one/skills/one/notes.md")).toContain("\r\n");
  for (const flags of [["--frozen"], []]) await succeed(clone, "install", ...flags);
  expect(git(clone, "diff", "--name-only")).toBe("");
});

test("without the client folders, an uninstall still removes our entries beside them", async () => {
  const cwd = committed({ ...PACKS, ...OWN });
  const before = files(cwd);
  for (const name of ["one", "two"]) await add(cwd, name);
  for (const path of CLIENT_FOLDERS) fs.removeSync(join(cwd, path));
  await succeed(cwd, "uninstall", "one");
  expect(read(cwd, "GEMINI.md") + read(cwd, ".mcp.json")).not.toMatch(/Body of one|serve-one/);
  expect(read(cwd, "GEMINI.md")).toContain("Body of two");
  await succeed(cwd, "uninstall", "two");
  expect(files(cwd)).toEqual(before);
});

test("with the client folders ignored, a clone installs and follows a pull", async () => {
  const cwd = committed({ ...PACKS, ...OWN, ".gitignore": CLIENT_FOLDERS.join("\n") });
  await add(cwd, "one");
  commitAll(cwd);
  const clone = folder({}, "clone");
  git(clone, "clone", cwd, ".");
  await succeed(clone, "install", "--frozen");
  put(cwd, { "packs/one/skills/one/SKILL.md": skill("one", "Newer") });
  await succeed(cwd, "update");
  commitAll(cwd);
  git(clone, "pull");
  await succeed(clone, "install", "--frozen");
  expect(files(clone)).toEqual(files(cwd));
});

test("commands find the project from a subfolder", async () => {
  const cwd = committed({ ...PACKS, "src/deep/x": "" });
  const before = files(cwd);
  await add(cwd, "one");
  const deep = join(cwd, "src/deep");
  await succeed(deep, "install", "../../packs/two", "-t", "claude");
  expect((await succeed(deep, "list", "--installed")).packages).toMatchObject([
    { source: "./packs/one" },
    { source: "./packs/two" },
  ]);
  await succeed(deep, "update");
  await succeed(deep, "uninstall", "one", "two");
  expect(files(cwd)).toEqual(before);
});
