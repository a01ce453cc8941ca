// Nothing that a repository holds, and no failing disk, makes skillc lose a file.
import { createHash } from "node:crypto";
import { chmodSync, linkSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { build, install, publish, uninstall } from "../src/index.ts";
import { BINARY, start } from "./support/compile.ts";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
import { GIT_ENV, git } from "./support/git.ts";
import { ALL_TARGETS, command, committed, hooksFile, serversFile } from "./support/person.ts";
import { everything, OWN_FILES } from "./support/project.ts";

const PACK = {
  "skillc.yaml": "name: pack\nversion: 1.0.0",
  "skills/a/SKILL.md": skill("a"),
  "agents/r.md": skill("r", "Read.", "tools: Read"),
  "hooks/hooks.json": hooksFile("exit 0"),
  ".mcp.json": serversFile({ s: { command: "serve" } }),
};
const VICTIM = { "file.json": "{}\n", "folder/keep.txt": "Keep", "folder/0": "Keep", "folder/SKILL.md": "Keep" };

describe("a link that a repository holds", () => {
  test.each([
    [".claude/.skillc-work/stage", "folder", "install"],
    ["dist/claude/.skillc-work/stage", "folder", "build"],
    ["GEMINI.md.skillc-new", "file.json", "install"],
    ["GEMINI.md", "file.json", "install"],
    [".claude", "folder", "install"],
    ["skillc.lock", "new.json", "install"],
    ["dist", "folder", "build"],
  ])("at %s leads no write to a %s outside, in %s", async (path, target, name) => {
    const victim = folder(VICTIM);
    const before = everything(victim);
    await command(committed({ [path]: { link: join(victim, target) } }), [
      name,
      folder(PACK),
      ...ALL_TARGETS,
      "--force",
    ]);
    expect(everything(victim)).toEqual(before);
  });

  test("leads no write into .git", async () => {
    const cwd = committed({ "GEMINI.md": { link: ".git/config" } });
    const before = read(cwd, ".git/config");
    const { errors } = await command(cwd, ["install", folder(PACK), "-t", "gemini"]);
    expect([errors, read(cwd, ".git/config")]).toEqual([["link-outside"], before]);
  });

  const source = folder(PACK);
  const targets = ["claude", "codex", "gemini"];
  test.for([
    ["install", (here) => install({ ...here, source, targets })],
    ["build", (here) => build({ ...here, source })],
    ["publish", (here) => publish({ ...here, source })],
  ])("changes nothing outside, at any path that %s writes", { timeout: 120_000 }, async ([name, write]) => {
    const env = { ...GIT_ENV, HOME: folder({}, "home") };
    const written = folder({}, "project");
    expect((await write({ cwd: written, env })).ok).toBe(true);
    const paths = readdirSync(written, { recursive: true }).sort();
    const roots = paths.filter((path) => path.endsWith(".skillc-manifest.json")).map(dirname);
    const work = ["", "/stage", "/stage/0", "/journal.json", "/lock"].map((inner) => `.skillc-work${inner}`);
    const shared = paths.filter((path) => /(json|toml|lock|GEMINI\.md)$/.test(path) && !path.includes("package"));
    const passing = [
      ...roots.flatMap((root) => work.map((path) => join(root, path))),
      ...shared.flatMap((path) => [`${path}.skillc-new`, `${path}.skillc-old`]),
    ];
    const choices = fc.record({
      target: fc.constantFrom("folder", "file.json", "new", "folder/keep.txt"),
      isWritten: fc.boolean(),
      force: fc.boolean(),
    });
    const cases = fc.sample(choices, { seed: Number(process.env.SEED ?? 13), numRuns: paths.length + passing.length });
    for (const [index, path] of [...paths, ...passing].entries()) {
      const { target, isWritten, force } = cases[index];
      const [cwd, victim] = [folder({}, "project"), folder(VICTIM)];
      const before = everything(victim);
      if (isWritten) fs.copySync(written, cwd);
      fs.removeSync(join(cwd, path));
      put(cwd, { [path]: { link: join(victim, target) } });
      git(cwd, "init");
      git(cwd, "add", "-A", "--force");
      await write({ cwd, env, force });
      if (name === "install") await uninstall({ cwd, env, force, packages: ["pack"] });
      expect(everything(victim), JSON.stringify([path, cases[index]])).toEqual(before);
    }
  });
});

test("the user's own links to their dotfiles are followed, in a project and at home", async () => {
  const dotfiles = folder({ "GEMINI.md": "Mine\n", "claude/x": "" });
  const links = () => ({
    "GEMINI.md": { link: join(dotfiles, "GEMINI.md") },
    ".claude": { link: join(dotfiles, "claude") },
  });
  const before = everything(dotfiles);
  const [project, HOME] = [put(committed({}), links()), folder(links(), "home")];
  for (const [cwd, flags] of [
    [project, []],
    [HOME, ["--global"]],
  ]) {
    expect((await command(cwd, ["install", folder(PACK), "-t", "claude,gemini", ...flags], { HOME })).errors).toEqual(
      [],
    );
    expect(read(dotfiles, "claude/skills/a/SKILL.md")).toContain("Body of a");
    await command(cwd, ["uninstall", "pack", ...flags], { HOME });
    expect(everything(dotfiles)).toEqual(before);
  }
});

describe("a record that a repository holds names no path outside", () => {
  const hash = createHash("sha256").update("Keep").digest("hex");
  const shared = (path) => ({
    [path]: { entries: [{ kind: "key", at: ["keep"], value: 1, owner: "pack:" }], undo: { file: null } },
  });
  const outside = { "victim.json": '{"keep":1}', "victim.txt": "Keep" };

  test.each([
    [".skillc-manifest.json", { files: {}, shared: shared("../../victim.json") }],
    [".skillc-manifest.json", { files: {}, shared: shared("../victim.json") }],
    [".skillc-manifest.json", { files: { "../../victim.txt": { hash, owner: "pack:" } }, shared: {} }],
    [".skillc-work/journal.json", { files: {}, shared: shared("../victim.json") }],
  ])("%s, case %#", async (name, record) => {
    const above = folder(outside);
    const cwd = put(join(above, "project"), {
      ...outside,
      [`.claude/${name}`]: JSON.stringify({ format: 1, keptFolders: [], ...record }),
    });
    await command(cwd, ["install", folder(PACK), "-t", "claude", "--force"]);
    await command(cwd, ["uninstall", "pack", "--force"]);
    for (const root of [above, cwd]) expect(snapshot(root)).toMatchObject(outside);
  });

  test("but such a record does work for the project's .mcp.json", async () => {
    const record = { format: 1, keptFolders: [], files: {}, shared: shared("../.mcp.json") };
    const cwd = folder({
      ".mcp.json": outside["victim.json"],
      ".claude/.skillc-manifest.json": JSON.stringify(record),
    });
    await command(cwd, ["uninstall", "pack"]);
    expect(snapshot(cwd)).toEqual({ ".mcp.json": "{}" });
  });

  test("skillc.lock", async () => {
    const cwd = folder(outside);
    await command(cwd, ["install", folder(PACK), "-t", "claude"]);
    put(cwd, { "skillc.lock": read(cwd, "skillc.lock").replace('"skills/a/SKILL.md"', '"../victim.txt"') });
    fs.removeSync(join(cwd, ".claude"));
    expect((await command(cwd, ["uninstall", "pack", "--force"])).errors).toEqual(["invalid-manifest"]);
    expect(snapshot(cwd)).toMatchObject(outside);
  });
});

test("a hard-linked config file stays whole when there is no room for it to grow", async () => {
  const text = JSON.stringify({ note: "x".repeat(8170) });
  const cwd = folder({ ".mcp.json": text });
  linkSync(join(cwd, ".mcp.json"), join(cwd, "other-name"));
  const args = [process.execPath, BINARY, "install", folder({ ".mcp.json": PACK[".mcp.json"] }), "-t", "claude"];
  const options = { cwd, env: { ...GIT_ENV, HOME: folder() } };
  // No file may pass 16 blocks of 512 bytes.
  expect((await start("sh", ["-c", 'ulimit -f 16; exec "$@"', "sh", ...args], options)).status).toBe(1);
  expect([read(cwd, ".mcp.json"), read(cwd, "other-name")]).toEqual([text, text]);
  expect((await start(args[0], args.slice(1), options)).status).toBe(0);
  expect(JSON.parse(read(cwd, "other-name"))).toHaveProperty("mcpServers.s");
});

test("a read-only config file stops an install before its first write", async () => {
  const cwd = folder({
    ".codex/config.toml": { link: "../store/config.toml" },
    "store/config.toml": { text: "", mode: 0o444 },
  });
  put(join(cwd, "pack"), PACK);
  // Root may write anywhere, so it runs a copy of skillc as a user with no rights.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  fs.copySync(dirname(BINARY), join(cwd, ".cli"));
  for (const path of [process.env.SKILLC_TEST_SCRATCH, join(cwd, "..")]) chmodSync(path, 0o711);
  for (const path of ["", ".codex"]) chmodSync(join(cwd, path), 0o777);
  const before = everything(cwd);
  const args = [".cli/skillc.cjs", "install", "./pack", ...ALL_TARGETS];
  const { stderr } = await start(process.execPath, args, { cwd, env: { HOME: "/nonexistent" }, ...user });
  expect([everything(cwd), stderr]).toEqual([before, expect.stringMatching(/config\.toml.*read-only/)]);
});

describe("uninstall", () => {
  const installed = async (files) => {
    const cwd = folder(files, "project");
    const before = snapshot(cwd);
    expect((await command(cwd, ["install", folder(PACK), ...ALL_TARGETS])).errors).toEqual([]);
    return { cwd, before };
  };

  test("keeps a hook that the user added to our group, even with --force", async () => {
    const { cwd } = await installed({});
    const settings = JSON.parse(read(cwd, ".claude/settings.json"));
    const mine = { type: "command", command: "mine" };
    settings.hooks.PreToolUse[0].hooks.push(mine);
    put(cwd, { ".claude/settings.json": JSON.stringify(settings) });
    await command(cwd, ["uninstall", "pack", "--force"]);
    expect(JSON.parse(read(cwd, ".claude/settings.json")).hooks.PreToolUse.flatMap(({ hooks }) => hooks)).toEqual([
      mine,
    ]);
  });

  test("works from the lock file when the manifests are missing", async () => {
    const { cwd, before } = await installed(OWN_FILES);
    for (const path of Object.keys(snapshot(cwd))) if (path.includes(".skillc-manifest")) rmSync(join(cwd, path));
    expect([(await command(cwd, ["uninstall", "pack"])).errors, snapshot(cwd)]).toEqual([[], before]);
  });

  test("keeps a TOML integer over 2^53", async () => {
    const { cwd, before } = await installed({ ".codex/config.toml": "limit = 9223372036854775807\n" });
    expect([(await command(cwd, ["uninstall", "pack"])).errors, snapshot(cwd)]).toEqual([[], before]);
  });
});
