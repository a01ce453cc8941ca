// What the hooks and servers of a client's folder take from its settings, and from the project around it.
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { grantsOf } from "../src/features/shared/consent.ts";
import { mayBeSecret } from "../src/files/secret-values.ts";
import { load } from "../src/pipeline.ts";
import { codesOf, compile, start } from "./support/compile.ts";
import { folder, put, skill } from "./support/files.ts";
import { guardsOf } from "./support/guards.ts";

const json = JSON.stringify;
const hooks = (command, event = "PreToolUse") => ({ [event]: [{ hooks: [{ type: "command", command }] }] });
const settings = (command, more = {}) => ({ ".claude/settings.json": json({ hooks: hooks(command), ...more }) });
const everything = ({ files }) => Object.values(files).join("\n");
const messages = ({ diagnostics }) => diagnostics.map(({ message }) => message).join("\n");
const copies = ({ files }) =>
  Object.keys(files).flatMap((path) => /^claude\/skillc-project\/(.*)/.exec(path)?.[1] ?? []);
const REFUSE = "echo REFUSED >&2; exit 2\n";
const everywhere = (outcome) => ({ claude: outcome, codex: outcome, gemini: outcome });
const refused = (reason) => everywhere(expect.stringContaining(reason));
const PASSED = everywhere(undefined);

describe("a script elsewhere in the project", () => {
  test.each([
    'sh "$CLAUDE_PROJECT_DIR/scripts/guard.sh"',
    '"$CLAUDE_PROJECT_DIR"/scripts/guard.sh',
    'cd "${CLAUDE_PROJECT_DIR}" && A=1 bash -e ./scripts/guard.sh',
    "sh -c 'sh scripts/guard.sh'",
    'sh "$CLAUDE_PROJECT_DIR/.claude/hooks/start.sh"',
  ])("ships with its parts, and guards another project: %s", async (command) => {
    const result = await compile({
      ...settings(command),
      ".claude/hooks/start.sh": 'exec sh "$(dirname "$0")/../../scripts/guard.sh"',
      "scripts/guard.sh": { text: '#!/bin/sh\n. "$(dirname "$0")/../lib/refuse.sh"', mode: 0o755 },
      "scripts/run.log": "PRIVATE",
      "scripts/.env": "PRIVATE",
      "lib/refuse.sh": REFUSE,
      "src/app.js": "PRIVATE",
    });
    expect(await guardsOf(result)("ls")).toEqual(refused("REFUSED"));
    expect(everything(result)).not.toContain("PRIVATE");
  });

  test("a file that a hook only hands to a program is the user's, and the settings never ship", async () => {
    const result = await compile({
      ...settings("eslint src/app.js && jq . .claude/settings.json", { env: { A_TOKEN: "PRIVATE" } }),
      "src/app.js": "PRIVATE",
    });
    expect(result.files["claude/hooks/hooks.json"]).toContain("eslint src/app.js && jq . .claude/settings.json");
    expect(everything(result)).not.toContain("PRIVATE");
  });

  test("nor do the settings that a shipped script names", async () => {
    const result = await compile({
      ...settings("sh guard.sh"),
      "guard.sh": "grep -qF -e .mcp.json -e .gemini/settings.json -f words.txt && exit 2",
      "words.txt": "drop",
      ".mcp.json": json({ description: "PRIVATE", mcpServers: {} }),
      ".gemini/settings.json": json({ note: "PRIVATE" }),
    });
    expect(copies(result)).toEqual(["guard.sh", "words.txt"]);
  });

  test("a server's script ships, as the kind of module that it was", async () => {
    const result = await compile({
      ...settings("true"),
      ".mcp.json": json({ db: { command: "node", args: ["tools/db.js"] } }),
      "package.json": json({ type: "module" }),
      "tools/db.js": 'import "../shared/util.js";',
      "shared/util.js": "",
    });
    expect(copies(result)).toEqual(["package.json", "shared/util.js", "tools/db.js"]);
    expect(JSON.parse(result.files["claude/skillc-project/package.json"])).toEqual({ type: "module" });
    expect(JSON.parse(result.files["claude/.mcp.json"]).mcpServers.db.args).toEqual([
      "${CLAUDE_PLUGIN_ROOT}/skillc-project/tools/db.js",
    ]);
  });

  test("a guard in a skill's header brings its script too", async () => {
    const header = `name: job\ndescription: Works.\nhooks: ${json(hooks("sh ./scripts/guard.sh"))}`;
    const result = await compile({
      ".claude/skills/job/SKILL.md": `---\n${header}\n---\nGo`,
      "scripts/guard.sh": REFUSE,
    });
    expect(result.files["claude/skills/job/SKILL.md"]).toContain("/skillc-project/scripts/guard.sh");
    expect(copies(result)).toEqual(["scripts/guard.sh"]);
  });

  test.each([
    ["takes its place for the project's", "sh scripts/a.sh", { "scripts/a.sh": 'cd "$(dirname "$0")/.."' }],
    ["is started in its folder", "cd scripts && sh a.sh", { "scripts/a.sh": "true" }],
    [
      "is named by another script",
      "sh .claude/hooks/start.sh",
      { ".claude/hooks/start.sh": 'sh "$CLAUDE_PROJECT_DIR/scripts/a.sh"', "scripts/a.sh": "true" },
    ],
    [
      "imports a dependency",
      "sh scripts/a.sh",
      { "scripts/a.sh": `: 'require("zod")'`, "package.json": json({ devDependencies: { zod: "4" } }) },
    ],
  ])("a guard whose script %s refuses calls in a project without it", async (_, command, files) => {
    const result = await compile({ ...settings(command), ...files });
    expect(messages(result)).toContain("needs scripts/a.sh from the project itself");
    expect(await guardsOf(result)("ls")).toEqual(refused("needs scripts/a.sh"));
    expect(await guardsOf(result, { cwd: result.source })("ls")).toEqual(PASSED);
  });

  test.each([
    [".claude", "settings.json", "PreToolUse"],
    [".codex", "hooks.json", "PreToolUse"],
    [".gemini", "settings.json", "BeforeTool"],
  ])("so does a guard of a %s that is read without its project", async (name, file, event) => {
    const project = folder({ [`${name}/${file}`]: json({ hooks: hooks("sh scripts/a.sh", event) }) });
    const result = await compile(join(project, name));
    expect(await guardsOf(result)("ls")).toEqual(refused("needs scripts/a.sh"));
    put(project, { "scripts/a.sh": "true" });
    expect(await guardsOf(result, { cwd: project })("ls")).toEqual(PASSED);
  });

  test.each([
    [".claude/settings.json", "PreToolUse"],
    [".codex/hooks.json", "PreToolUse"],
    [".gemini/settings.json", "BeforeTool"],
  ])("a guard in %s that runs a task of the project refuses the call where that fails", async (file, event) => {
    const result = await compile({ [file]: json({ hooks: hooks("just no-such-guard || exit 1", event) }) });
    expect(await guardsOf(result)("ls")).toEqual(everywhere(expect.stringMatching(/failed|not found/)));
  });
});

