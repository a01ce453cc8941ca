import { expect, test } from "vitest";
import { list } from "../src/index.ts";
import { compile, skillc } from "./support/compile.ts";
import { folder, skill, snapshot } from "./support/files.ts";
import { GIT_ENV } from "./support/git.ts";
import { hooksFile, serversFile } from "./support/person.ts";
import { commandFile, manifest } from "./support/plugins.ts";

const ALL = ["claude", "codex", "gemini"];
const PLUGIN = {
  ...manifest({ commands: "./typed" }),
  "skillc.yaml": "ignore: [drafts/]",
  ".gitignore": "private/",
  ".github/ci.yml": "on: push",
  "README.md": "Read me",
  "commands/old.md": commandFile("old"),
  "drafts/one.md": "Draft",
  "private/deep/notes.md": "Private",
  "typed/go.md": commandFile("go"),
  "skills/a/SKILL.md": skill("a"),
  "skills/a/.env": "TOKEN=1",
  "skills/a/evals/case.yaml": "prompt: x",
  "skills/a/notes.md": "Notes",
  "skills/bad/SKILL.md": "---\nname: [oops\n",
  "skills/off/SKILL.md": skill("off", "Off", "enabled: false"),
  "skills/off/notes.md": "Unused",
};

async function ledgerOf(files, options = {}) {
  const { files: ledger } = await list({ source: folder(files), env: GIT_ENV, files: true, ...options });
  return Object.fromEntries(ledger.map(({ path, ...rest }) => [path, rest]));
}
const skipped = (reason) => ({ fate: "skipped", reason: expect.stringContaining(reason) });

test("every file has a fate, and a skipped one has a reason", async () => {
  const links = { gone: { link: "nowhere" }, mirror: { link: "typed" }, "node_modules/x/index.js": "" };
  expect(await ledgerOf({ ...PLUGIN, ...links })).toEqual({
    ".claude-plugin/plugin.json": { fate: "compiled", targets: ALL },
    ".github/ci.yml": skipped("author's own tools"),
    ".gitignore": skipped("author's own tools"),
    "README.md": { fate: "shipped", targets: ["claude"] },
    "commands/old.md": skipped("no manifest lists it"),
    "drafts/one.md": skipped("`ignore`"),
    gone: skipped("leads to no file"),
    mirror: { fate: "compiled", targets: ALL },
    "node_modules/": skipped("never ships"),
    "private/deep/notes.md": skipped("Git ignores it"),
    "skillc.yaml": { fate: "compiled", targets: ALL },
    "skills/a/.env": skipped("secret"),
    "skills/a/SKILL.md": { fate: "compiled", targets: ALL },
    "skills/a/evals/case.yaml": skipped("Eval cases"),
    "skills/a/notes.md": { fate: "shipped", targets: ALL },
    "skills/bad/SKILL.md": skipped("---"),
    "skills/off/SKILL.md": skipped("disabled"),
    "skills/off/notes.md": skipped("skills/off/SKILL.md"),
    "typed/go.md": { fate: "compiled", targets: ALL },
  });
});

test.each(ALL)("the files that it calls shipped are those that a build for %s copies", async (target) => {
  const source = folder(PLUGIN);
  const options = { env: GIT_ENV, targets: [target] };
  const copied = new Set(Object.values((await compile(source, options)).files));
  const { files } = await list({ source, files: true, ...options });
  expect(files.filter(({ fate }) => fate === "shipped").map(({ path }) => path)).toEqual(
    Object.entries(snapshot(source)).flatMap(([path, text]) => (copied.has(text) ? path : [])),
  );
});

test("hooks, servers, subagents and instructions are compiled for the targets that take them", async () => {
  const parts = {
    "hooks/hooks.json": hooksFile("exit 0"),
    ".mcp.json": serversFile({ s: { command: "serve" } }),
    "agents/g.md": skill("g"),
    "rules.md": "Be brief.",
  };
  const files = { ...parts, "skillc.yaml": "instructions: rules.md", "skills/a/SKILL.md": skill("a") };
  const [ofAll, ofAgents] = [
    await ledgerOf(files, { targets: [...ALL, "agents"] }),
    await ledgerOf(files, { targets: ["agents"] }),
  ];
  for (const path of Object.keys(parts))
    expect([path, ofAll[path], ofAgents[path]]).toEqual([
      path,
      { fate: "compiled", targets: ALL },
      skipped("left out"),
    ]);
});

test("a source that is one file does not list its neighbours", async () => {
  const source = `${folder({ "one.md": "Do it.", "taxes.pdf": "" })}/one.md`;
  expect((await list({ source, files: true })).files).toEqual([{ path: "one.md", fate: "compiled", targets: ALL }]);
  expect(await list({ source })).not.toHaveProperty("files");
});

test("a build counts what looks like a component and is not built as one, also if it ships", async () => {
  const files = {
    "skills/a/SKILL.md": skill("a"),
    "skills/a/agents/prompt.md": "A resource",
    "parts/commands/git/one.md": "One",
    "parts/commands/two.md": "Two",
    "parts/commands/README.md": "No command",
    "parts/agents/g.md": skill("g"),
    "parts/hooks/format.json": "{}",
    "parts/mcps/db.json": "{}",
    "examples/demo/SKILL.md": skill("demo"),
  };
  const skipped = { skills: 1, commands: 2, agents: 1, hooks: 1, servers: 1 };
  expect((await compile(files)).skipped).toEqual(skipped);
  expect((await compile({ ...files, ...manifest() })).skipped).toEqual(skipped);
  expect((await ledgerOf({ ...files, ...manifest() }))["parts/agents/g.md"]).toMatchObject({
    fate: "shipped",
    reason: expect.stringContaining("plain file"),
  });

  const cwd = folder(files);
  const line = "skipped 1 skill, 2 commands, 1 subagent, 1 hooks file, 1 servers file";
  expect((await skillc(["build"], { cwd })).stdout).toContain(line);
  const { stdout } = await skillc(["list", "--files", "-t", "codex"], { cwd });
  expect(stdout).toMatch(/^compiled +skills\/a\/SKILL.md +codex$/m);
  expect(stdout).toMatch(/^skipped +dist\/codex\/ +It is skillc's own output.$/m);
});
