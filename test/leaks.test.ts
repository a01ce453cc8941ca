// What is private reaches no output, lock file or log.
import { once } from "node:events";
import { statSync, utimesSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { describe, expect, onTestFinished, test } from "vitest";
import { skillc } from "./support/compile.ts";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
import { commitAll, git } from "./support/git.ts";
import { ALL_TARGETS, command, committed, hooksFile, serversFile } from "./support/person.ts";

const PACK = { "skillc.yaml": "name: pack\nversion: 1.0.0\n", "skills/a/SKILL.md": skill("a") };
// Joined here, so that no scanner takes this file for a leak.
const TOKEN = ["ghp", "Zq8Lm2Xv7Rt4Kp9Wn3Hs6Jd1Fb5Gc0Ty8UeA"].join("_");
const KEY = `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${"MIIEowIBAAKCAQEA7Zq8".repeat(4)}\n`;

/** Each command's result, and all that it wrote as one text. */
async function shipped(source) {
  const results = [];
  for (const name of ["build", "install", "publish"]) {
    const cwd = folder({}, "project");
    const result = await command(cwd, [name, source, ...ALL_TARGETS]);
    expect(result.errors).toEqual([]);
    results.push({ ...result, text: JSON.stringify(snapshot(cwd)) });
  }
  return results;
}

test("what a client writes into a built home is neither committed nor drift", async () => {
  const cwd = committed({ ...PACK, "agents/r.md": skill("r", "x", "tools: Read"), "skills/a/.hidden/x": "" });
  await command(cwd, ["build"]);
  const built = Object.keys(snapshot(join(cwd, "dist")));
  const codex = ["auth.json", "history.jsonl", "log/tui.log", "sessions/1.jsonl", "skills/.system/x/SKILL.md"];
  const gemini = ["oauth_creds.json", "tmp/chat.json", "extensions/other/.env"];
  const paths = [...codex.map((path) => `codex/${path}`), ...gemini.map((path) => `gemini/.gemini/${path}`)];
  commitAll(cwd, Object.fromEntries(paths.map((path) => [`dist/${path}`, "Private"])));
  expect(git(join(cwd, "dist"), "ls-files").split("\n").sort()).toEqual(built.sort());
  expect((await command(cwd, ["build", "--check"])).status).toBe(0);
});

test("a named file brings only what its text refers to", async () => {
  const downloads = folder({
    "SKILL.md": skill("a", "Read [the guide](docs/guide.md), and run `${CLAUDE_SKILL_DIR}/run.sh`."),
    "docs/guide.md": "See [more](more.md).",
    "docs/more.md": "",
    "docs/letter.md": "Private",
    "run.sh": "python main.py > docs/",
    "main.py": "import os\nfrom helper import x",
    "helper.py": "",
    "taxes.pdf": "Private",
  });
  const cwd = folder({}, "project");
  expect((await command(cwd, ["install", join(downloads, "SKILL.md"), "-t", "claude"])).codes).toEqual([
    "ignored-file",
  ]);
  expect(Object.keys(snapshot(join(cwd, ".claude/skills/a")))).toEqual([
    "SKILL.md",
    "docs/guide.md",
    "docs/more.md",
    "helper.py",
    "main.py",
    "run.sh",
  ]);
});

describe("what git ignores", () => {
  const IGNORING = {
    ...PACK,
    ".gitignore": "*.local.json\n.mcp.json\ntarget/\n",
    ".mcp.json": serversFile({ s: { command: "serve", args: ["PRIVATE"] } }),
    "skills/a/config.local.json": "PRIVATE",
    "skills/a/target/out.bin": "PRIVATE",
  };

  test.each([
    ["a repository", committed],
    ["a plain folder", folder],
    ["an ignored folder", (files) => put(join(committed({ ".gitignore": "vendor/" }), "vendor/pack"), files)],
  ])("in %s ships nowhere", async (_, make) => {
    for (const { text, codes } of await shipped(make(IGNORING))) {
      expect(text).not.toMatch(/PRIVATE|config\.local|out\.bin/);
      expect([text, codes]).toEqual([expect.stringContaining("Body of a"), expect.arrayContaining(["ignored-file"])]);
    }
  });

  test("ships if `include` names it or git tracks it, and a credential file in it still does not", async () => {
    const source = committed({
      ...IGNORING,
      "skillc.yaml": `${PACK["skillc.yaml"]}include: [target/]`,
      "skills/a/target/out.bin": "INCLUDED",
      "skills/a/target/.env": "PRIVATE",
      "skills/a/shared.local.json": "TRACKED",
    });
    git(source, "add", "--force", "skills/a/shared.local.json");
    for (const { text } of await shipped(source))
      expect(["INCLUDED", "TRACKED", "PRIVATE"].map((word) => text.includes(word))).toEqual([true, true, false]);
  });

  test.each([
    [
      "The Stop hook",
      { "hooks/hooks.json": hooksFile("cat ${CLAUDE_PLUGIN_ROOT}/skills/a/config.local.json", "Stop") },
    ],
    ["The text of a", { "skills/a/SKILL.md": skill("a", "Read config.local.json first.") }],
  ])("is named where %s needs it", async (user, files) => {
    const { diagnostics } = await command(committed({ ...IGNORING, ...files }), ["build"]);
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ file: "skills/a/config.local.json", message: expect.stringContaining(user) }),
    );
  });
});

