import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { build, watch } from "../src/index.ts";
import { skillc } from "./support/compile.ts";
import { folder, put, skill, snapshot, stamps } from "./support/files.ts";

const SOURCE = {
  "skills/a/SKILL.md": skill("a"),
  "skills/a/r/x.txt": "x",
  "skills/b/SKILL.md": "# B\n\n[a](../a/r/x.txt)",
};
const WAIT = { timeout: 10_000 };

test("it follows edits, a broken save, new and renamed folders, and writes only what changed", async () => {
  const cwd = folder(SOURCE);
  const results = [];
  await using _ = await watch({ cwd, onBuild: (result) => results.push(result) });
  const dist = join(cwd, "dist");
  const expectAsCleanBuild = async () => {
    const out = folder();
    await build({ cwd, out });
    await expect.poll(() => snapshot(dist), WAIT).toEqual(snapshot(out));
  };

  const untouched = stamps(join(dist, "codex/skills/b"));
  put(cwd, { "skills/a/SKILL.md": skill("a", "Edited") });
  await expectAsCleanBuild();
  expect(stamps(join(dist, "codex/skills/b"))).toEqual(untouched);

  put(cwd, { "skills/a/SKILL.md": "---\nname: a\n" });
  await expect.poll(() => results.at(-1).ok, WAIT).toBe(false);
  expect(snapshot(dist)["codex/skills/a/SKILL.md"]).toContain("Edited");

  const changes = [
    () =>
      renameSync(
        join(put(cwd, { "skills/a/.save": skill("renamed") }), "skills/a/.save"),
        join(cwd, "skills/a/SKILL.md"),
      ),
    () => renameSync(join(cwd, "skills/b"), join(cwd, "skills/c")),
    () => put(cwd, { "skills/c/deep/er/y.txt": "1" }),
    () => put(cwd, { "skills/c/deep/er/y.txt": "2" }),
    () => [rmSync(join(cwd, "skills/a"), { recursive: true }), put(cwd, { "skills/a/SKILL.md": skill("a", "Anew") })],
    () => put(cwd, { "skills/a/SKILL.md": skill("a", "And again") }),
    () => put(cwd, { "skillc.yaml": "name: other\nignore: deep" }),
    () => [renameSync(join(cwd, "skills"), join(cwd, ".old")), put(cwd, { "skills/z.md": skill("z") })],
  ];
  for (const change of changes) {
    change();
    await expectAsCleanBuild();
  }
});

test("the command survives an empty source, and ends on Ctrl-C", async () => {
  const cwd = folder();
  const running = skillc(["build", "--watch", "-t", "codex"], { cwd });
  await expect.poll(() => running.output.stderr, WAIT).toMatch(/source-empty[\s\S]*Watching/);
  put(cwd, SOURCE);
  await expect.poll(() => running.output.stdout, WAIT).toContain("2 skills");
  running.child.kill("SIGINT");
  expect((await running).status).toBe(0);
});

test("the command restores a deleted output, and follows a source whose parent folder is replaced", async () => {
  const cwd = folder();
  const source = join(cwd, "parent/pack");
  put(source, SOURCE);
  const running = skillc(["build", source, "--watch", "-t", "codex"], { cwd });
  onTestFinished(() => void running.child.kill());
  const built = () => snapshot(join(cwd, "dist/codex/skills/a"))["SKILL.md"];
  await expect.poll(() => running.output.stderr, WAIT).toContain("Watching");
  rmSync(join(cwd, "dist/codex/skills/a/SKILL.md"));
  await expect.poll(built, WAIT).toContain("Body of a");
  renameSync(join(cwd, "parent"), join(cwd, "old"));
  for (const body of ["Replaced", "Edited"]) {
    put(source, { ...SOURCE, "skills/a/SKILL.md": skill("a", body) });
    await expect.poll(built, WAIT).toContain(body);
  }
});
