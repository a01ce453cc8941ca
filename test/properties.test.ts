// Seeded properties, and fuzzing of the parsers that we wrote. RUNS=5000 tries more.
import { join } from "node:path";
import fc from "fast-check";
import fs from "fs-extra";
import matter from "gray-matter";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { syntax } from "../adapters/claude/source-syntax.ts";
import { parseBody } from "../src/body/parse.ts";
import { repaired } from "../src/features/check/fix.ts";
import { SkillcError } from "../src/model/diagnostic.ts";
import { parseFrontmatter } from "../src/read/frontmatter.ts";
import { splitList } from "../src/util/lists.ts";
import { cleanText } from "../src/util/text.ts";
import { editShared } from "../src/write/shared.ts";
import { compile } from "./support/compile.ts";
import { folder, put, skill, snapshot, split } from "./support/files.ts";

const runs = (usual) => ({ seed: 9, numRuns: Number(process.env.RUNS ?? usual) });
const textOf = (pieces, maxLength = 14) =>
  fc
    .array(
      fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: "grapheme", maxLength: 2 })),
      { maxLength },
    )
    .map((parts) => parts.join(""));
const piecesOf = (text) => text.split("|");

const YAML_HAZARDS = piecesOf(
  "---| |\n|\t|: | #|\"|'|\\|[|]|{|}|- |*|&|!|%|@|`|>|no|null|1.10|0x1f|1e3|2024-01-05|12:30|~|<<|=|\u2028|\u0085|\u007f|\uFEFF|\u00a0|word|审查",
);
const TEXT_HAZARDS = piecesOf(
  " |\n|$5|$1.|$|$HOME|$ARGUMENTS_X|{{args}}|{{x}}|{|}|!{|@{|@a|!|@|'''|\"\"\"|'|\\ |```|---|\t|\u001b|word|<!-- skillc:end -->",
);
const PLACEHOLDERS = piecesOf(
  "{{input}}|$ARGUMENTS|$0|$ARGUMENTS[1]|$who|\\$1|{{skill_dir}}|${CLAUDE_PLUGIN_ROOT}| !`ls`|../x|\\|[1]",
);

