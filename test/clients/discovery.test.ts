// Claude Code loads a source, and then our output of it. No case states what it has to offer: the source's run does.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publish } from "../../src/index.ts";
import { compile } from "../support/compile.ts";
import { folder, read, skill } from "../support/files.ts";
import { commitAll, GIT_ENV, git } from "../support/git.ts";
import { commandFile, inFolder, manifest, marketplace, PARTS } from "../support/plugins.ts";
import { clientCommand, offline, usageOf } from "./harness.ts";

const MARKETPLACE = ".claude-plugin/marketplace.json";

/** What a session with these arguments, or with each plugin of a marketplace installed, offers and runs. */
async function offered({ args = [], shop }) {
  const { home, env } = await offline("claude");
  const cwd = folder({}, "project");
  const claude = async (...words) => {
    const { status, stdout, stderr } = await clientCommand("claude", words, { home, env, cwd });
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  };
  if (shop) {
    await claude("plugin", "marketplace", "add", shop);
    for (const { name } of JSON.parse(read(shop, MARKETPLACE)).plugins)
      await claude("plugin", "install", `${name}@shop`);
  }
  const lines = await claude("-p", "hello", "--output-format", "stream-json", "--verbose", ...args);
  const init = JSON.parse(lines.split("\n").find((line) => line.includes('"subtype":"init"')));
  const ofPlugins = (names) => names.filter((name) => name.includes(":")).sort();
  return {
    commands: ofPlugins(init.slash_commands),
    agents: ofPlugins(init.agents),
    servers: ofPlugins(init.mcp_servers.map(({ name }) => name)),
    ran: existsSync(join(cwd, "ran")) ? read(cwd, "ran").trim().split("\n").sort() : [],
  };
}

