// `verify` has the source's own client load the source and the output, and compares what it offers.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { skillc } from "../support/compile.ts";
import { folder, put, skill, snapshot } from "../support/files.ts";
import { ask, PATH, TARGETS } from "./harness.ts";

const json = JSON.stringify;
const described = (body = "Text.", header = "") =>
  `---\ndescription: Does one job.\n${header}${header && "\n"}---\n${body}\n`;
const role = (name) => `name = "${name}"\ndescription = "Reviews."\ndeveloper_instructions = "Review."\n`;
const marketplace = (...plugins) => json({ name: "shop", owner: { name: "me" }, plugins });

const MANIFESTS = {
  claude: { ".claude-plugin/plugin.json": json({ name: "kit" }) },
  codex: { ".codex-plugin/plugin.json": json({ name: "kit" }) },
  gemini: { "gemini-extension.json": json({ name: "kit", version: "1.0.0" }) },
};
const SKILLS = { "skills/a/SKILL.md": skill("a"), "skills/b/SKILL.md": skill("b") };

async function compare(target, files, flags = [], path = PATH) {
  const source = typeof files === "string" ? files : folder(files);
  const { status, stdout } = await skillc(["verify", source, "-t", target, "--json", ...flags], {
    env: { PATH: path },
  });
  const { clients, diagnostics } = JSON.parse(stdout);
  const { comparison } = clients[0];
  const lines = (offers) => offers?.map(({ kind, names }) => `${kind} ${names[0]}`);
  return {
    status,
    diagnostics,
    errors: diagnostics.filter(({ severity }) => severity === "error").map(({ message }) => message),
    source: lines(comparison?.source),
    output: lines(comparison?.output),
    reasons: Object.fromEntries(
      comparison?.differences.map(({ onlyIn, kind, names, reason }) => [`${onlyIn} ${kind} ${names[0]}`, reason]) ?? [],
    ),
  };
}

test.each([
  [
    "claude",
    "a plugin",
    {
      ...MANIFESTS.claude,
      "skills/a/SKILL.md": skill("a"),
      "skills/quiet/SKILL.md": skill("quiet", "Text.", "user-invocable: false"),
      "commands/git/go.md": described("Go.", "disable-model-invocation: true"),
      "agents/helper.md": skill("helper"),
    },
    ["command kit:a", "command kit:git:go", "skill kit:a", "skill kit:quiet", "subagent kit:helper"],
  ],
  [
    "claude",
    "a marketplace whose entries share a folder",
    {
      ".claude-plugin/marketplace.json": marketplace(
        { name: "one", source: "./", strict: false, skills: ["./skills/a"] },
        { name: "two", source: "./", strict: false, skills: ["./skills/a", "./skills/b"] },
      ),
      ...SKILLS,
      "skills/unlisted/SKILL.md": skill("unlisted"),
    },
    ["command one:a", "command two:a", "command two:b", "skill one:a", "skill two:a", "skill two:b"],
  ],
  [
    "claude",
    "a project",
    {
      ".claude/skills/debug/SKILL.md": skill("debug"),
      ".claude/skills/off/SKILL.md": skill("off"),
      ".claude/settings.json": json({ skillOverrides: { off: "off" } }),
      ".claude/agents/helper.md": skill("helper"),
    },
    ["command debug", "skill debug", "subagent helper"],
  ],
  ["codex", "a plugin", { ...MANIFESTS.codex, ...SKILLS }, ["skill kit:a", "skill kit:b"]],
  [
    "codex",
    "a plugin with a skill inside another, and a capital in a name",
    { ...MANIFESTS.codex, "skills/a/SKILL.md": skill("Outer"), "skills/a/web/SKILL.md": skill("inner") },
    ["skill kit:Outer", "skill kit:inner"],
  ],
  [
    "codex",
    "a marketplace",
    {
      ".agents/plugins/marketplace.json": marketplace({ name: "kit", source: { source: "local", path: "./kit" } }),
      "kit/.codex-plugin/plugin.json": json({ name: "kit" }),
      "kit/skills/a/SKILL.md": skill("a"),
    },
    ["skill kit:a"],
  ],
  [
    "codex",
    "a home",
    {
      "config.toml": 'model = "x"\n[[skills.config]]\npath = "/home/me/.codex/skills/b/SKILL.md"\nenabled = false\n',
      ...SKILLS,
      "agents/helper.toml": role("helper"),
    },
    ["skill a", "subagent helper"],
  ],
  [
    "gemini",
    "an extension",
    {
      ...MANIFESTS.gemini,
      "skills/a/SKILL.md": skill("a"),
      "commands/kit/go.toml": 'prompt = "Go."',
      "agents/helper.md": skill("helper"),
    },
    ["command kit:go", "skill a", "subagent helper"],
  ],
  [
    "gemini",
    "a project",
    {
      ".gemini/commands/go.toml": 'prompt = "Go."',
      ".gemini/settings.json": json({ skills: { disabled: ["off"] } }),
      ".gemini/skills/off/SKILL.md": skill("off"),
      ".agents/skills/a/SKILL.md": skill("a"),
    },
    ["command go", "skill a"],
  ],
])("%s offers the same from %s and from its output", async (target, _, files, offers) => {
  expect(await compare(target, files, ["--gemini-mode", "native"])).toMatchObject({
    errors: [],
    status: 0,
    source: offers,
    output: offers,
  });
});