test("any header and text parse back to the same on each target", async () => {
  const description = textOf(YAML_HAZARDS)
    .map((text) => text.trim())
    .filter(Boolean);
  const body = textOf(TEXT_HAZARDS)
    .map((text) => `a${text}z`)
    .filter((text) => !/\r|\0|\s!`|```!/.test(text));
  const property = fc.asyncProperty(
    description,
    textOf(YAML_HAZARDS, 4),
    body,
    async (description, extra, promptTemplate) => {
      const source = {
        "a.json": JSON.stringify({ description, promptTemplate, metadata: { extra, [`k${extra}`]: "v" } }),
      };
      const { files, ok } = await compile(source, { targets: ["claude", "codex", "gemini", "agents"] });
      expect(ok).toBe(true);
      for (const target of ["claude", "codex", "agents"]) {
        const text = files[`${target}/skills/a/SKILL.md`];
        const header = { name: "a", description, metadata: { extra, [`k${extra}`]: "v" } };
        // Two parsers, of YAML 1.2 and 1.1, and no early end for a client that looks for the first three dashes.
        expect([split(text).header, matter(text, {}).data, text.indexOf("---", 3)]).toEqual([
          header,
          header,
          text.indexOf("\n---\n") + 1,
        ]);
        expect(
          target === "claude"
            ? split(text)
                .body.replace(/(?<!\\)\\\$(?=\d|ARGUMENTS)/g, "$")
                .replaceAll("\u2060", "")
            : split(text).body,
        ).toBe(promptTemplate);
      }
      const { prompt } = parseToml(files["gemini/.gemini/commands/a.toml"]);
      expect([prompt.replaceAll("!{}", ""), /[!@]\{|\{\{args\}\}/.test(prompt.replaceAll("!{}", "_"))]).toEqual([
        `${promptTemplate}\n`,
        false,
      ]);
      expect(files["gemini/.gemini/skillc/context/a.md"] ?? files["gemini/.gemini/GEMINI.md"]).toContain(
        promptTemplate,
      );
    },
  );
  await fc.assert(property, runs(80));
});

test("a compiled plugin compiles again to the same thing", async () => {
  const header = fc.subarray([
    "arguments: who",
    "slashCommand: other",
    "variables: [v]",
    "allowed-tools: Bash(a b), mcp__s__t",
    "version: 1.10",
    "when_to_use: now",
    "disable-model-invocation: yes",
  ]);
  const body = textOf([...TEXT_HAZARDS, ...PLACEHOLDERS]).map((text) => `a${text}z`.replaceAll("\0", ""));
  const property = fc.asyncProperty(header, body, async (fields, text) => {
    const document = (name) => skill(name, text, fields.join("\n"));
    const source = {
      "skills/x/SKILL.md": document("Nice Name"),
      "skills/x/r.txt": "r",
      "commands/git/c.md": document("c").replace("slashCommand: other\n", ""),
      "agents/g.md": document("g"),
      ".mcp.json": '{"s":{"command":"node","args":["${CLAUDE_PLUGIN_ROOT}/s.js"]}}',
      "s.js": "",
    };
    const first = await compile(source, { targets: ["claude"] });
    expect((await compile(join(first.out, "claude"), { targets: ["claude"] })).files).toEqual(first.files);
  });
  await fc.assert(property, runs(60));
});

test("an incremental build equals a clean one", async () => {
  const contents = {
    "skills/a/SKILL.md": [
      skill("a"),
      skill("b2", "@word"),
      skill("a", "long ".repeat(9000)),
      skill("a", "x", "disable-model-invocation: true"),
    ],
    "skills/a/r/x.md": ["x", "[b](../../b/SKILL.md)"],
    "skills/b/SKILL.md": [skill("b", "[a](../a/SKILL.md)"), skill("b", "x", "context: fork")],
    "commands/a.md": ["# A", "# A $0"],
    "hooks/hooks.json": ["one", "two"].map((command) => JSON.stringify({ Stop: [{ hooks: [{ command }] }] })),
    ".mcp.json": ['{"s":{"command":"a"}}', '{"t":{"command":"${A}"},"s":{"command":"b"}}'],
    "skills/imagegen.md": ["# I"],
  };
  const state = fc.record(
    Object.fromEntries(Object.entries(contents).map(([path, texts]) => [path, fc.constantFrom(...texts)])),
    { requiredKeys: ["skills/b/SKILL.md"] },
  );
  const property = fc.asyncProperty(fc.array(state, { minLength: 2, maxLength: 4 }), async (states) => {
    const [source, out] = [folder(), folder()];
    for (const files of states) {
      fs.emptyDirSync(source);
      await compile(put(source, files), { out });
    }
    expect(snapshot(out)).toEqual(snapshot((await compile(source)).out));
  });
  await fc.assert(property, runs(30));
});

/** The result, or undefined for a refusal of ours. Anything else fails the test. */
function orRefusal(work) {
  try {
    return work();
  } catch (error) {
    expect(error).toBeInstanceOf(SkillcError);
    return undefined;
  }
}

test("any header is read or refused, and its repair reads the same", () => {
  const pieces = [
    ...YAML_HAZARDS,
    ...piecesOf("\nname: |\ndescription: |\ntools: |\nmetadata:\n  a: |\n  |\r\n|\n__proto__: |&a |*a|!!binary |? "),
  ];
  const property = fc.property(textOf(pieces, 20), (header) => {
    const text = `---\nx: 1${header}\n---\nBody`;
    const read = orRefusal(() => parseFrontmatter(cleanText(text), "f.md"));
    if (read) expect(parseFrontmatter(cleanText(repaired(text, "f.md")), "f.md").data).toEqual(read.data);
  });
  fc.assert(property, runs(1500));
});

test("any body is parsed or refused, and keeps its letters", () => {
  const context = {
    place: {},
    base: "",
    takesInput: true,
    takesPositions: true,
    arguments: ["who"],
    variables: ["v"],
    providerNames: String,
    syntax,
  };
  const flat = (segments) => segments.map((segment) => segment.text ?? flat(segment.parts ?? [])).join("");
  const property = fc.property(
    textOf([...TEXT_HAZARDS, ...PLACEHOLDERS, "```!\n", "<!-- skillc:only a -->", "<!-- /skillc:only -->", "字"], 30),
    (body) => {
      const segments = orRefusal(() => parseBody(body, context));
      if (segments) expect(flat(segments).split("字").length).toBe(body.split("字").length);
    },
  );
  fc.assert(property, runs(1500));
});

test("any tool list loses nothing but its separators", () => {
  const bare = (text) => text.replace(/[\s,，、]/g, "");
  fc.assert(
    fc.property(
      textOf(piecesOf("Bash|(|)| |,|*|{|}|\n")),
      (text) => bare(splitList(text, true).join("")) === bare(text),
    ),
    runs(1000),
  );
});

test.each([
  [
    "GEMINI.md",
    textOf(piecesOf("\n|\r\n|text|\uFEFF|<!-- skillc:begin -->|<!-- skillc:end -->| ")),
    [{ kind: "text", value: "Ours\n\nmore" }],
  ],
  [
    "settings.json",
    fc
      .tuple(
        fc.constantFrom(
          "{_}",
          '{_"x"_:_1_}',
          '{_"x":[_],_}',
          '{_"a"_:_{_"list"_:_[_]_}_}',
          '{_"a":{_"list":[_1_,_]_,_"y":{}_}_,_"z":"}"_}',
          '{"a":1}',
          "[_]",
          "{_",
        ),
        fc.array(fc.constantFrom("", " ", "\n", "\r\n\t", " // c, ]\n", "/* } */"), { minLength: 12, maxLength: 12 }),
      )
      .map(([shape, gaps]) => shape.replace(/_/g, () => gaps.pop() ?? "")),
    [
      { kind: "item", at: ["a", "list"], value: { n: 1 } },
      { kind: "item", at: ["a", "list"], value: "two" },
      { kind: "key", at: ["b", "c"], value: [1] },
    ],
  ],
  [
    "config.toml",
    fc
      .tuple(
        fc.shuffledSubarray([
          "x = 1",
          "# note",
          "",
          "",
          "[f] # c",
          "y = 'z'",
          "[s.mine]",
          't = """\n[s.ours]\n"""',
          "[[list]]",
          "f.q = 2",
          "m = [\n[1]\n]",
        ]),
        fc.constantFrom("\n", "\r\n"),
        fc.boolean(),
      )
      .map(([lines, end, isEnded]) => lines.join(end) + (isEnded ? end : "")),
    [
      { kind: "key", at: ["s", "ours"], value: { command: "a\nb", env: { A: "1" } } },
      { kind: "key", at: ["f", "flag"], value: false },
    ],
  ],
])("in any %s, entries go in and come out again with every byte kept, or it is refused", (file, texts, entries) => {
  let accepted = 0;
  const property = fc.property(texts, (text) => {
    const added = orRefusal(() => editShared(text, undefined, entries, file, {}));
    if (!added) return;
    accepted++;
    expect(editShared(added.text, added.record, entries, file, {}).text).toBe(added.text);
    expect(editShared(added.text, added.record, [], file, {}).text).toBe(text);
  });
  fc.assert(property, runs(500));
  expect(accepted).toBeGreaterThan(100);
});
