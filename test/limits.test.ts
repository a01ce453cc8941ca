// Past a limit comes a clear refusal. Each case runs under a cap on memory and on time.
import { chmodSync, truncateSync } from "node:fs";
import { join } from "node:path";
import fs from "fs-extra";
import { expect, test } from "vitest";
import { LIMITS } from "../src/model/limits.ts";
import { BINARY, start } from "./support/compile.ts";
import { folder, put, REPO, skill, snapshot } from "./support/files.ts";

async function capped(cwd, command = "build", binary = BINARY, options = {}) {
  const { status, stdout, stderr } = await start(
    process.execPath,
    ["--max-old-space-size=200", binary, command, "--json"],
    { cwd, env: { HOME: folder() }, timeout: 30_000, ...options },
  );
  expect(status, stderr).not.toBeNull();
  return JSON.parse(stdout);
}

const header = (text) => ({ "bad/SKILL.md": `---\n${text}\n---\nx` });
const sparse = (path, size) => (root) =>
  truncateSync(join(put(root, { "bad/SKILL.md": skill("bad"), [path]: "" }), path), size);
const aliases = Array.from(
  { length: 30 },
  (_, index) => `k${index + 1}: &k${index + 1} [${Array(9).fill(`*k${index}`)}]`,
);

test.each([
  ["YAML aliases", header(["k0: &k0 [x]", ...aliases].join("\n"))],
  ["an alias of itself", header("k: &k [*k]")],
  ["nested YAML", header(`k: ${"[".repeat(20_000)}${"]".repeat(20_000)}`)],
  ["a long header", header(`k: ${"x".repeat(LIMITS.headerBytes)}`)],
  ["nested JSON", { "skills/bad.json": `{"promptTemplate":"x","k":${"[".repeat(100_000)}${"]".repeat(100_000)}}` }],
  ["nested folders", { "bad/SKILL.md": skill("bad"), [`bad/${"d/".repeat(LIMITS.depth)}x`]: "" }],
  ["a large document", sparse("bad/SKILL.md", 2 ** 32)],
  ["a large file", sparse("bad/big", LIMITS.fileBytes + 1)],
  [
    "many files",
    (root) =>
      put(root, {
        "bad/SKILL.md": skill("bad"),
        ...Object.fromEntries(Array.from({ length: LIMITS.filesPerSkill + 1 }, (_, index) => [`bad/${index}`, ""])),
      }),
  ],
])("%s", async (_, input) => {
  const cwd = folder({ "good/SKILL.md": skill("good") });
  if (typeof input === "function") input(cwd);
  else put(cwd, input);
  expect(await capped(cwd)).toMatchObject({
    diagnostics: expect.arrayContaining([
      expect.objectContaining({ code: "limit-exceeded", file: expect.stringContaining("bad") }),
    ]),
    targets: [{ skills: 1 }, {}, {}],
  });
});

test("links that loop are skipped, and links that multiply are refused", async () => {
  const loops = {
    "a/SKILL.md": skill("a"),
    "a/self": { link: "self" },
    "a/x/to-y": { link: "../y" },
    "a/y/to-x": { link: "../x" },
  };
  expect((await capped(folder(loops))).diagnostics.map(({ code }) => code)).toEqual([
    "link-skipped",
    "link-skipped",
    "link-skipped",
  ]);
  const doubling = Array.from({ length: 28 }, (_, level) =>
    ["l", "r"].map((side) => [`d${level}/${side}`, { link: `../d${level + 1}` }]),
  ).flat();
  const { diagnostics } = await capped(
    folder({ ...Object.fromEntries(doubling), "d28/x": "", "skills/a.md": skill("a") }),
  );
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([{ code: "limit-exceeded" }]);
});