test("credential files ship nowhere", async () => {
  const names = [".dev.vars", ".pgpass", "token.json", ".claude/settings.local.json"];
  const source = folder({
    ...PACK,
    ...Object.fromEntries(names.map((name) => [`skills/a/${name}`, "PRIVATE"])),
    "skills/a/dump.txt": `${"line\n".repeat(100_000)}${KEY}`,
    "skills/a/wide.txt": Buffer.from(KEY, "utf16le"),
  });
  for (const { text } of await shipped(source)) expect(text).not.toMatch(/PRIVATE|wide\.txt/);
});

describe("publish", () => {
  const server = (config) => ({ ".mcp.json": serversFile({ s: config }) });

  test.each([
    ["a ready-made Codex skill", { "codex/a/SKILL.md": skill("a", TOKEN) }],
    [".lsp.json", { ".lsp.json": JSON.stringify({ go: { command: "gopls", args: [TOKEN] } }) }],
    ["settings.json", { "settings.json": JSON.stringify({ agent: TOKEN }) }],
    ["a UTF-16 script", { "skills/a/run.ps1": Buffer.from(`\uFEFF$t = "${TOKEN}"`, "utf16le") }],
    ["a 5 MB file", { "skills/a/big.txt": `${"line\n".repeat(1_000_000)}${TOKEN}\n` }],
    [
      "a header",
      server({ type: "http", url: "https://example.com", headers: { Authorization: "Bearer k3Jd8sLq0Zx" } }),
    ],
    ["a variable", server({ command: "serve", env: { API_TOKEN: "k3Jd8sLq0Zx" } })],
    ["a default", server({ command: "serve", env: { API_TOKEN: "${API_TOKEN:-k3Jd8sLq0Zx}" } })],
    ["any key", server({ command: "serve", env: { SHOP_KEY: "k3Jd8sLq0Zx9f8e7d6c5b4a" } })],
    ["an encoded address", { "skills/a/link.txt": `user%3A${TOKEN}` }],
    ["an address", server({ command: "serve", args: ["postgres://admin:pw@db.internal/app"] })],
  ])("refuses a secret in %s, and does not print it", async (_, files) => {
    const cwd = folder({ ...PACK, ".claude-plugin/plugin.json": '{"name":"pack"}', ...files });
    const result = await command(cwd, ["publish"]);
    expect([result.errors, snapshot(join(cwd, "dist"))]).toEqual([["secret"], {}]);
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`${TOKEN}|k3Jd8sLq0Zx|:pw@`));
  });

  test("takes a variable's name for no secret", async () => {
    const env = {
      API_TOKEN: "${API_TOKEN}",
      MAX_TOKENS: "4000",
      API_KEY: "op://vault/item/key",
      SORT_KEY: "name",
      URL: "postgres://app:${PASSWORD}@db/app",
    };
    expect((await command(folder({ ...PACK, ...server({ command: "serve", env }) }), ["publish"])).errors).toEqual([]);
  });

  test("keeps an untracked file off the branch, and says so", async () => {
    const cwd = put(committed(PACK), { "skills/a/notes.txt": "Private" });
    const identity = {
      GIT_AUTHOR_NAME: "T",
      GIT_AUTHOR_EMAIL: "t@example.com",
      GIT_COMMITTER_NAME: "T",
      GIT_COMMITTER_EMAIL: "t@example.com",
    };
    const { diagnostics } = await command(cwd, ["publish", "--branch", "out"], identity);
    expect(git(cwd, "ls-tree", "-r", "--name-only", "out")).not.toContain("notes.txt");
    expect(diagnostics).toContainEqual(expect.objectContaining({ code: "ignored-file", file: "skills/a/notes.txt" }));
  });
});

