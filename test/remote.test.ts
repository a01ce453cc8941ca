// Sources that are fetched: git, npm and archives.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { Header } from "tar";
import { describe, expect, onTestFinished, test } from "vitest";
import { install, list, update } from "../src/index.ts";
import { parseSpec } from "../src/remote/spec.ts";
import { codesOf, skillc } from "./support/compile.ts";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
import { commitAll, GIT_ENV, git, repository } from "./support/git.ts";

const HOOKS = {
  "hooks/hooks.json": JSON.stringify({
    hooks: { Stop: [{ hooks: [{ type: "command", command: "echo from-afar" }] }] },
  }),
};
const person = (files = {}) => ({ cwd: folder(files, "project"), env: { ...GIT_ENV, HOME: folder({}, "home") } });
const lockOf = ({ cwd }) => JSON.parse(read(cwd, "skillc.lock")).packages;
const errors = async (result) => codesOf(await result, "error");

/** Entries are path to text, or to the fields of a header. */
function tarball(entries) {
  const blocks = Object.entries(entries).flatMap(([path, given]) => {
    const body = Buffer.from(typeof given === "string" ? given : "");
    const header = new Header({
      path,
      type: "File",
      mode: 0o644,
      size: body.length,
      ...(typeof given === "string" ? {} : given),
    });
    header.encode();
    return [header.block, body, Buffer.alloc((512 - (body.length % 512)) % 512)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(1024)]));
}

test.each([
  ["acme/skills", { kind: "git", url: "https://github.com/acme/skills.git" }],
  ["acme/skills/a/b#v1", { ref: "v1", folder: "a/b" }],
  ["acme/skills@v1", { ref: "v1" }],
  [
    "https://github.com/acme/skills/tree/main/a",
    { url: "https://github.com/acme/skills.git", ref: "main", folder: "a" },
  ],
  ["git@example.com:a/b.git#next/one:sub", { url: "git@example.com:a/b.git", ref: "next/one", folder: "sub" }],
  ["npm:@acme/skills@^1.2", { kind: "npm", name: "@acme/skills", range: "^1.2" }],
  ["https://example.com/a.zip?x=1", { kind: "archive" }],
  ["skills/typo", { kind: "path" }],
  ["./acme/skills", { kind: "path" }],
])("%s", (text, spec) => {
  expect(parseSpec(text, folder({ "skills/x": "" }))).toMatchObject(spec);
});

