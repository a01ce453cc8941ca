import { describe, expect, test } from "vitest";
import { parseFrontmatter } from "../src/read/frontmatter.ts";
import { compile } from "./support/compile.ts";
import { skill, split } from "./support/files.ts";

const CLEAN = "---\nname: a\ndescription: Does it.\ntags: [x, y]\n---\nLine one\n\nLine two {{input}}\n";

test.each([
  ["a BOM", "SKILL.md", `\uFEFF${CLEAN}`],
  ["CRLF", "SKILL.md", CLEAN.replaceAll("\n", "\r\n")],
  ["blank lines first", "SKILL.md", `\n  \n${CLEAN}`],
  ["spaces at the ends of header lines", "SKILL.md", CLEAN.replace(/(---|: a|it\.|\])\n/g, "$1  \n")],
  ["no last newline", "SKILL.md", CLEAN.trimEnd()],
  ["other key spellings", "SKILL.md", CLEAN.replace("name", "Name").replace("description: ", "DESCRIPTION：")],
  ["a lower-case name", "skill.md", CLEAN],
  ["an upper-case name", "SKILL.MD", CLEAN],
])("%s gives the same output", async (_, name, text) => {
  expect((await compile({ [`a/${name}`]: text })).files).toEqual((await compile({ "a/SKILL.md": CLEAN })).files);
});

describe("values are taken as typed", () => {
  test.each([
    ["description: Ship: now", "Ship: now", true],
    ["description: Fix issue #12 first", "Fix issue #12 first", true],
    ['description: "Quoted" and more', '"Quoted" and more', true],
    ["description: 'It's here'", "It's here", true],
    ['description: "C:\\Users\\me"', "C:\\Users\\me", true],
    ["description: One\n  and: two", "One and: two", true],
    ["description: One\n  Context: two", "One Context: two", true],
    ["description:\n  Use when: asked", "Use when: asked", true],
    ["description: >-\n  Folded\n  text", "Folded text", false],
    ['description: "Quoted" # comment', "Quoted", false],
    ["argument-hint: [env] [tag]", "[env] [tag]", true],
    ["argument-hint: [file]", "[file]", true],
    ["tools: *", "*", true],
    ["version: 1.10", "1.10", false],
    ["version: 2024-01-05", "2024-01-05", false],
    ["name: 007", "007", false],
    ["model: sonnet # fast", "sonnet", false],
    ["metadata:\n  v: 1.10\n  n: 3", { v: "1.10", n: 3 }, false],
  ])("%j", (line, value, isRepaired) => {
    const { data, repairs } = parseFrontmatter(`---\n${line}\nother: true\n---\n`, "f");
    expect(Object.values(data)).toEqual([value, true]);
    expect(repairs.map((repair) => repair.line)).toEqual(isRepaired ? [2] : []);
  });
});

test.each([
  ["---js\n{ name: process.exit(1) }\n---\nx", "invalid-header", 1, /"js"/],
  ["---\nname: bad\nmetadata:\n  a: [1, 2\n b: {\n---\nx", "invalid-header", 5, /cannot be read/],
  ['---\nname: bad\ndescription: "never closed\n---\nx', "invalid-header", 3, /quote/],
  ["---\nname: bad\n  description: indented\n---\nx", "invalid-header", 2, /cannot be read/],
  ["---\nname: bad\n\nNo end", "invalid-header", 1, /no closing/],
  ["---yaml", "invalid-header", 1, /no closing/],
  ["---\nname: one\nname: two\n---\nx", "invalid-header", 3, /unique/],
  [Buffer.from("---\nname: bad\ndescription: café\n---\n", "latin1"), "not-utf8", 3, /UTF-8/],
  [Buffer.from("\uFEFF---\nname: bad\n---\n", "utf16le"), "not-utf8", 1, /UTF-8/],
  ["---\nslashCommand: a\nslash_command: b\n---\nx", "conflicting-keys", 3, /slashCommand and slash_command/],
  ["---\nenabled: maybe\n---\nx", "invalid-field", 2, /enabled/],
  ["---\nname: bad\ncompatibleProviders: codx\n---\nx", "unknown-provider", 3, /Did you mean "codex"/],
  ["---\nname: bad\n---\nx\n<!-- skillc:only codex -->\ny", "invalid-body", 5, /never closed/],
  ["", "invalid-body", 1, /neither/],
])("bad file %#: an error with its line, and the others still build", async (text, code, line, cause) => {
  const { ok, diagnostics, files } = await compile({ "bad/SKILL.md": text, "good/SKILL.md": skill("good") });
  expect(ok).toBe(false);
  expect(diagnostics.filter(({ severity }) => severity === "error")).toMatchObject([
    { code, file: "bad/SKILL.md", line, message: expect.stringMatching(cause) },
  ]);
  expect(files).toHaveProperty(["codex/skills/good/SKILL.md"]);
});