describe("an archive by URL", () => {
  const zipOf = (body) => zipSync({ "skills/a/SKILL.md": new TextEncoder().encode(skill("a", body)) });
  async function serve() {
    const site = { archive: zipOf("First") };
    const server = createServer((_, response) => response.end(site.archive));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close());
    return Object.assign(site, { host: `127.0.0.1:${server.address().port}` });
  }

  test.each(["http://me@acme.test:HUSH@HOST/p.zip", "http://HOST/p.zip?auth=HUSH", "http://HOST/p.zip?jwt=HUSH"])(
    "%s leaves no secret in the project",
    async (url) => {
      const cwd = folder({}, "project");
      const result = await command(cwd, ["install", url.replace("HOST", (await serve()).host), "-t", "claude"]);
      expect(result.errors).toEqual([]);
      expect(JSON.stringify([result, snapshot(cwd)])).not.toContain("HUSH");
    },
  );

  test("is refused once its bytes differ from the lock file's", async () => {
    const [site, cwd] = [await serve(), folder({}, "project")];
    await command(cwd, ["install", `http://${site.host}/p.zip`, "-t", "claude"]);
    site.archive = zipOf("Swapped");
    const mate = folder({ "skillc.lock": read(cwd, "skillc.lock") });
    expect([(await command(mate, ["install"])).errors, Object.keys(snapshot(mate))]).toEqual([
      ["lock-mismatch"],
      ["skillc.lock"],
    ]);
  });
});

test("a global install keeps a server's settings from other users", async () => {
  const HOME = folder({}, "home");
  const source = folder({ ...PACK, ".mcp.json": serversFile({ s: { command: "serve", args: ["HUSH"] } }) });
  await command(HOME, ["install", source, "--global", ...ALL_TARGETS], { HOME });
  const holders = Object.entries(snapshot(HOME)).filter(([, text]) => text.includes("HUSH"));
  expect(holders.map(([path]) => path)).toContain(".claude.json");
  expect(holders.filter(([path]) => statSync(join(HOME, path)).mode & 0o077).map(([path]) => path)).toEqual([]);
});

describe("a source's text steers no terminal and no CI runner", () => {
  const files = {
    ...PACK,
    "skills/b/SKILL.md": '---\nname: b\ndescription: "Red \\e[31m text\\a"\n"odd\\e[2J": 1\n---\n[x](gone\u001b[2J.md)',
    "skills/b/x\n::error::forged.env": "",
  };

  test.each([["list"], ["check"], ["check", "--format", "github"], ["build", "--verbose"]])(
    "%s %s %s",
    async (...args) => {
      const { stdout, stderr } = await skillc(args, { cwd: folder(files) });
      expect(stdout + stderr).toMatch(/Red|forged/);
      for (const text of ["\u001b", "\u0007", "\n::error::forged"]) expect(stdout + stderr).not.toContain(text);
    },
  );

  test("the published README", async () => {
    const cwd = folder(files);
    await command(cwd, ["publish"]);
    expect(read(cwd, "dist/publish/README.md")).toContain("Red");
    expect(read(cwd, "dist/publish/README.md")).not.toContain("\u001b");
  });
});

test("--prune clears a home that was made under another host name", async () => {
  // No process has this id.
  const home = ".local/state/skillc/homes/codex.0a0a0a.99999999.abcdef";
  const HOME = folder({ [`${home}/history.jsonl`]: "Private" }, "home");
  utimesSync(join(HOME, home, "history.jsonl"), 1e9, 1e9);
  await command(HOME, ["home", "--prune"], { HOME });
  expect(snapshot(join(HOME, home))).toEqual({});
});