describe("git", () => {
  test("the lock file pins a commit, --frozen gives the same bytes, and update moves on", async () => {
    const { source } = repository({ "sub/skills/a/SKILL.md": skill("a", "First") });
    const [me, url] = [person(), `file://${source}#main:sub`];
    await install({ ...me, source: url, targets: ["codex", "gemini"] });
    expect(lockOf(me).sub).toMatchObject({
      source: expect.stringMatching(/^\.\.\/.*#main:sub$/),
      commit: git(source, "rev-parse", "HEAD"),
    });
    const second = commitAll(source, { "sub/skills/a/SKILL.md": skill("a", "Second") });

    const mate = person({ "skillc.lock": read(me.cwd, "skillc.lock") });
    expect(await errors(install({ ...mate, frozen: true }))).toEqual([]);
    expect(snapshot(mate.cwd)).toEqual(snapshot(me.cwd));
    await update(me);
    expect([lockOf(me).sub.commit, read(me.cwd, ".codex/skills/a/SKILL.md")]).toEqual([
      second,
      expect.stringContaining("Second"),
    ]);

    rmSync(source, { recursive: true });
    expect(await errors(install({ ...me, frozen: true }))).toEqual([]);
    put(me.cwd, { "skillc.lock": read(me.cwd, "skillc.lock").replace(/"contentHash": "sha256-/, "$&0") });
    expect(await errors(install({ ...me, frozen: true }))).toEqual(["lock-mismatch"]);
  });

  test("every command takes a tag or a short commit, and a wrong ref or folder is named", async () => {
    const { source } = repository({ "skills/a.md": skill("a") });
    git(source, "tag", "-a", "v1", "-m", "One");
    const short = git(source, "rev-parse", "--short=8", "HEAD");
    commitAll(source, { "skills/b.md": skill("b") });
    const ids = async (ref) =>
      (await list({ ...person(), source: `${source}#${ref}` })).skills.map(({ id }) => id).join();
    expect([await ids("v1"), await ids(short), await ids("")]).toEqual(["a", "a", "a,b"]);
    for (const ref of ["nope", "main:nope", "main:../.."])
      expect(await errors(list({ ...person(), source: `${source}#${ref}` }))).toEqual(["source-missing"]);
  });

  test("a server alone needs a yes too", async () => {
    const { source } = repository({ ".mcp.json": JSON.stringify({ afar: { command: "serve" } }) });
    const me = person();
    const { diagnostics } = await install({ ...me, source: `file://${source}`, targets: ["claude"] });
    expect(diagnostics).toMatchObject([{ code: "needs-consent", message: expect.stringContaining("afar: serve") }]);
    expect(snapshot(me.cwd)).toEqual({});
  });

  test("hooks and pre-approved tools need a yes, for install, update and run", async () => {
    const { source } = repository({ "skills/a.md": skill("a") });
    const [me, url] = [person(), `file://${source}`];
    expect((await skillc(["install", url, "-t", "claude"], me)).status).toBe(0);
    commitAll(source, { ...HOOKS, "skills/a.md": skill("a", "x", "allowed-tools: Bash") });
    const before = snapshot(me.cwd);
    const PATH = `${folder({ codex: { text: "#!/bin/sh\necho started", mode: 0o755 } })}:${me.env.PATH}`;
    for (const args of [["update"], ["install", url], ["run", url, "-t", "codex"]]) {
      expect(await skillc(args, { ...me, env: { ...me.env, PATH } })).toMatchObject({
        status: 1,
        stdout: "",
        stderr: expect.stringMatching(/echo from-afar[\s\S]*pre-approves: Bash/),
      });
    }
    expect(snapshot(me.cwd)).toEqual(before);
    expect((await update({ ...me, confirm: (grants) => grants.length === 2 })).written).toContain(
      ".claude/settings.json",
    );
  });
});

test("npm: a range is pinned by integrity, and no script runs", async () => {
  const mark = join(folder(), "ran");
  const scripts = Object.fromEntries(["prepack", "prepare", "postinstall"].map((name) => [name, `touch '${mark}'`]));
  const release = (version, body = version) =>
    tarball({
      "package/package.json": JSON.stringify({ name: "@acme/kit", version, scripts }),
      "package/skills/a.md": skill("a", body),
    });
  const releases = { "1.0.0": release("1.0.0"), "2.0.0": release("2.0.0") };
  const server = createServer(({ url }, response) => {
    const version = /([\d.]+)\.tgz$/.exec(url)?.[1];
    const dist = (release) => ({
      tarball: `${registry}${release}.tgz`,
      integrity: `sha512-${createHash("sha512").update(releases[release]).digest("base64")}`,
    });
    const versions = Object.fromEntries(
      Object.keys(releases).map((release) => [release, { name: "@acme/kit", version: release, dist: dist(release) }]),
    );
    response
      .writeHead(200, { "cache-control": "no-store" })
      .end(
        version ? releases[version] : JSON.stringify({ name: "@acme/kit", "dist-tags": { latest: "2.0.0" }, versions }),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const registry = `http://127.0.0.1:${server.address().port}/`;
  const npmrc = { ".npmrc": `registry=${registry}\nupdate-notifier=false\n`, "package.json": "{}" };

  const me = person(npmrc);
  expect(await skillc(["install", "npm:@acme/kit@^1", "-t", "codex"], me)).toMatchObject({ status: 0 });
  expect(lockOf(me)["acme-kit"]).toMatchObject({ version: "1.0.0", integrity: expect.stringMatching(/^sha512-/) });
  releases["1.1.0"] = release("1.1.0");
  const frozen = async () => {
    const mate = person({ ...npmrc, "skillc.lock": lock });
    return { ...(await skillc(["install", "--frozen"], mate)), files: snapshot(mate.cwd) };
  };
  const lock = read(me.cwd, "skillc.lock");
  expect((await frozen()).files).toEqual(snapshot(me.cwd));
  await skillc(["update"], me);
  expect(lockOf(me)["acme-kit"].version).toBe("1.1.0");
  releases["1.0.0"] = release("1.0.0", "Swapped");
  expect(await frozen()).toMatchObject({ status: 1, stderr: expect.stringContaining("lock-mismatch") });
  expect(existsSync(mark)).toBe(false);
  expect(await errors(list({ ...me, source: "npm:kit@github:a/b" }))).toEqual(["source-missing"]);
});

describe("archives", () => {
  const text = (value) => new TextEncoder().encode(value);

  test.each([
    ["kit.tgz", () => tarball({ "wrap/skills/a/SKILL.md": skill("a"), "wrap/skills/a/运行.sh": { mode: 0o755 } })],
    [
      "kit.zip",
      () =>
        zipSync({
          "skills/a/SKILL.md": text(skill("a")),
          "skills/a/运行.sh": [text(""), { os: 3, attrs: 0o100755 * 2 ** 16 }],
        }),
    ],
  ])("%s installs, with its modes", async (name, make) => {
    const me = person({ [name]: Buffer.from(make()) });
    expect(await errors(install({ ...me, source: name, targets: ["codex"] }))).toEqual([]);
    expect([lockOf(me).kit.source, statSync(join(me.cwd, ".codex/skills/a/运行.sh")).mode & 0o100]).toEqual([
      `./${name}`,
      0o100,
    ]);
  });

  test.each([
    ["a.tgz", () => tarball({ "../out": "x" }), "invalid-archive"],
    ["a.tgz", (outside) => tarball({ [`${outside.slice(0, 60)}`]: "x" }), "invalid-archive"],
    [
      "a.tgz",
      (outside) =>
        tarball({ l: { type: "SymbolicLink", linkpath: outside }, "l/m": { type: "SymbolicLink", linkpath: "x" } }),
      "invalid-archive",
    ],
    ["a.tgz", () => tarball({ big: { size: 600 * 2 ** 20 } }), "limit-exceeded"],
    ["a.tgz", () => Buffer.from("not an archive"), "invalid-archive"],
    [
      "a.tgz",
      () => tarball({ "SKILL.md": readFileSync(import.meta.filename, "utf8") }).subarray(0, 900),
      "invalid-archive",
    ],
    ["a.zip", () => zipSync({ "../out": text("x") }), "invalid-archive"],
    ["a.zip", () => zipSync({ [`${"d/".repeat(40)}x`]: text("x") }), "limit-exceeded"],
  ])("bad %s number %# is refused", async (name, make, code) => {
    const outside = folder();
    expect(await errors(list({ ...person({ [name]: Buffer.from(make(outside)) }), source: name }))).toEqual([code]);
    expect(snapshot(outside)).toEqual({});
  });
});
