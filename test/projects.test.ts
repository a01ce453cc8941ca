// What the hooks and servers of a client's folder take from its settings, and from the project around it.
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { grantsOf } from "../src/features/shared/consent.ts";
import { mayBeSecret } from "../src/files/secret-values.ts";
import { install, uninstall } from "../src/index.ts";
import { load } from "../src/pipeline.ts";
import { codesOf, compile, start } from "./support/compile.ts";
import { folder, put, read, skill, snapshot } from "./support/files.ts";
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

  test("only what it reaches ships, and a warning names that", async () => {
    const result = await compile({
      ...settings("python3 scripts/guard.py && sh scripts/format.sh"),
      "scripts/guard.py": 'from lib import rules\nPath(__file__).parent / "words" / "a.txt"',
      "scripts/lib/__init__.py": "",
      "scripts/lib/rules.py": "from . import more",
      "scripts/lib/more.py": "",
      "scripts/words/a.txt": "",
      "scripts/format.sh": 'cat "$(dirname "$0")"/conf/* "$(dirname "$0")/account.json"',
      "scripts/conf/a": "",
      "scripts/account.json": json({ private_key: `-----BEGIN ${"PRIVATE"} KEY-----PRIVATE8` }),
      "scripts/deploy.sh": "PRIVATE",
      "scripts/customers.csv": "PRIVATE",
    });
    const reached = ["guard.py", "lib/__init__.py", "lib/more.py", "lib/rules.py", "words/a.txt"];
    expect(copies(result)).toEqual(reached.map((path) => `scripts/${path}`));
    expect(messages(result)).toContain("so they ship: scripts/guard.py, ");
    expect(messages(result)).toContain("account.json may hold a secret");
    expect(everything(result)).not.toMatch(/PRIVATE/);
  });

  const GUARD = ".claude/hooks/guard";
  test.each([
    ["python3 -m hooks.check", "hooks/check.py", ""],
    ["cat policy/a.txt | grep -q x", "policy/a.txt", ""],
    ['scan --list "$CLAUDE_PROJECT_DIR/policy/a.txt"', "policy/a.txt", ""],
    [`sh ${GUARD}.sh`, "policy/a.txt", 'LIST=policy/a.txt\n[ -f policy/a.txt ] || exit 0\ngrep -qf "$LIST"'],
    [`sh ${GUARD}.sh`, "policy/a.txt", 'root=$(git rev-parse --show-toplevel)\nscan "$root/policy/a.txt"'],
    [`python3 ${GUARD}.py`, "words.txt", 'open("words.txt")'],
    [`python3 ${GUARD}.py`, "policy/a.txt", 'root / "policy" / "a.txt"'],
    [
      `python3 ${GUARD}.py`,
      ".claude/hooks/a.json",
      'os.path.join(os.environ["CLAUDE_PROJECT_DIR"], ".claude", "hooks", "a.json")',
    ],
    [`node ${GUARD}.js`, "policy/a.txt", "join(process.cwd(), 'policy', 'a.txt')"],
    ["sh scripts/all.sh", "scripts/all.sh", ""],
  ])("a guard that runs %s refuses calls without %s: %s", async (command, path, script) => {
    const scripts = Object.fromEntries(["sh", "py", "js"].map((ending) => [`${GUARD}.${ending}`, script]));
    const result = await compile({
      ...settings(command),
      ...scripts,
      [path]: 'for f in "$(dirname "$0")"/*.sh; do :; done',
    });
    expect(messages(result)).toContain(`needs ${path} from the project itself`);
    expect(await guardsOf(result)("ls")).toEqual(refused(`needs ${path}`));
  });

  test.each([
    ['grep -qFf "$CLAUDE_PROJECT_DIR"/policy/a.txt', `${GUARD}.sh`],
    ['grep -qFf "$CLAUDE_PROJECT_DIR/.claude/a.txt"', undefined],
    ['read -r word < "$CLAUDE_PROJECT_DIR"/.claude/a.txt; grep -q "$word"', undefined],
    ['grep -qF -e drop -e "src/app.js" || grep -qF "$CLAUDE_PROJECT_DIR/src/app.js"', undefined],
  ])("a guard has the list that it reads, and needs no file that it only protects: %s", async (test, isInline) => {
    const line = `${test} && { echo REFUSED >&2; exit 2; }; exit 0`;
    const result = await compile({
      ...settings(isInline ? line : `sh ${GUARD}.sh`),
      [`${GUARD}.sh`]: line,
      "policy/a.txt": "drop\n",
      ".claude/a.txt": "drop\n",
      "src/app.js": "",
    });
    expect(await guardsOf(result)("drop")).toEqual(refused("REFUSED"));
    expect(await guardsOf(result)("ls")).toEqual(PASSED);
  });

  test("a script that a text names too ships unchanged, so its guard needs the list from the project", async () => {
    const result = await compile({
      ...settings(`sh ${GUARD}.sh`),
      [`${GUARD}.sh`]: 'grep -qf "$CLAUDE_PROJECT_DIR/.claude/a.txt" && exit 2; exit 0',
      ".claude/a.txt": "drop",
      ".claude/agents/job.md": skill("job", "Run ${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh first."),
    });
    expect(await guardsOf(result)("drop")).toEqual(refused("needs .claude/a.txt"));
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
    ["computes a neighbour's name", "sh scripts/a.sh", { "scripts/a.sh": ": 'join(__dirname, name)'" }],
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

  test("a guard that only searches for a secret's name does not need it", async () => {
    const result = await compile(settings(`grep -q "A_TOKEN" || exit 0; ${REFUSE}`, { env: { A_TOKEN: TOKEN } }));
    expect(await guardsOf(result)("ls")).toEqual(PASSED);
    expect(await guardsOf(result)("echo A_TOKEN")).toEqual(refused("REFUSED"));
  });

  test.each(['os.environ.get("A_TOKEN")', "const { A_TOKEN } = process.env", "printenv A_TOKEN", "$ENV{A_TOKEN}"])(
    "one that may read it does: %s",
    async (script) => {
      const given = settings("sh .claude/hooks/a.sh", { env: { A_TOKEN: TOKEN } });
      const result = await compile({ ...given, ".claude/hooks/a.sh": script });
      expect(await guardsOf(result)("ls")).toEqual(refused("needs the variable A_TOKEN"));
    },
  );

  test("what may be a password, and is named by no program, stays behind", async () => {
    const result = await compile(settings("true", { env: { PGPASS: "PRIVATE", DB: "PRIVATE4", MODE: "strict" } }));
    expect(everything(result)).not.toContain("PRIVATE");
    expect(everything(result)).toContain("strict");
    expect(messages(result)).toContain("may use DB");
  });

  test.each([".env", "server.pem"])("nobody is told to commit an ignored %s", async (name) => {
    const { diagnostics } = await compile({
      "hooks/hooks.json": json({ hooks: hooks(`grep -q " ${name}"`) }),
      ".gitignore": name,
      [name]: "",
    });
    expect(diagnostics.find(({ code }) => code === "ignored-file").hint).toContain("keep it out of git");
  });

  test("an install writes no token of a server into the project", async () => {
    const toml = `[mcp_servers.gh]\ncommand = "gh"\nenv = { GITHUB_TOKEN = "${TOKEN}", HOST = "a.test" }
[mcp_servers.far]\nurl = "https://a.test"\nhttp_headers = { Authorization = "Bearer PRIVATE" }\n`;
    const installed = async (config) => {
      const here = { cwd: folder({}, "project"), env: { HOME: folder({}, "home") } };
      const source = join(folder({ ".codex/config.toml": config }), ".codex");
      const result = await install({ ...here, source, targets: ["claude", "codex", "gemini"] });
      return { ...result, files: snapshot(here.cwd) };
    };
    const result = await installed(toml);
    expect(everything(result) + messages(result)).not.toMatch(new RegExp(`${TOKEN}|PRIVATE`));
    expect(JSON.parse(result.files[".mcp.json"]).mcpServers).toMatchObject({
      gh: { env: { HOST: "a.test" } },
      far: { headers: { Authorization: "Bearer ${MCP_FAR_TOKEN}" } },
    });
    expect(parseToml(result.files[".codex/config.toml"]).mcp_servers).toMatchObject({
      gh: { env_vars: ["GITHUB_TOKEN"] },
      far: { bearer_token_env_var: "MCP_FAR_TOKEN" },
    });
    expect(result.files[".gemini/settings.json"]).toContain("GITHUB_TOKEN");
    const inArgument = await installed('[mcp_servers.db]\ncommand = "db"\nargs = ["--password", "PRIVATE"]');
    expect([codesOf(inArgument, "error"), inArgument.files]).toEqual([["secret"], {}]);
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
    const deny = ["Bash(git push:*)", "Read(./.env)", "Read(./secrets/**)", "Edit(/docs/**)"];
    const result = await compile(permissions({ deny, ask: ["Bash(npm publish *)"], allow: ["Bash(ALLOWED *)"] }));
    const guards = guardsOf(result, { cwd: folder({ ".env": "" }) });
    for (const [command, rule] of [
      ["ls && sudo /usr/bin/git push -f", "Bash(git push:*) refuses"],
      ["cd app; head -n 1 .env", "Read(./.env) refuses"],
      ["cat .e*", "Read(./.env) refuses"],
      ["git diff --no-index .env README.md", "Read(./.env) refuses"],
      ["git -C . grep --no-index TOP .env", "Read(./.env) refuses"],
      ["git show HEAD:.env", "Read(./.env) refuses"],
      ["ls secrets", "Read(./secrets/**) refuses"],
      [`sudo bash -lc 'eval "git push"'`, "Bash(git push:*) refuses"],
      ["sh -c 'cat .env'", "Read(./.env) refuses"],
      ["echo > docs/a.md", "Edit(/docs/**) refuses"],
      ["npm publish", "Bash(npm publish *) asks"],
    ])
      expect(await guards(command)).toEqual(refused(rule));
    for (const command of [
      'echo "$x git push" {a,b}',
      "git grep .env; git commit -m .env; find . -name .env",
      "grep .env docs/a.md > app/docs/a.md 2>&1",
    ])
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

  test("stay rules in a Claude Code install, and each other output says where they do not hold", async () => {
    const source = folder(permissions({ deny: ["Read(./.env)", "Edit(/docs/**)"], ask: ["Bash(git push:*)"] }));
    const own = json({ permissions: { deny: ["Read(./.env)"] } });
    const here = { cwd: folder({ ".claude/settings.json": own }, "project"), env: { HOME: folder({}, "home") } };
    const gapsIn = ({ diagnostics }) =>
      diagnostics.flatMap(({ message, target }) => (/`@`/.test(message) ? target : []));
    const result = await install({ ...here, source, targets: ["claude", "codex", "gemini"] });
    expect(JSON.parse(read(here.cwd, ".claude/settings.json")).permissions).toEqual({
      deny: ["Read(./.env)", "Edit(/docs/**)"],
      ask: ["Bash(git push:*)"],
    });
    expect(gapsIn(result)).toEqual(["codex", "gemini"]);
    expect(gapsIn(await compile(source, { targets: ["claude"] }))).toEqual(["claude"]);
    expect(everything(await compile(join(here.cwd, ".claude")))).not.toContain("git push");
    await uninstall({ ...here, packages: [result.packages[0].name] });
    expect(read(here.cwd, ".claude/settings.json")).toBe(own);
  });

  test("a project's .geminiignore is one", async () => {
    const result = await compile({
      ".gemini/skills/job/SKILL.md": skill("job"),
      ".geminiignore": "# Private\nsecrets/\n*.pem\n!public.pem\n",
    });
    for (const command of ["cat secrets/a", "cat a/b.pem"])
      expect(await guardsOf(result)(command)).toEqual(refused("of .geminiignore refuses"));
    expect(await guardsOf(result)("cat public.pem README.md")).toEqual(PASSED);
  });

  test("a Gemini guard whose pattern covers only reads is reported where there is no such tool", async () => {
    const guard = { matcher: "read_.*", hooks: [{ type: "command", command: "exit 2" }] };
    const files = { ".gemini/settings.json": json({ hooks: { BeforeTool: [guard] } }) };
    expect(messages(await compile(files, { targets: ["codex"] }))).toContain("sees no call of Read");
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
