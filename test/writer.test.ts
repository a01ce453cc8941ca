import { chmodSync, existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build } from "../src/index.ts";
import { compile } from "./support/compile.ts";
import { folder, put, read, skill, snapshot, stamps } from "./support/files.ts";

const SOURCE = {
  "skills/a/SKILL.md": skill("a"),
  "skills/a/run.sh": { text: "#!/bin/sh", mode: 0o755 },
  "skills/b/SKILL.md": skill("b"),
};
const CONTEXT = "gemini/.gemini/GEMINI.md";
const again = ({ source, out }, options = {}) => compile(source, { out, ...options });

test("a second build writes nothing, and another folder gets the same bytes", async () => {
  const first = await compile(SOURCE);
  const before = stamps(first.out);
  expect((await again(first)).targets.map(({ written }) => written)).toEqual([0, 0, 0]);
  expect(stamps(first.out)).toEqual(before);
  expect(snapshot((await compile(SOURCE)).out)).toEqual(snapshot(first.out));
});

test("removing a file or a skill removes its output, and nothing of the user's", async () => {
  const first = await compile(SOURCE);
  put(first.out, { "codex/skills/b/mine.txt": "mine" });
  rmSync(join(first.source, "skills/a/run.sh"));
  rmSync(join(first.source, "skills/b"), { recursive: true });
  const { files } = await again(first);
  expect(files).toEqual({ ...(await compile(first.source)).files, "codex/skills/b/mine.txt": "mine" });
  expect(existsSync(join(first.out, "claude/skills/b"))).toBe(false);
});

test("modes follow the source", async () => {
  const first = await compile(SOURCE);
  const isExecutable = () => (statSync(join(first.out, "codex/skills/a/run.sh")).mode & 0o100) !== 0;
  expect(isExecutable()).toBe(true);
  chmodSync(join(first.source, "skills/a/run.sh"), 0o644);
  await again(first);
  expect(isExecutable()).toBe(false);
});

test("a file can become a folder, and back", async () => {
  const first = await compile({ ...SOURCE, "skills/a/x": "file" });
  for (const files of [{ "skills/a/x/y": "inner" }, { "skills/a/x": "file" }]) {
    rmSync(join(first.source, "skills/a/x"), { recursive: true });
    put(first.source, files);
    expect((await again(first)).files).toEqual((await compile(first.source)).files);
  }
});

describe("the GEMINI.md block", () => {
  test.each(["\n", "\r\n"])("keeps the user's text around it, with line end %j", async (end) => {
    const [above, below] = [`\uFEFF# Mine${end}${end}${end}no newline`, `${end}below  ${end}\t`];
    const first = await compile(SOURCE, { out: folder({ [CONTEXT]: above }) });
    put(first.out, { [CONTEXT]: first.files[CONTEXT] + below });
    put(first.source, { "skills/a/SKILL.md": skill("a", "New text") });
    const text = (await again(first)).files[CONTEXT];
    expect([
      text.startsWith(above),
      text.endsWith(below),
      text.includes("New text"),
      text.includes("Body of a"),
    ]).toEqual([true, true, true, false]);
  });

  test("is refused after a hand edit, and when a marker is lost", async () => {
    const first = await compile(SOURCE);
    for (const [from, code] of [
      ["Body of a", "hand-edited"],
      ["<!-- skillc:end -->", "invalid-shared-file"],
    ]) {
      const edited = first.files[CONTEXT].replace(from, "mine");
      put(first.out, { [CONTEXT]: edited });
      const { codes, files } = await again(first);
      expect([codes, files[CONTEXT]]).toEqual([[code], edited]);
    }
  });
});