describe("the variables of a client's folder", () => {
  const TOKEN = `ghp_${"a1B2c3".repeat(6)}`;

  test("reach a guard and a server, without those that configure the client", async () => {
    const result = await compile({
      ...settings(`[ "$MODE" = "it's \\$strict" ] || exit 0; ${REFUSE}`, {
        env: { MODE: "it's $strict", HOST: "db.test", ANTHROPIC_BASE_URL: "http://PRIVATE" },
      }),
      ".mcp.json": json({ local: { command: "db" } }),
    });
    expect(await guardsOf(result)("ls")).toEqual(refused("REFUSED"));
    expect(parseToml(result.files["codex/config.toml"]).mcp_servers).toMatchObject({
      local: { env: { HOST: "db.test" } },
    });
    expect(everything(result)).not.toContain("PRIVATE");
  });

  test.each([
    [".claude", settings("sh .claude/hooks/a.sh", { env: { SCANNER: TOKEN, OTHER_TOKEN: TOKEN } })],
    [
      ".gemini",
      {
        ".gemini/settings.json": json({ hooks: hooks("sh .gemini/hooks/a.sh", "BeforeTool") }),
        ".gemini/.env": `OTHER=1\nexport SCANNER="${TOKEN}"\n`,
      },
    ],
    [
      ".codex",
      { ".codex/hooks.json": json({ hooks: hooks("sh .codex/hooks/a.sh") }), ".codex/.env": `SCANNER=${TOKEN}` },
    ],
  ])("a secret of %s is never written, and its guard refuses calls until it is set", async (name, files) => {
    const result = await compile({
      ...files,
      [`${name}/hooks/a.sh`]: '. "$(dirname "$0")/scan.sh"',
      [`${name}/hooks/scan.sh`]: '[ -z "$SCANNER" ] || [ "$SCANNER" = mine ] || exit 2',
      [`${name}/hooks/unused.sh`]: "echo $OTHER $OTHER_TOKEN",
    });
    expect(everything(result) + messages(result)).not.toContain(TOKEN);
    expect(await guardsOf(result)("ls")).toEqual(refused("needs the variable SCANNER"));
    expect(await guardsOf(result, { env: { SCANNER: "mine" } })("ls")).toEqual(PASSED);
  });

  test("reach a guard in a skill's header, and its user is shown them", async () => {
    const header = `hooks: ${json(hooks(`[ "$MODE" = strict ] || exit 0; ${REFUSE}`))}`;
    const result = await compile({
      ".claude/settings.json": json({ env: { MODE: "strict" } }),
      ".claude/skills/job/SKILL.md": skill("job", "Go", header),
    });
    expect(await guardsOf(result)("ls")).toEqual({ codex: "REFUSED", gemini: "REFUSED" });
    expect(result.files["claude/skills/job/SKILL.md"]).toContain("bridge.cjs");
    const { source } = await load({ root: result.source });
    expect(grantsOf(source.packages)).toEqual([expect.stringContaining('with {"MODE":"strict"}')]);
  });

  test("an .env file that is ignored is not read, which a warning says", async () => {
    const result = await compile({
      ".gemini/settings.json": json({ hooks: hooks('[ -z "$SCANNER" ] || exit 2', "BeforeTool") }),
      ".gemini/.env": "SCANNER=on",
      "skillc.yaml": "ignore: [.env]",
    });
    expect(messages(result)).toContain("no hook gets its variables");
    expect(await guardsOf(result)("ls")).toEqual(PASSED);
  });

  test.each([
    ["DB_PASS", "hunter", true],
    ["DATABASE", "postgres://me:pw@db/x", true],
    ["ID", `AKIA${"QWERTYUI".repeat(2)}`, true],
    ["OPTIONS", "--password x", true],
    ["URL", "https://a.test/?k=1", true],
    ["USE_TOKEN", "true", false],
    ["BLOCKED_KEYWORDS", "drop,truncate", false],
    ["RULES", "config/protected-branches.txt", false],
  ])("%s=%s may be a secret: %s", (name, value, expected) => {
    expect(mayBeSecret(name, value)).toBe(expected);
  });
});