test.each([
  "`",
  "``` ",
  "\n```!",
  " !`",
  "../",
  "./",
  "{{",
  "{{a ",
  "$",
  "\\",
  "<!--",
  "<!-- skillc:only ",
  "](",
  "[a](b",
  " ",
  "\n",
  "\n#",
  "-",
  "scripts/",
  "a",
  "${CLAUDE_PLUGIN_ROOT}",
  "-----BEGIN PRIVATE KEY-----",
])("a body of nothing but %j does not hang a check", async (piece) => {
  const text = piece.repeat(400_000 / piece.length);
  const cwd = folder({
    "a/SKILL.md": `x${text}{{y}}$1](x)`,
    "a/references/r.md": `../${text}`,
    "a/scripts/s": "",
    "b/SKILL.md": `---\ndescription: x${text.slice(0, 30_000).replaceAll("\n", " ")}x\n---\nx`,
  });
  expect((await capped(cwd, "check")).costs).toHaveLength(3);
});

test("a large asset is never held in memory", async () => {
  const cwd = folder({ "a/SKILL.md": skill("a"), "a/big": "" });
  truncateSync(join(cwd, "a/big"), 300 * 2 ** 20);
  const report = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
  const { stderr } = await start(process.execPath, ["--import", report, BINARY, "build", "-t", "codex"], {
    cwd,
    env: { HOME: folder() },
  });
  expect([
    fs.statSync(join(cwd, "dist/codex/skills/a/big")).size,
    Number(/peak (\d+)/.exec(stderr)[1]) < 150 * 1024,
  ]).toEqual([300 * 2 ** 20, true]);
  fs.removeSync(cwd);
});

test("a read-only folder loses nothing, and the next run recovers", async () => {
  // Root may write anywhere, so it runs a copy of skillc as a user with no rights.
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  const cwd = folder({ "skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b") });
  fs.copySync(join(REPO, "lib/cli"), join(cwd, ".cli"));
  for (const path of [process.env.SKILLC_TEST_SCRATCH, join(cwd, "..")]) chmodSync(path, 0o711);
  chmodSync(cwd, 0o777);
  const build = () => capped(cwd, "build", join(cwd, ".cli/skillc.cjs"), user);
  expect((await build()).diagnostics).toEqual([]);
  put(cwd, { "skills/a/SKILL.md": skill("a", "Newer"), "skills/b/SKILL.md": skill("b", "Newer") });
  const locked = ["dist/claude", "dist/codex/skills/b"].map((path) => join(cwd, path));
  for (const path of locked) chmodSync(path, 0o555);
  expect((await build()).diagnostics).toMatchObject([
    { code: "read-only", target: "claude" },
    { code: "read-only", target: "codex" },
  ]);
  expect(snapshot(cwd)["dist/codex/skills/b/SKILL.md"]).toContain("Body of b");
  for (const path of locked) chmodSync(path, 0o755);
  expect((await build()).ok).toBe(true);
  expect(Object.keys(snapshot(join(cwd, "dist"))).filter((path) => path.includes("skillc-work"))).toEqual([]);
  expect(snapshot(cwd)["dist/codex/skills/b/SKILL.md"]).toContain("Newer");
});

// At this size, work that grows with the square of the input would outlast the cap by minutes.
test.each([
  ["carriage returns", () => "\r"],
  ["paths in the package", () => "${CLAUDE_PLUGIN_ROOT}/r.md "],
  ["skillc:only blocks", () => "<!-- skillc:only codex -->\na\n<!-- /skillc:only -->\n"],
  ["dead links", (index) => `[a](d${index}.md)\n`],
  ["snippets", (index) => ` !\`a${index}\`\n`],
])("check gets through 2 MB of %s", async (_, piece) => {
  let body = "x";
  for (let index = 0; body.length < 2_000_000; index++) body += piece(index);
  const cwd = folder({ "skills/a/SKILL.md": skill("a", `${body}x`), "r.md": "x" });
  expect((await capped(cwd, "check")).diagnostics.map(({ code }) => code)).not.toContain("limit-exceeded");
});
