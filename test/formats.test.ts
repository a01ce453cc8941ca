// What users stored with a release opens in every later one. Each sample is a project, as path to text.
// Commit e86ba18 made those of format 1. `before/` holds the user's files as they were before the install.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { build, evaluate, publish, uninstall, update } from "../src/index.ts";
import { codesOf } from "./support/compile.ts";
import { folder, read, snapshot } from "./support/files.ts";

const SAMPLES = join(import.meta.dirname, "formats");

describe.each(readdirSync(SAMPLES))("%s", (name) => {
  const project = () => {
    const cwd = folder(JSON.parse(read(SAMPLES, name)));
    rmSync(join(cwd, "pack/skills/b.md"));
    return {
      cwd,
      source: "pack",
      env: { HOME: folder(), PATH: `${folder({ codex: { text: "", mode: 0o755 } })}:${process.env.PATH}` },
    };
  };

  const expectUsersBytes = async (here) => {
    expect(codesOf(await uninstall({ ...here, packages: ["pack"] }), "error")).toEqual([]);
    const left = Object.entries(snapshot(here.cwd)).filter(([path]) => !/^(before|pack|dist|published)\//.test(path));
    expect(Object.fromEntries(left)).toEqual(
      name === "1.json" ? { ".mcp.json": "{ }\n", "GEMINI.md": "Mine" } : snapshot(join(here.cwd, "before")),
    );
  };

  test("an install updates, and uninstalls to the user's bytes", async () => {
    const here = project();
    expect((await update(here)).removed).toContain(".claude/skills/b/SKILL.md");
    await expectUsersBytes(here);
  });

  test("an install uninstalls as it stands", () => expectUsersBytes(project()));

  test("a build still owns its files, a published version is known, and eval cases are read", async () => {
    const here = { ...project(), targets: ["codex"] };
    expect(await build(here)).toMatchObject({ ok: true, targets: [{ removed: 2 }] });
    expect(codesOf(await publish({ ...here, out: "published" }), "error")).toEqual(["version-taken"]);
    expect(await publish({ ...here, out: "published", version: "9.0.0" })).toMatchObject({ ok: true });
    expect(Object.keys(snapshot(join(here.cwd, "published"))).join()).not.toContain("skills/b/");
    expect((await evaluate({ ...here, dryRun: true })).planned).toBe(1);
  });
});
