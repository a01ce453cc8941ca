import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { compile } from "../support/compile.ts";
import { EXAMPLE, folder, put, read, skill } from "../support/files.ts";
import { ask, CODEX_WITH_PROMPTS, clientCommand, inTurn, offline, TARGETS, terminal, usageOf } from "./harness.ts";

const HAZARDS = [
  "It costs $5 each, or $0.",
  'echo "$1" $HOME $$1 $ARGUMENTS_X',
  "${{ secrets.X }} ${{ input }} ${HOME}",
  "{{#each a}} {{args}} !{echo hi} one ` tick",
  "@scope/pkg and @settings.json and @./GEMINI.md",
  "HEAD@{1} @{README.md}",
];
const typed = { claude: (name) => `/pack:${name}`, codex: (name) => `$${name}`, gemini: (name) => `/${name}` };
const activate = (name) => ({ name: "activate_skill", input: { name } });

describe("the example", () => {
  test("Codex lists descriptions, hides the command, and injects $pr-review", async () => {
    const { sent, problems } = await ask("codex", "$pr-review some text", usageOf(await compile(EXAMPLE), "codex"));
    expect(problems).toEqual([]);
    expect(sent).toContain("- release-check: Checks that an npm package is ready");
    expect(sent).toContain("Review this change: <user_input>");
    expect(sent).toContain("$pr-review some text");
    expect(sent).not.toMatch(/commit-message|compact-handoff/);
  });

  test.each([
    ["claude", "/team-skills:pr-review some text"],
    ["gemini", "/pr-review some text"],
  ])("%s fills in the typed text", async (target, prompt) => {
    const { sent, problems } = await ask(target, prompt, usageOf(await compile(EXAMPLE), target));
    expect(problems).toEqual([]);
    expect(sent).toContain("Review this change: some text");
  });

  test("claude plugin validate --strict passes", async () => {
    const { out } = await compile(EXAMPLE);
    const { stdout } = await clientCommand("claude", ["plugin", "validate", join(out, "claude"), "--strict", "--json"]);
    expect(JSON.parse(stdout).success).toBe(true);
  });

  test.each(["inline", "native"])("Gemini can read a skill's references in %s mode", async (mode) => {
    const built = await compile(EXAMPLE, { providers: { gemini: { mode } } });
    const file_path = join(
      built.out,
      "gemini/.gemini",
      mode === "inline" ? "skillc" : "",
      "skills/release-check/references/checks.md",
    );
    const steps = [
      ...(mode === "native" ? [activate("release-check")] : []),
      { name: "read_file", input: { file_path } },
    ];
    const { sent } = await ask("gemini", "release", { ...usageOf(built, "gemini"), script: inTurn(...steps) });
    expect(sent).toContain("Never move a published tag");
    expect(sent).toContain("If a check fails, look it up");
  });
});

test("Codex 0.116 expands prompts, and text that a prompt would corrupt arrives whole", async () => {
  const built = await compile({
    "skills/pr-review.md": read(EXAMPLE, "skills/pr-review.md"),
    "skills/prices.md": skill("prices", HAZARDS.join("\n")),
    "commands/move.md": "Move $0 to $1.",
  });
  const run = await offline("codex");
  const cwd = folder({}, "project");
  const home = usageOf(built, "codex").env;
  put(home.CODEX_HOME, {
    "config.toml": `${read(home.CODEX_HOME, "config.toml")}\n[projects.${JSON.stringify(cwd)}]\ntrust_level = "trusted"\n`,
  });
  const tui = terminal([CODEX_WITH_PROMPTS, ...run.args], { ...run.env, ...home }, cwd);
  await tui.shows(/for shortcuts|% left/);
  const cases = [
    ["/prompts:pr-review some text", ["Review this change: some text"]],
    ['/prompts:move "a b" there', ["Move a b to there."]],
    ["/prompts:prices typed words", [...HAZARDS, "typed words"]],
  ];
  for (const [line, wanted] of cases) {
    await tui.type(line);
    for (const text of wanted) await expect.poll(run.sent, { timeout: 30_000 }).toContain(text);
  }
});