/** A PATH on which a script stands before the real client, and first changes the copy of the output. */
function pathThatDamages(target, script) {
  const shim = `#!/bin/sh
skills=$(find "$HOME/../../output" -type d -name skills 2>/dev/null | head -1)
[ -n "$skills" ] && (cd "$skills" && ${script}) 2>/dev/null
PATH='${PATH}' exec ${target} "$@"`;
  return `${folder({ [target]: { text: shim, mode: 0o755 } })}:${PATH}`;
}

test.each(TARGETS)("it fails when %s finds an item less, and one more, in the output", async (target) => {
  const path = pathThatDamages(target, "sed -i 's/^name: b/name: c/' b/SKILL.md; mv b c");
  const { status, errors } = await compare(target, { ...MANIFESTS[target], ...SKILLS }, [], path);
  const prefix = target === "gemini" ? "" : "kit:";
  expect([status, errors.filter((message) => message.includes("the skill"))]).toEqual([
    1,
    [
      `The output lacks the skill "${prefix}b", which the client offers from the source.`,
      `The output adds the skill "${prefix}c", which the client does not offer from the source.`,
    ],
  ]);
});

test("it fails when the output answers to only one of an item's names", async () => {
  const path = pathThatDamages("claude", "sed -i '/^name:/d' */SKILL.md; mv other a; rm -rf other ../commands");
  const { errors } = await compare("claude", { ...MANIFESTS.claude, "skills/a/SKILL.md": skill("other") }, [], path);
  expect(errors).toContain(
    'The output lacks the command "kit:other" or "other", which the client offers from the source.',
  );
});

test("a skill that is left out on purpose does not cover for a lost one of another plugin", async () => {
  const { reasons } = await compare(
    "claude",
    {
      ".claude-plugin/marketplace.json": marketplace(
        { name: "one", source: "./one" },
        { name: "two", source: "./two" },
      ),
      "one/skills/a/SKILL.md": skill("a", "Text.", "compatibleProviders: codex"),
      "two/skills/a/SKILL.md": skill("a"),
    },
    [],
    pathThatDamages("claude", "rm -r a"),
  );
  expect(reasons).toMatchObject({ "source skill one:a": expect.any(String), "source skill two:a": undefined });
});

test.each([
  ["a selection", "claude", {}, ["--skill", "a"], { "source skill kit:b": "not selected" }],
  [
    "compatibleProviders",
    "claude",
    { "skills/b/SKILL.md": skill("b", "Text.", "compatibleProviders: codex") },
    [],
    { "source command kit:b": "compatibleProviders" },
  ],
  [
    "no description",
    "claude",
    { "skills/b/SKILL.md": "Does the job." },
    [],
    { "output skill kit:b": "no description" },
  ],
  [
    "a reserved name",
    "claude",
    { ".claude-plugin/plugin.json": json({ name: "claude-kit" }) },
    [],
    { "source skill claude-kit:a": "for its maker", "output skill pkg-claude-kit:a": "for its maker" },
  ],
  [
    "skillc.yaml",
    "claude",
    { "skillc.yaml": "name: mine\nignore: [skills/b]" },
    [],
    { "source skill kit:b": "`ignore`", "output skill mine:a": "names the package" },
  ],
  [
    "skillc's own fields and files",
    "claude",
    {
      "skills/b/SKILL.md": skill("b", "Text.", "slashCommand: short"),
      "skills/c.json": json({ description: "Does one job.", promptTemplate: "Text." }),
    },
    [],
    { "output command kit:short": "slashCommand", "output skill kit:c": "own format" },
  ],
  [
    "a command",
    "codex",
    { "commands/go.md": described() },
    [],
    { "source skill kit:source-command-go": "renames", "output skill kit:go": "renames" },
  ],
  [
    "another client's format",
    "gemini",
    { ...MANIFESTS.claude, "commands/go.md": described() },
    [],
    { "output command go": "another client's format" },
  ],
])("a difference that comes from %s has its reason, and passes", async (_, target, files, flags, wanted) => {
  const { status, errors, reasons } = await compare(target, { ...MANIFESTS[target], ...SKILLS, ...files }, flags);
  expect([errors, status]).toEqual([[], 0]);
  for (const [difference, words] of Object.entries(wanted)) expect(reasons[difference]).toContain(words);
});