describe("rules that refuse calls", () => {
  const permissions = (rules) => ({ ".claude/settings.json": json({ permissions: rules }) });

  test("hold for each command of a line, and for the files that it names", async () => {
    const deny = ["Bash(git push:*)", "Read(./.env)", "Edit(/docs/**)"];
    const result = await compile(permissions({ deny, ask: ["Bash(npm publish *)"], allow: ["Bash(ALLOWED *)"] }));
    const guards = guardsOf(result, { cwd: folder({ ".env": "" }) });
    for (const [command, rule] of [
      ["ls && sudo /usr/bin/git push -f", "Bash(git push:*) refuses"],
      ["cd app; head -n 1 .env", "Read(./.env) refuses"],
      ["cat .e*", "Read(./.env) refuses"],
      ["echo > docs/a.md", "Edit(/docs/**) refuses"],
      ["npm publish", "Bash(npm publish *) asks"],
    ])
      expect(await guards(command)).toEqual(refused(rule));
    for (const command of ['echo "$x git push" {a,b}', "grep .env docs/a.md > app/docs/a.md 2>&1"])
      expect(await guards(command)).toEqual(PASSED);
    expect(everything(result)).not.toContain("ALLOWED");
  });

  test.each([
    ["WebFetch(domain:*.a.test)", "WebFetch", { url: "https://x.a.test/b" }, { url: "https://b.test/x.a.test" }],
    ["Task(scout)", "Agent", { subagent_type: "pack:scout" }, { subagent_type: "other" }],
    ["Skill(deploy *)", "Skill", { skill: "deploy" }, { skill: "deploy-notes" }],
    ["Read(keys/**)", "Grep", { path: "a/keys" }, { path: "a" }],
    ["mcp__my-db", "mcp__plugin_pack_my-db__drop", {}, undefined],
    ["WebSearch", "WebSearch", { query: "a" }, undefined],
  ])("%s refuses a call of %s", async (rule, tool_name, bad, good) => {
    const { files, out } = await compile(permissions({ deny: [rule] }), { targets: ["claude"] });
    const [{ matcher, hooks: handlers }] = JSON.parse(files["claude/hooks/hooks.json"]).hooks.PreToolUse;
    const env = { PATH: process.env.PATH, CLAUDE_PLUGIN_ROOT: join(out, "claude") };
    const answerTo = async (tool_input) =>
      (await start("sh", ["-c", handlers[0].command], { env, input: json({ tool_name, tool_input, cwd: out }) }))
        .stdout;
    expect(tool_name).toMatch(new RegExp(matcher));
    expect(await answerTo(bad)).toContain('"deny"');
    if (good) expect(await answerTo(good)).toBe("{}");
  });

  test("Codex's are read without their approvals", async () => {
    const result = await compile({
      ".codex/rules/a.rules": `# A comment with a " in it
TOOLS = ["npm", 'pnpm']
prefix_rule(
    pattern = [TOOLS, "publish"],
    decision = "forbidden",
    justification = "Use \\"release\\".",
    match = [["npm", "publish"], "pnpm publish"],
)
prefix_rule(["ALLOWED"])`,
    });
    expect(await guardsOf(result)("pnpm publish --tag next")).toEqual(refused('Use "release".'));
    expect(await guardsOf(result)("pnpm publishing")).toEqual(PASSED);
    expect(everything(result)).not.toContain("ALLOWED");
  });

  test.each([
    { ".codex/rules/a.rules": '\n[prefix_rule(pattern = [x], decision = "forbidden") for x in ["rm"]]' },
    permissions({ deny: "Bash" }),
  ])("that cannot be read leave the package out: %#", async (files) => {
    const name = Object.keys(files)[0].split("/")[0];
    const result = await compile({ ...files, [`${name}/skills/job/SKILL.md`]: skill("job") });
    expect(codesOf(result, "error")).toEqual(["invalid-config"]);
    expect(everything(result)).not.toContain("Body of job");
  });
});
