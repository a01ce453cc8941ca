import { join } from "node:path";
import fc from "fast-check";
import fs from "fs-extra";
import { expect, test } from "vitest";
import { install, uninstall, update } from "../src/index.ts";
import { codesOf } from "./support/compile.ts";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
import { everything, OWN_FILES } from "./support/project.ts";

const targets = ["claude", "codex", "gemini"];
const name = fc.constantFrom("p", "q");
const content = fc.record({
  skills: fc.subarray(["a", "b", "c"], { minLength: 1 }),
  version: fc.nat(2),
  hook: fc.boolean(),
  server: fc.boolean(),
  file: fc.boolean(),
});
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ does: fc.constantFrom("install", "install", "update", "uninstall"), name }) },
  { weight: 2, arbitrary: fc.record({ does: fc.constant("edit source"), name, content }) },
  {
    weight: 2,
    arbitrary: fc.record({
      does: fc.constantFrom("edit shared", "edit shared", "add file", "edit ours"),
      pick: fc.nat(1000),
    }),
  },
);

function writeSource(root, pack, { skills, version, hook, server, file }) {
  fs.emptyDirSync(join(root, pack));
  for (const id of skills)
    put(join(root, pack), {
      [`skills/${pack}-${id}/SKILL.md`]: skill(`${pack}-${id}`, `Version ${version}`),
      ...(file && { [`skills/${pack}-${id}/r/${version}.txt`]: "r" }),
    });
  if (hook)
    put(join(root, pack), {
      "hooks/hooks.json": JSON.stringify({ PreToolUse: [{ hooks: [{ command: `echo ${pack} ${version}` }] }] }),
    });
  if (server) put(join(root, pack), { ".mcp.json": JSON.stringify({ [pack]: { command: `v${version}` } }) });
}

/** Edits that a user makes to the files that we share. Each one reads the same with our entries there or not. */
const SHARED_EDITS = [
  ["GEMINI.md", (text, mark) => `${mark}\n${text}`],
  ["dotfiles/codex.toml", (text, mark) => `# ${mark}\n${text}`],
  [".gemini/settings.json", (text, mark) => text.replace("{\n", `{\n    "${mark}": 1,\n`)],
  [".mcp.json", (text, mark) => text.replace('"own"', `"${mark}":{"command":"x"},"own"`)],
];

test("no sequence of installs and edits loses a user's byte or leaves a stale file", async () => {
  const property = fc.asyncProperty(content, fc.array(step, { minLength: 4, maxLength: 12 }), async (first, steps) => {
    const sources = folder();
    for (const pack of ["p", "q"]) writeSource(sources, pack, first);
    const env = { HOME: folder({}, "home") };
    // The twin gets the user's edits, and never sees skillc.
    const [cwd, twin] = [folder(OWN_FILES), folder(OWN_FILES)];
    const handEdits = new Map();
    for (const [index, { does, name: pack, content: next, pick }] of steps.entries()) {
      const mark = `mark${index}`;
      const ours = Object.keys(snapshot(cwd)).filter((path) => /skills\/[pq]-.*(md|txt)$/.test(path));
      const chosen = ours[pick % ours.length];
      if (does === "edit source") writeSource(sources, pack, next);
      else if (does === "edit shared") {
        const [path, edit] = SHARED_EDITS[pick % SHARED_EDITS.length];
        for (const root of [cwd, twin]) put(root, { [path]: edit(read(root, path), mark) });
      } else if (does === "add file" && chosen)
        for (const root of [cwd, twin]) put(root, { [`${chosen}.${mark}`]: mark });
      else if (does === "edit ours" && chosen) {
        put(cwd, { [chosen]: mark });
        handEdits.set(chosen, mark);
      } else if (pack) {
        const before = everything(cwd);
        const options = { cwd, env, source: join(sources, pack), targets, packages: [pack] };
        const result = await { install, update, uninstall }[does](options);
        if (!result.ok) {
          expect(codesOf(result, "error")).toEqual([
            result.diagnostics[0].code === "not-installed" || handEdits.size === 0 ? "not-installed" : "hand-edited",
          ]);
          expect(everything(cwd)).toEqual(before);
        } else {
          const fresh = folder();
          if (does !== "uninstall") await install({ ...options, cwd: fresh });
          const filesOf = (root) =>
            Object.entries(snapshot(root)).filter(
              ([path]) => new RegExp(`/${pack}[-/]`).test(path) && !path.includes(".mark"),
            );
          expect(filesOf(cwd)).toEqual(filesOf(fresh));
        }
      }
      for (const [path, text] of handEdits) expect(read(cwd, path)).toBe(text);
    }
    for (const pack of ["p", "q"]) await uninstall({ cwd, env, packages: [pack], force: true });
    expect(everything(cwd)).toEqual(everything(twin));
  });
  await fc.assert(property, { seed: 6, numRuns: Number(process.env.RUNS ?? 40) });
});