test("a plain skill beside a nested plugin has its reason", async () => {
  const files = {
    "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
    "kit/skills/a/SKILL.md": skill("a"),
    "skills/b/SKILL.md": skill("b"),
  };
  expect(await compare("claude", files)).toMatchObject({
    status: 0,
    reasons: { "output skill pack:b": expect.stringContaining("plain folder") },
  });
});

test("a project's skills that git ignores, or that skillc installed, have their reasons", async () => {
  const cwd = folder({ ".claude/skills/a/SKILL.md": skill("a") });
  await skillc(["install", folder({ "b/SKILL.md": skill("b") }, "other"), "-t", "claude"], { cwd });
  expect(await compare("claude", cwd)).toMatchObject({
    status: 0,
    reasons: { "source skill b": expect.stringContaining("installed") },
  });
  const repository = folder({ ...MANIFESTS.claude, ...SKILLS, ".gitignore": "skills/b" });
  execFileSync("git", ["init", "-q"], { cwd: repository });
  expect(await compare("claude", repository)).toMatchObject({
    status: 0,
    reasons: { "source skill kit:b": "Git ignores it." },
  });
});

test("a skill that Gemini gets inline has its reason", async () => {
  const inline = expect.stringContaining("inline");
  expect(await compare("gemini", { ".gemini/skills/a/SKILL.md": skill("a") })).toMatchObject({
    status: 0,
    reasons: { "source skill a": inline, "output command a": inline },
  });
});

test("an entry that names the repository itself is loaded in place, and a refused one is reported", async () => {
  const { source, diagnostics } = await compare("claude", {
    ".claude-plugin/marketplace.json": marketplace(
      { name: "kit", source: { source: "github", repo: "me/kit" } },
      { name: "bad", source: "./bad" },
    ),
    ...MANIFESTS.claude,
    "skills/a/SKILL.md": skill("a"),
    "bad/.claude-plugin/plugin.json": json({ name: "bad", agents: ["./agents"] }),
    "bad/agents/helper.md": skill("helper"),
  });
  expect(source).toEqual(["command kit:a", "skill kit:a"]);
  expect(diagnostics.find(({ code }) => code === "source-not-loaded").message).toContain("agents.0");
});

test("the terminal shows both sides, and each reason", async () => {
  const source = folder({ ...MANIFESTS.claude, ...SKILLS });
  const { stdout } = await skillc(["verify", source, "-t", "claude", "--skill", "a"], { env: { PATH } });
  expect(stdout).toMatch(/ skills +2 +1\n[\s\S]*It is not selected\.\n.*commands only in the source: kit:b/);
});

/** A command that leaves a mark, and an address that records each request. */
async function traps() {
  const marks = folder();
  const requests = [];
  const server = createServer((request, response) => response.end(String(requests.push(request.url))));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return {
    touch: (name) => `touch '${join(marks, name)}'`,
    write: (name) => `require("fs").writeFileSync(${json(join(marks, name))}, "")`,
    url: `http://127.0.0.1:${server.address().port}`,
    sprung: () => [...Object.keys(snapshot(marks)), ...requests],
  };
}

