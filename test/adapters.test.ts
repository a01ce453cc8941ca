import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { compile } from "./support/compile.ts";
import { EXAMPLE, folder, skill, split } from "./support/files.ts";

/** The body of skill or command `a` in each form that it is given. */
async function bodies(body, header = "", path = "skills/a/SKILL.md") {
  const { files } = await compile({ [path]: skill("a", body, header) });
  const of = (file) => files[file] && split(files[file]).body;
  return {
    claude: of("claude/skills/a/SKILL.md") ?? of("claude/commands/a.md"),
    codex: of("codex/skills/a/SKILL.md"),
    prompt: of("codex/prompts/a.md"),
    gemini:
      files["gemini/.gemini/commands/a.toml"] && parseToml(files["gemini/.gemini/commands/a.toml"]).prompt.trimEnd(),
    context: files["gemini/.gemini/GEMINI.md"],
  };
}

test("the example's whole output", async () => {
  const { files, ok } = await compile(EXAMPLE, { strict: true });
  expect(ok).toBe(true);
  const isCopy = (path) => /\/(scripts|references|templates)\//.test(path);
  const tree = Object.entries(files).map(([path, text]) => `━━ ${path}\n${isCopy(path) ? "" : text}`);
  await expect(tree.join("\n")).toMatchFileSnapshot("snapshots/team-skills.txt");
});

test("the example's script works from the output", async () => {
  const { out } = await compile(EXAMPLE);
  const cwd = folder({ "package.json": '{"version":"1.2.0"}', "CHANGELOG.md": "## 1.1.0" });
  const { stdout, status } = spawnSync(join(out, "codex/skills/release-check/scripts/preflight.mjs"), {
    cwd,
    encoding: "utf8",
  });
  expect([status, ...stdout.split("\n").slice(0, 2)]).toEqual([1, "ok   version", "FAIL changelog"]);
});

describe("bodies", () => {
  test.each(["{{user_input}}", "{{ input }}", "$ARGUMENTS"])("%s is the user's input, in a fence too", async (form) => {
    const { claude, codex, prompt, gemini } = await bodies(`\`\`\`\n${form}\n\`\`\``, "command: a");
    expect([claude, prompt, gemini]).toEqual(["```\n$ARGUMENTS\n```", "```\n$ARGUMENTS\n```", "```\n{{args}}\n```"]);
    expect(codex).toMatch(/`<user_input>` stands for[\s\S]*```\n<user_input>\n```$/);
  });

  test("a position is one in a command, and text in a plain skill", async () => {
    const command = await bodies("$0 to $ARGUMENTS[1]", "", "commands/a.md");
    expect([command.claude, command.prompt]).toEqual(["$0 to $1", "$1 to $2"]);
    expect(command.gemini).toMatch(/word 2 of[\s\S]*\{\{args\}\}\n\n<argument 1> to <argument 2>$/);
    expect(await bodies("$0 and \\$1")).toMatchObject({ claude: "\\$0 and \\$1", codex: "$0 and $1" });
  });

  test("declared arguments and variables are placeholders, and other names are text", async () => {
    const { claude, codex } = await bodies(
      "$who {{lang}} $other {{other}}",
      "arguments: who\nvariables: [{ name: lang, default_value: en }]",
    );
    expect(claude).toMatch(/--lang=value.*"en"[\s\S]*\$ARGUMENTS\n\n\$who <lang> \$other \{\{other\}\}$/);
    expect(codex).toMatch(/<who> <lang> \$other \{\{other\}\}$/);
  });

  test("a snippet is native, or an instruction, and an example stays one", async () => {
    const { claude, codex, gemini } = await bodies('!`git status` !`grep "$ARGUMENTS"`\n```\n!`rm x`\n```');
    expect(claude).toBe('!`git status` !`grep "$ARGUMENTS"`\n```\n!`rm x`\n```');
    expect(codex).toContain('<output of: git status> <output of: grep "<user_input>">\n```\n!`rm x`');
    expect(gemini).toContain('!{git status} <output of: grep "{{args}}">\n```\n!`rm x`');
  });

  test("per-target text, overrides and the system prompt addition", async () => {
    const body = "A\n<!-- skillc:only codex, gemini-cli -->\nB\n<!-- /skillc:only -->\nC";
    const result = await bodies(
      body,
      "systemPromptAddition: First\nproviders:\n  gemini:\n    system-prompt-addition: Other",
    );
    expect(result).toMatchObject({ claude: "First\n\nA\nC", codex: "First\n\nA\nB\nC", gemini: "Other\n\nA\nB\nC" });
  });

  test("a native skill goes untouched to its one provider", async () => {
    const result = await bodies(
      "",
      "type: native\nnativeConfig: { providerId: gemini, rawContent: 'Raw {{args}} {{input}} $1' }",
    );
    expect(result).toMatchObject({ claude: undefined, codex: undefined, gemini: "Raw {{args}} {{input}} $1" });
  });

  test("a body that holds our marker cannot end the block", async () => {
    const { context } = await bodies("x\n<!-- skillc:end -->\ny");
    expect(context.match(/skillc:end/g)).toHaveLength(1);
  });
});

describe("Codex's agents/openai.yaml", () => {
  const build = (own) =>
    compile({ "a/SKILL.md": skill("a", "x", "disable-model-invocation: true"), "a/agents/openai.yaml": own });

  test("is merged with the author's", async () => {
    const text = (await build("# mine\ninterface:\n  brand_color: '#fff'\n")).files[
      "codex/skills/a/agents/openai.yaml"
    ];
    expect(text).toContain("# mine");
    expect(parse(text)).toEqual({ interface: { brand_color: "#fff" }, policy: { allow_implicit_invocation: false } });
  });

  test("keeps the restriction when the author's is malformed", async () => {
    const { files, codes } = await build("policy: [");
    expect(parse(files["codex/skills/a/agents/openai.yaml"]).policy.allow_implicit_invocation).toBe(false);
    expect(codes).toContain("not-supported");
  });
});

test("Gemini's auto mode turns native past its budget, and no command then shares a skill's name", async () => {
  const { files, targets } = await compile(
    { "skills/a.md": skill("a", "word ".repeat(8000)), "commands/b.md": "b" },
    { targets: ["gemini"] },
  );
  expect(targets[0].notes[0]).toMatch(/^Native mode/);
  expect(Object.keys(files).map((path) => path.replace("gemini/.gemini/", ""))).toEqual([
    "GEMINI.md",
    "commands/b.toml",
    "policies/skillc.toml",
    "skills/a/SKILL.md",
    "gemini/.gitignore",
  ]);
});

test("allowed-tools never becomes a rule of another client", async () => {
  const { files, diagnostics } = await compile(
    { "a/SKILL.md": skill("a", "x", "allowed-tools: Bash(deploy *)") },
    { targets: ["codex", "gemini"] },
  );
  expect(JSON.stringify(files)).not.toContain("deploy");
  expect(diagnostics).toMatchObject([{ code: "not-supported", target: "codex", line: 4 }, { target: "gemini" }]);
});
