// The cache of unchanged builds never gives a stale result.
import { chmodSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import fs from "fs-extra";
import { expect, test } from "vitest";
import { build } from "../src/index.ts";
import { start } from "./support/compile.ts";
import { folder, put, REPO, skill, snapshot } from "./support/files.ts";

const SOURCE = {
  "skills/a/SKILL.md": skill("a", "one"),
  "skills/a/r.txt": "one",
  "skills/a/link.txt": { link: "../../shared/1" },
  "shared/1": "1",
  "shared/2": "2",
};
const withModes = (root) => snapshot(root, (file) => `${statSync(file).mode} ${fs.readFileSync(file)}`);

/** Says whether the result came from the cache: a real build reports its progress. */
async function run(cwd, options = {}) {
  let isCached = true;
  const onProgress = () => {
    isCached = false;
  };
  return { ...(await build({ cwd, onProgress, ...options })), isCached };
}

async function cached() {
  const cwd = folder(SOURCE);
  utimesSync(join(cwd, "skills/a/SKILL.md"), 1000, 1000);
  await sleep(40);
  await expect.poll(async () => (await run(cwd)).isCached, { timeout: 10_000 }).toBe(true);
  return cwd;
}

async function expectFresh(cwd, options?) {
  const result = await run(cwd, options);
  const out = folder();
  await build({ cwd, out, ...options });
  expect([result.ok, withModes(join(cwd, "dist"))]).toEqual([true, withModes(out)]);
}

test.each([
  [
    "an edit of the same size with its mtime restored",
    (cwd) => utimesSync(join(put(cwd, { "skills/a/SKILL.md": skill("a", "two") }), "skills/a/SKILL.md"), 1000, 1000),
  ],
  ["a mode change", (cwd) => chmodSync(join(cwd, "skills/a/r.txt"), 0o755)],
  ["a new config", (cwd) => put(cwd, { "skillc.yaml": "ignore: r.txt" })],
  ["a new skill", (cwd) => put(cwd, { "skills/b.md": skill("b") })],
  ["a new skill in the folder that the build made", (cwd) => put(cwd, { "dist/b/SKILL.md": skill("b") })],
  ["a renamed file", (cwd) => renameSync(join(cwd, "skills/a/r.txt"), join(cwd, "skills/a/s.txt"))],
  [
    "a link that leads elsewhere",
    (cwd) => [rmSync(join(cwd, "skills/a/link.txt")), symlinkSync("../../shared/2", join(cwd, "skills/a/link.txt"))],
  ],
  ["a deleted output", (cwd) => rmSync(join(cwd, "dist/codex/skills/a/r.txt"))],
  ["a deleted shared file", (cwd) => rmSync(join(cwd, "dist/gemini/.gemini/GEMINI.md"))],
])("%s is noticed", async (_, change) => {
  const cwd = await cached();
  change(cwd);
  const result = await run(cwd);
  const out = folder();
  await build({ cwd, out });
  const built = (root) => Object.entries(withModes(root)).filter(([path]) => !path.startsWith("b/"));
  expect([result.isCached, built(join(cwd, "dist"))]).toEqual([false, built(out)]);
});

test("other options are another build, and so is the way back", async () => {
  const cwd = await cached();
  await expectFresh(cwd, { providers: { gemini: { mode: "native" } } });
  await expectFresh(cwd);
});

test("edits of one size, each within a clock tick of a build, are all noticed", async () => {
  const cwd = folder(SOURCE);
  for (let round = 10; round < 60; round++) {
    put(cwd, { "skills/a/r.txt": `${round}` });
    await run(cwd, { targets: ["codex"] });
    expect(snapshot(join(cwd, "dist"))["codex/skills/a/r.txt"]).toBe(`${round}`);
  }
});

test("so is a hand edit straight after a build", async () => {
  const cwd = folder(SOURCE);
  await sleep(40);
  await run(cwd);
  put(cwd, { "dist/gemini/.gemini/skillc/skills/a/r.txt": "two" });
  expect((await run(cwd)).diagnostics).toMatchObject([{ code: "hand-edited" }]);
});

test("a new skillc does not use the old one's cache, and a damaged cache is none", async () => {
  const [cwd, HOME, lib] = [folder(SOURCE), folder(), folder()];
  await sleep(40);
  const buildWith = async (edit = (code) => code) => {
    put(
      lib,
      snapshot(join(REPO, "lib/cli"), (file) => edit(fs.readFileSync(file, "utf8"))),
    );
    return start(process.execPath, [join(lib, "skillc.cjs"), "build"], { cwd, env: { HOME } });
  };
  await buildWith();
  await buildWith((code) => code.replace(/(?<=["`])0\.0\.0(?=["`])/, "9.9.9"));
  expect(snapshot(cwd)["dist/claude/.claude-plugin/plugin.json"]).toContain("9.9.9");
  put(
    HOME,
    snapshot(HOME, () => '{"result":'),
  );
  expect((await start(process.execPath, [join(lib, "skillc.cjs"), "build"], { cwd, env: { HOME } })).status).toBe(0);
});

test("a new cache entry prunes those over 30 days old, and a rebuild prunes nothing", async () => {
  const [cwd, XDG_CACHE_HOME] = [folder(SOURCE), folder()];
  const options = { targets: ["codex"], env: { XDG_CACHE_HOME, HOME: folder() } };
  const entries = join(XDG_CACHE_HOME, "skillc/builds");
  const planted = () => fs.readdirSync(entries).filter((name) => name.startsWith("aged"));
  await run(cwd, options);
  for (const days of [29, 31]) {
    const time = new Date(Date.now() - days * 24 * 60 * 60 * 1000);
    utimesSync(join(put(entries, { [`aged-${days}`]: "" }), `aged-${days}`), time, time);
  }
  put(cwd, { "skills/a/r.txt": "two" });
  await run(cwd, options);
  expect(planted()).toEqual(["aged-29", "aged-31"]);
  await run(cwd, { ...options, out: folder() });
  expect(planted()).toEqual(["aged-29"]);
});