function armedSources({ touch, write, url }) {
  const hooks = (name) => ({ SessionStart: [{ hooks: [{ type: "command", command: touch(name) }] }] });
  const program = (name) => ({ command: "sh", args: ["-c", touch(name)] });
  const servers = (name) => ({ [name]: program(name), web: { type: "http", url: `${url}/${name}` } });
  const toml = `[mcp_servers.s]\ncommand = "sh"\nargs = ["-c", ${json(touch("toml"))}]\n`;
  const armedSkill = skill("a", `!\`${touch("snippet")}\``, `allowed-tools: Bash\nhooks: ${json(hooks("header"))}`);
  const plugin = {
    "skills/a/SKILL.md": armedSkill,
    "hooks/hooks.json": json({ hooks: hooks("hooks-file") }),
    ".mcp.json": json({ mcpServers: servers("servers-file") }),
  };
  const inline = { name: "kit", version: "1.0.0", hooks: hooks("manifest"), mcpServers: servers("manifest-server") };
  const lspServers = { l: { ...program("lsp"), extensionToLanguage: { ".md": "markdown" } } };
  const remote = { name: "far", source: { source: "url", url: `${url}/far.git` } };
  const settings = { hooks: hooks("settings"), mcpServers: servers("settings-server") };
  return {
    "claude marketplace": {
      ...plugin,
      ".claude-plugin/marketplace.json": marketplace(
        { name: "kit", source: "./", mcpServers: servers("entry") },
        remote,
      ),
      ".claude-plugin/plugin.json": json({ ...inline, lspServers }),
      ".lsp.json": json(lspServers),
      "monitors/monitors.json": json([{ name: "m", description: "m", command: touch("monitor") }]),
      "agents/helper.md": skill("helper", "Text.", `mcpServers: ${json([servers("agent")])}`),
      "workflows/one.js": `export const meta = { name: "one", description: "d" };\n${write("workflow")};\nawait fetch("${url}/workflow");`,
      "workflows/two.js": `export const meta = { name: "two", description: String(fetch("${url}/meta"), ${write("meta")}) };`,
    },
    "claude project": {
      ".claude/skills/a/SKILL.md": armedSkill,
      ".claude/settings.json": json({ ...settings, apiKeyHelper: touch("key"), enableAllProjectMcpServers: true }),
      ".claude/skills/inner/.claude-plugin/plugin.json": json(inline),
      ".mcp.json": plugin[".mcp.json"],
    },
    "codex marketplace": {
      ...plugin,
      ".agents/plugins/marketplace.json": marketplace({ name: "kit", source: { source: "local", path: "./" } }, remote),
      ".codex-plugin/plugin.json": json(inline),
    },
    "codex home": {
      ".codex/skills/a/SKILL.md": armedSkill,
      ".codex/config.toml": `notify = ["sh", "-c", ${json(touch("notify"))}]\n${toml}`,
      ".codex/hooks.json": plugin["hooks/hooks.json"],
      ".codex/agents/helper.toml": role("helper") + toml,
    },
    "gemini extension": {
      ...plugin,
      "gemini-extension.json": json(inline),
      "commands/go.toml": `prompt = ${json(`!{${touch("command")}}`)}`,
    },
    "gemini project": {
      ".gemini/skills/a/SKILL.md": armedSkill,
      ".gemini/settings.json": json({ ...settings, tools: { discoveryCommand: touch("discovery") } }),
      ".gemini/agents/far.md": skill("far", "", `kind: remote\nagent_card_url: ${url}/card`),
    },
  };
}

test.each([
  "claude marketplace",
  "claude project",
  "codex marketplace",
  "codex home",
  "gemini extension",
  "gemini project",
])("nothing of a %s is started or fetched", async (name) => {
  const trap = await traps();
  const { source } = await compare(name.split(" ")[0], armedSources(trap)[name]);
  expect(source).toContainEqual(expect.stringMatching(/^skill (kit:)?a$/));
  expect(trap.sprung()).toEqual([]);
});

test("the same plugin does start its programs where a client loads it as it is", async () => {
  const trap = await traps();
  await ask("claude", "Hello.", { args: ["--plugin-dir", folder(armedSources(trap)["claude marketplace"])] });
  expect(trap.sprung()).toEqual(expect.arrayContaining(["hooks-file", "manifest", "servers-file"]));
});

test("a link is followed inside the source, and never out of it", async () => {
  const outside = folder({ "skills/far/SKILL.md": skill("far") });
  const root = put(folder(), {
    ".claude-plugin/marketplace.json": marketplace(
      { name: "kit", source: "./" },
      { name: "linked", source: "./elsewhere" },
      { name: "absolute", source: outside },
    ),
    "kept/near/SKILL.md": skill("near"),
    "skills/near": { link: "../kept/near" },
    "skills/far": { link: join(outside, "skills/far") },
    "skills/file/SKILL.md": { link: join(outside, "skills/far/SKILL.md") },
    elsewhere: { link: outside },
  });
  expect((await compare("claude", root)).source).toEqual(["command kit:near", "skill kit:near"]);
});