async function ofSourceAndOutput(files) {
  const built = await compile(files, { targets: ["claude"] });
  expect(built.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const source = await offered(files[MARKETPLACE] ? { shop: built.source } : { args: ["--plugin-dir", built.source] });
  expect(Object.values(source).flat()).not.toEqual([]);
  return [source, await offered(usageOf(built, "claude"))];
}

const LISTS = { skills: ["./more/x"], commands: ["./typed/d.md"], agents: ["./helpers/h.md"] };
const logs = (word) => ({ command: "sh", args: ["-c", `echo ${word} >> ran`] });
const hook = (word) => [{ hooks: [{ type: "command", ...logs(word) }] }];
const hooksOf = (word) => ({ SessionStart: hook(`${word}-start`), UserPromptSubmit: hook(`${word}-prompt`) });
const hooksFile = (word) => JSON.stringify({ hooks: hooksOf(word) });
const idle = (word) => ({ command: "true", args: [word] });
const workflow = (name) => `export const meta = { name: "${name}", description: "Does ${name}." };\nreturn 1;\n`;

test.for([
  ["a manifest's lists", { ...manifest(LISTS), ...PARTS }],
  ["a manifest's empty lists", { ...manifest({ skills: [], commands: [], agents: [] }), ...PARTS }],
  ["a manifest's folders", { ...manifest({ skills: "./more", commands: "./typed" }), ...PARTS }],
  ["a manifest that lists its own folder", { ...manifest({ skills: "./" }), ...PARTS, "top/SKILL.md": skill("top") }],
  ["a skill's file in the place of its folder", { ...manifest({ skills: "./more/x/SKILL.md" }), ...PARTS }],
  ["skills among the commands", { ...manifest({ commands: "./more" }), ...PARTS }],
  [
    "commands as a map",
    { ...manifest({ commands: { one: { source: "./typed/d.md" }, two: { content: "Do two." } } }), ...PARTS },
  ],
  ["no skills folder", { ...manifest(), "top/SKILL.md": skill("top"), "commands/c.md": commandFile("c") }],
  ["a skill at the root", { ...manifest(), "SKILL.md": skill("root"), "commands/c.md": commandFile("c") }],
  ["a skill at the root, beside others", { ...manifest(), "SKILL.md": skill("root"), ...PARTS }],
  [
    "a listed folder that is a skill with another name",
    { ...manifest({ skills: ["./extra/folder"] }), "extra/folder/SKILL.md": skill("stated"), ...PARTS },
  ],
  [
    "a listed skill in the usual folder, with another name",
    { ...manifest({ skills: ["./skills/folder"] }), "skills/folder/SKILL.md": skill("stated"), ...PARTS },
  ],
  ["a skills folder that is a skill", { ...manifest(), "skills/SKILL.md": skill("index"), ...PARTS }],
  [
    "nested and lone skills, and a README among the commands",
    {
      ...manifest(),
      ...PARTS,
      "skills/group/n/SKILL.md": skill("n"),
      "skills/lone.md": skill("lone"),
      "skills/lower/skill.md": skill("lower"),
      "commands/README.md": "# Commands",
    },
  ],
  ["workflows", { ...manifest(), "workflows/w.js": workflow("w") }],
  [
    "workflows at another path",
    { ...manifest({ workflows: "./flows" }), "flows/f.js": workflow("f"), "workflows/w.js": workflow("w") },
  ],
  [
    "header values of other types",
    {
      ...manifest(),
      "skills/a/SKILL.md": skill("a", "A", "metadata: text\ntags: { a: 1 }\narguments: [{ name: n }]\nhooks: text"),
      "skills/b/SKILL.md": skill("b", "B", "user-invocable: maybe"),
    },
  ],
  [
    "a malformed server and a malformed hook",
    {
      ...manifest(),
      ...PARTS,
      ".mcp.json": JSON.stringify({ mcpServers: { bad: 5, good: idle("good") } }),
      "hooks/hooks.json": JSON.stringify({ hooks: { ...hooksOf("file"), Stop: [{ hooks: [{ type: "command" }] }] } }),
    },
  ],
  [
    "a manifest's hooks and servers, beside the usual files",
    {
      ...manifest({ hooks: hooksOf("manifest"), mcpServers: { s: idle("manifest") } }),
      "hooks/hooks.json": hooksFile("file"),
      ".mcp.json": JSON.stringify({ s: logs("server") }),
    },
  ],
  ["an entry's lists, at the root", { ...marketplace({ ...LISTS, strict: false }), ...PARTS }],
  ["an entry's lists, in a folder", { ...marketplace({ ...LISTS, source: "./kit" }), ...inFolder("kit", PARTS) }],
  [
    "an entry's lists and a manifest's",
    { ...marketplace(LISTS), ...manifest({ skills: "./more/y", commands: "./typed/group" }), ...PARTS },
  ],
  ["an entry whose paths are missing", { ...marketplace({ skills: ["./gone"], commands: ["./gone"] }), ...PARTS }],
  [
    "an entry's commands as a map",
    { ...marketplace({ commands: { one: { source: "./typed/d.md" }, two: { content: "Do two." } } }), ...PARTS },
  ],
  [
    "entries that share the root",
    { ...marketplace([{ skills: ["./skills/a"] }, { name: "other", skills: ["./more"] }]), ...PARTS },
  ],
  [
    "an entry inside another",
    {
      ...marketplace([{}, { name: "inner", source: "./more" }]),
      ...PARTS,
      ...inFolder("more", { "skills/z/SKILL.md": skill("z") }),
    },
  ],
  [
    "an entry's own hooks and servers",
    {
      ...marketplace({ hooks: { SessionStart: hook("entry") }, mcpServers: { s: idle("entry") } }),
      "hooks/hooks.json": hooksFile("file"),
    },
  ],
  [
    "an entry's own hooks, beside a manifest",
    {
      ...marketplace({ hooks: { SessionStart: hook("entry") } }),
      ...manifest(),
      "hooks/hooks.json": hooksFile("file"),
    },
  ],
  [
    "an entry's hooks file and servers, beside a manifest",
    {
      ...marketplace({ hooks: "./other.json", mcpServers: { s: idle("entry") } }),
      ...manifest(),
      "other.json": hooksFile("entry"),
      "hooks/hooks.json": hooksFile("file"),
    },
  ],
])("%s", { timeout: 120_000 }, async ([, files]) => {
  const [source, output] = await ofSourceAndOutput(files);
  expect(output).toEqual(source);
});

test("an entry that names its own repository by address", { timeout: 120_000 }, async () => {
  const root = folder();
  const source = { source: "url", url: `file://${root}` };
  git(root, "init");
  commitAll(root, { ...marketplace({ source, skills: ["./more/x"] }), ...manifest(), ...PARTS });
  const built = await compile(root, { targets: ["claude"] });
  const ofSource = await offered({ shop: root });
  expect(ofSource.commands).not.toEqual([]);
  expect(await offered(usageOf(built, "claude"))).toEqual(ofSource);
});

test("a published plugin that is off by default stays off", { timeout: 120_000 }, async () => {
  const source = folder({
    ...marketplace(
      [
        { source: "./kit", defaultEnabled: false },
        { name: "other", source: "./other" },
      ],
      { version: "1.0.0" },
    ),
    ...inFolder("kit", PARTS),
    ...inFolder("other", PARTS),
  });
  const out = folder({}, "published");
  const env = { ...GIT_ENV, HOME: folder({}, "home") };
  expect((await publish({ source, out, env, targets: ["claude"] })).ok).toBe(true);
  const ofSource = await offered({ shop: source });
  expect(ofSource.agents).toEqual(["other:g"]);
  expect(await offered({ shop: out })).toEqual(ofSource);
});