describe("text that a client would misread", () => {
  const source = { "skills/risky/SKILL.md": skill("risky", HAZARDS.join("\n")) };

  test.each(TARGETS)("reaches %s as written when typed", async (target) => {
    const cwd = folder({ "README.md": "PULLED-IN" });
    const { requests } = await ask(target, `${typed[target]("risky")} a b c d e f g`, {
      ...usageOf(await compile(source), target),
      cwd,
    });
    const { systemInstruction, ...conversation } = requests[0].body;
    for (const line of HAZARDS) expect(JSON.stringify(conversation)).toContain(JSON.stringify(line).slice(1, -1));
    expect(requests[0].text).toContain("a b c d e f g");
    expect(requests[0].text).not.toContain("PULLED-IN");
  });

  test.each(["inline", "native"])(
    "reaches Gemini's model as written in %s mode, below a stray backtick",
    async (mode) => {
      const out = folder({
        "gemini/.gemini/GEMINI.md": "My own ` text.\n",
        "gemini/.gemini/settings.json": '{"ui":{"theme":"PULLED-IN"}}',
      });
      const built = await compile(source, { out, providers: { gemini: { mode } } });
      const { sent, problems } = await ask("gemini", "go", {
        ...usageOf(built, "gemini"),
        script: mode === "native" ? inTurn(activate("risky")) : undefined,
      });
      expect(problems).toEqual([]);
      for (const line of [...HAZARDS, "My own ` text."]) expect(sent).toContain(line);
      expect(sent).not.toMatch(/PULLED-IN|Import failed/);
    },
  );
});

describe.each(TARGETS)("%s", (target) => {
  const native = { providers: { gemini: { mode: "native" } } };

  test("lists odd descriptions, and neither a user-only skill nor a SKILL.md among the resources", async () => {
    const built = await compile(
      {
        "skills/dashes/SKILL.md": '---\ndescription: "before --- after\\nsecond line"\n---\nBody',
        "skills/dashes/templates/SKILL.md": skill("inner-template"),
        "skills/secret/SKILL.md": skill("secret-task", "SECRET-BODY {{input}}", "disable-model-invocation: true"),
      },
      native,
    );
    const listed = await ask(target, "hello", usageOf(built, target));
    expect(listed.problems).toEqual([]);
    expect(listed.sent).toMatch(/before --- after\s+second line/);
    expect(listed.sent).not.toMatch(/inner-template|secret-task|SECRET-BODY/);
    expect((await ask(target, `${typed[target]("secret-task")} now`, usageOf(built, target))).sent).toContain(
      "SECRET-BODY",
    );
  });

  test("calls a command and a skill that were given one name", async () => {
    const built = await compile({
      "skills/ship/SKILL.md": skill("ship", "THE-SKILL"),
      "commands/ship.md": "# Ship\n\nTHE-COMMAND",
    });
    expect((await ask(target, typed[target]("ship"), usageOf(built, target))).sent).toContain("THE-SKILL");
    expect((await ask(target, typed[target]("ship-command"), usageOf(built, target))).sent).toContain("THE-COMMAND");
  });
});

test("Claude Code loads a folder of plugins, and fills in positions, folders and snippets", async () => {
  const built = await compile({
    "plugins/one/commands/git/go.md": "---\narguments: [who]\n---\nHi $who, $1x and $1. Ran !`echo snippet-ran`",
    "plugins/two/skills/s/SKILL.md": skill("s", "Open {{skill_dir}}/a.md", "slashCommand: other"),
    "plugins/two/skills/s/a.md": "a",
  });
  const usage = usageOf(built, "claude");
  expect((await ask("claude", "/one:git:go Ada two", usage)).sent).toContain("Hi Ada, $1x and two. Ran snippet-ran");
  for (const name of ["s", "other"])
    expect((await ask("claude", `/two:${name}`, usage)).sent).toContain(
      `Open ${built.out}/claude/plugins/two/skills/s/a.md`,
    );
});

test("a Gemini command runs a fixed snippet, under the shell policy", async () => {
  const { env } = usageOf(await compile({ "commands/go.md": "Ran !`echo snip''pet-2` for me@{{input}}" }), "gemini");
  const { sent } = await ask("gemini", "/go home", { env, args: ["--allowed-tools=run_shell_command(echo)"] });
  expect(sent).toContain("Ran snippet-2");
  expect(sent).toContain("for me@home");
});
