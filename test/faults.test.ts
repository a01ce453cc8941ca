// A run that is cut short loses nothing, and the next one recovers without --force.
import { join } from "node:path";
import fc from "fast-check";
import fs from "fs-extra";
import { describe, expect, test, vi } from "vitest";
import { build, install, uninstall, update } from "../src/index.ts";
import { write } from "../src/write/writer.ts";
import { skillc } from "./support/compile.ts";
import { folder, put, REPO, skill, snapshot } from "./support/files.ts";
import { everything, OWN_FILES } from "./support/project.ts";

const targets = ["claude", "codex", "gemini"];
const hooks = (command) => JSON.stringify({ hooks: { PreToolUse: [{ hooks: [{ type: "command", command }] }] } });
const FIRST = {
  "skills/a/SKILL.md": skill("a"),
  "skills/a/x/y.txt": "y",
  "skills/b.md": skill("b"),
  "hooks/hooks.json": hooks("one"),
  ".mcp.json": '{"s":{"command":"one"}}',
};
const SECOND = {
  "skills/a/SKILL.md": skill("a", "Newer"),
  "skills/c.md": skill("c"),
  "hooks/hooks.json": hooks("two"),
  ".mcp.json": '{"t":{"command":"two"}}',
};

function setSource(cwd, files) {
  fs.removeSync(join(cwd, "pack"));
  put(join(cwd, "pack"), files);
}

const installFirst = (here) => install({ ...here, source: "pack", targets });
const SCENES = {
  install: { before: () => {}, args: ["install", "pack", "-t", targets.join()], again: installFirst },
  update: {
    before: (here) => installFirst(here).then(() => setSource(here.cwd, SECOND)),
    args: ["update"],
    again: update,
  },
  uninstall: {
    before: installFirst,
    args: ["uninstall", "pack"],
    again: (here) => uninstall({ ...here, packages: ["pack"] }),
  },
  build: {
    before: (here) => build({ ...here, source: "pack" }).then(() => setSource(here.cwd, SECOND)),
    args: ["build", "pack"],
    again: (here) => build({ ...here, source: "pack" }),
  },
};

describe.each(["kill", "full"])("after a fault of the kind %s", (kind) => {
  test.each(Object.keys(SCENES))("%s recovers", async (name) => {
    const scene = SCENES[name];
    const attempt = async (at) => {
      const here = { cwd: folder(OWN_FILES, "project"), env: { HOME: folder({}, "home") } };
      setSource(here.cwd, FIRST);
      await scene.before(here);
      const NODE_OPTIONS = `--require "${join(REPO, "test/support/fault.cjs")}"`;
      return {
        here,
        ...(await skillc(scene.args, { cwd: here.cwd, env: { ...here.env, NODE_OPTIONS, FAULT: `${kind}:${at}` } })),
      };
    };
    const clean = await attempt(1e9);
    const changes = Number(/changes: (\d+)/.exec(clean.stderr)[1]);
    const points = process.env.EVERY_FAULT
      ? Array.from({ length: changes }, (_, index) => index + 1)
      : fc.sample(fc.integer({ min: 1, max: changes }), { seed: 7, numRuns: 10 });
    let failures = 0;
    for (const at of points) {
      const { here, status, stderr } = await attempt(at);
      if (status !== 0) failures++;
      expect(stderr).not.toMatch(/^\s+at /m);
      const refusals = (await scene.again(here)).diagnostics.filter(
        ({ severity, code }) => severity === "error" && code !== "not-installed",
      );
      expect([at, refusals, everything(here.cwd)]).toEqual([at, [], everything(clean.here.cwd)]);
    }
    expect(failures).toBeGreaterThan(0);
  });
});

test("builds at once end in the state of one clean build", async () => {
  const many = (body) =>
    Object.fromEntries(
      Array.from({ length: 60 }, (_, index) => [`s${index}-${body}/SKILL.md`, skill(`s${index}`, body)]),
    );
  const [cwd, sources] = [folder(), [folder(many("one")), folder(many("two"))]];
  const results = await Promise.all([0, 1, 0, 1, 0, 1].map((index) => skillc(["build", sources[index]], { cwd })));
  expect(results.map(({ status, stderr }) => [status, stderr.replace(/^(Reading|Writing).*\n/gm, "")])).toEqual(
    results.map(() => [0, ""]),
  );
  const clean = folder();
  for (const where of [cwd, clean]) expect((await build({ cwd: where, source: sources[0] })).ok).toBe(true);
  expect(snapshot(cwd)).toEqual(snapshot(clean));
});

describe("a write that overlaps the commit of another process", () => {
  const planOf = (content) => ({ files: [{ path: "a.txt", content, owner: "a" }], entries: [] });
  /** `adopt` runs after the writer has read the manifest, and before it looks at the files. */
  const onceAfterManifest = (action) => vi.fn().mockImplementationOnce(action);

  test.each([
    ["other content", "theirs"],
    ["the same content", "ours"],
  ])("decides again if that commit wrote %s", async (_, content) => {
    const [root, other] = [folder(), folder()];
    await write([{ root: other, plan: planOf(content) }]);
    const adopt = onceAfterManifest(() => fs.copySync(other, root));
    const { diagnostics, manifests } = await write([{ root, plan: planOf("ours"), adopt }]);
    expect([diagnostics, snapshot(root)["a.txt"], [...manifests[0].files.keys()]]).toEqual([[], "ours", ["a.txt"]]);
  });

  test("decides again if a file vanishes while it is read", async () => {
    const root = folder();
    const adopt = onceAfterManifest(() => fs.readFileSync(join(root, "vanished")));
    expect((await write([{ root, plan: planOf("ours"), adopt }])).diagnostics).toEqual([]);
    expect(snapshot(root)["a.txt"]).toBe("ours");
  });
});