test.each([
  ["all", "claude codex gemini"],
  ["claude-sdk", "claude"],
  ["Codex-CLI, gemini-headless", "codex gemini"],
  ["[codex-appserver, iflow]", "codex"],
  ["opencode", ""],
  ["all\nisEnabled: false", ""],
  ["all\nproviders:\n  gemini-cli: { enabled: no }", "claude codex"],
])("compatibleProviders: %j", async (value, wanted) => {
  const { targets, ok } = await compile({ "a/SKILL.md": skill("a", "x", `compatible_providers: ${value}`) });
  expect(ok).toBe(true);
  expect(
    targets
      .filter(({ skills }) => skills === 1)
      .map(({ target }) => target)
      .join(" "),
  ).toBe(wanted);
  for (const { skills, filtered } of targets) expect(skills + filtered).toBe(1);
});

test("a missing description comes from the body, with a warning for a skill alone", async () => {
  const { files, diagnostics } = await compile({
    "skills/a/SKILL.md": "# Tidy up\nMore",
    "commands/b.md": "First\nparagraph.\n\nSecond.",
  });
  expect(["a", "b"].map((id) => split(files[`codex/skills/${id}/SKILL.md`]).header.description)).toEqual([
    "Tidy up",
    "First paragraph.",
  ]);
  expect(diagnostics).toMatchObject([{ code: "missing-description", file: "skills/a/SKILL.md" }]);
});

test("a licence comment before the header does not hide it", () => {
  expect(parseFrontmatter("<!-- MIT -->\n---\nenabled: no\n---\nBody", "f")).toMatchObject({
    data: { enabled: "no" },
    lines: { enabled: 3 },
    body: "<!-- MIT -->\n\nBody",
  });
});

test.each([
  ["--- yaml \na: b\n---\nBody", { a: "b" }, "Body"],
  ["---  \na: b\n-----\nBody", { a: "b" }, "Body"],
  ["---\n---\nBody", {}, "Body"],
  ["---\na: b\n---", { a: "b" }, ""],
  ["----\na: b\n---", {}, "----\na: b\n---"],
  ["--- two words\nBody", {}, "--- two words\nBody"],
])("the delimiters of %j", (text, data, body) => {
  const parsed = parseFrontmatter(text, "f");
  expect([parsed.data, parsed.body]).toEqual([data, body]);
});

test("the closing line is found at any offset", () => {
  for (let length = 1000; length < 1030; length++) {
    const a = "x".repeat(length);
    expect(parseFrontmatter(`---\na: ${a}\n----\nBody`, "f")).toMatchObject({ data: { a }, body: "Body" });
  }
});

test("a description's length is counted in characters", async () => {
  const build = (length) => compile({ "a/SKILL.md": `---\ndescription: ${"😀".repeat(length)}\n---\nx` });
  expect((await build(1024)).codes).toEqual([]);
  const long = await build(1025);
  expect(long.codes).toEqual(["long-description"]);
  expect([...split(long.files["claude/skills/a/SKILL.md"]).header.description]).toHaveLength(1025);
});

test("tool lists, unknown keys and the display name are kept", async () => {
  const { files } = await compile({
    "a/SKILL.md":
      "---\nname: 名字\ndescription: d\nallowed_tools: Read, Bash(git add *) Grep\nversion: 1.10\nteam: { size: 3 }\n---\nx",
  });
  expect(split(files["claude/skills/a/SKILL.md"]).header).toEqual({
    name: "a",
    description: "d",
    "allowed-tools": ["Read", "Bash(git add *)", "Grep"],
    version: "1.10",
    metadata: { "display-name": "名字" },
    team: { size: 3 },
  });
  expect(files["codex/skills/a/agents/openai.yaml"]).toBe("interface:\n  display_name: 名字\n");
});

test.each(["</example>\n", ""])(
  "a description goes on with examples that are not indented, up to a field: %j",
  (end) => {
    const examples = `<example>\nContext: A start\nuser: "Help: now"\n</example>\n\n<example>\nuser: "Again"\n${end}`;
    const { data } = parseFrontmatter(
      `---\nname: a\ndescription: Helps.\n\n${examples}tools: Read\ncolor: red\n---\nText.`,
      "a.md",
    );
    expect(data).toEqual({
      name: "a",
      description: expect.stringMatching(
        /^Helps\.\n<example> Context: A start user: "Help: now" <\/example>\n.*"Again"/,
      ),
      tools: "Read",
      color: "red",
    });
  },
);