describe("what is not ours", () => {
  const OUTPUT = "codex/skills/b/SKILL.md";

  test("a hand edit is neither overwritten nor removed without --force", async () => {
    const first = await compile(SOURCE);
    put(first.out, { [OUTPUT]: "mine" });
    expect(await again(first)).toMatchObject({ ok: false, codes: ["hand-edited"], files: { [OUTPUT]: "mine" } });
    renameSync(join(first.source, "skills/b"), join(first.source, ".b"));
    expect(await again(first)).toMatchObject({ ok: false, codes: ["hand-edited"], files: { [OUTPUT]: "mine" } });
    expect((await again(first, { force: true })).files).not.toHaveProperty([OUTPUT]);
  });

  test("a user's file is in the way until --force", async () => {
    const first = await compile(SOURCE, { out: folder({ [OUTPUT]: "mine" }) });
    expect(first).toMatchObject({ codes: ["not-ours"], files: { [OUTPUT]: "mine" } });
    expect((await again(first, { force: true })).files[OUTPUT]).toContain("Body of b");
  });

  test("what the user and Codex add to config.toml stays", async () => {
    const first = await compile(SOURCE);
    const config = `model = "x" # mine\n${first.files["codex/config.toml"]}other = true\n\n[projects."/p"]\ntrust_level = "trusted"\n`;
    put(first.out, { "codex/config.toml": config });
    expect(await again(first)).toMatchObject({ ok: true, files: { "codex/config.toml": config } });
  });

  test("a checkout with CRLF line ends is no edit", async () => {
    const first = await compile(SOURCE);
    put(
      first.out,
      snapshot(first.out, (file) => read(file).replaceAll("\n", "\r\n")),
    );
    expect((await again(first, { check: true })).diagnostics).toEqual([]);
  });

  test("a manifest cannot name a file outside the output", async () => {
    const first = await compile(SOURCE);
    const manifest = JSON.parse(read(first.out, "codex/.skillc-manifest.json"));
    manifest.files["../claude/skills/a/run.sh"] = manifest.files["skills/a/run.sh"];
    put(first.out, { "codex/.skillc-manifest.json": JSON.stringify(manifest) });
    expect(await again(first)).toMatchObject({ codes: ["invalid-manifest"], files: first.files });
  });
});

test("a broken skill keeps its last good output, and the rest is built", async () => {
  const first = await compile(SOURCE);
  put(first.source, { "skills/a/SKILL.md": "---\nenabled: [\n---\n", "skills/b/SKILL.md": skill("b", "Newer") });
  const { ok, files } = await again(first);
  expect([ok, Object.keys(files)]).toEqual([false, Object.keys(first.files)]);
  expect(files[CONTEXT]).toMatch(/Body of a[\s\S]*Newer/);
});

test("--check reports drift and writes nothing", async () => {
  const first = await compile(SOURCE);
  expect((await again(first, { check: true })).ok).toBe(true);
  put(first.source, { "skills/b/SKILL.md": skill("b", "Newer") });
  expect(await again(first, { check: true })).toMatchObject({ ok: false, codes: ["out-of-date"], files: first.files });
});

describe("output never lands on source", () => {
  test.each([
    ["inside skills/", {}, "skills"],
    ["inside a skill", {}, "skills/a/out"],
    ["through a link to the source", { "dist/claude": { link: ".." } }, "dist"],
    ["through a link deeper in the output", { "dist/claude/skills": { link: "../../skills" } }, "dist"],
    ["on ready-made skills", { "codex/a/SKILL.md": skill("a") }, "."],
  ])("%s", async (_, more, out) => {
    const source = folder({ ...SOURCE, ...more });
    const before = stamps(join(source, "skills"));
    const { diagnostics } = await build({ source, out: join(source, out), force: true });
    expect(diagnostics.map(({ code }) => code)).toContain("output-on-source");
    expect(stamps(join(source, "skills"))).toEqual(before);
  });

  test("and output inside the source is not read back", async () => {
    const source = folder({ "SKILL.md": skill("a") });
    const first = await compile(source, { out: join(source, "dist") });
    expect(await again(first)).toMatchObject({ ok: true, files: first.files });
    expect((await compile(source)).files).toEqual(first.files);
  });
});
