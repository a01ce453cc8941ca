// These files are made from the code's own tables. `npm test -- -u` writes them again.
import Ajv from "ajv";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { COMMANDS, GLOBAL_OPTIONS } from "../src/cli/commands.ts";
import { CATALOGUE } from "../src/model/catalogue.ts";
import { FEATURES } from "../src/model/features.ts";
import { LIMITS } from "../src/model/limits.ts";
import { ADAPTERS } from "../src/registry.ts";
import { grouped } from "../src/util/wording.ts";
import { jsonSchemas } from "../tools/json-schema.ts";
import { CASES, TOPICS } from "./conformance/cases.ts";
import { FORMAT_CASES } from "./conformance/formats.ts";
import { EXAMPLE, REPO, read } from "./support/files.ts";

const LEVELS = { native: "native", emulated: "emulated", none: "not available" };
const row = (cells) => `| ${cells.join(" | ")} |`;

async function supportTable(cell) {
  const tables = await Promise.all(ADAPTERS.map(async (adapter) => (await adapter.target()).support));
  const rows = Object.entries(FEATURES).map(([feature, title]) =>
    row([title, ...tables.map((table) => cell(table[feature]))]),
  );
  return [
    row(["Feature", ...ADAPTERS.map(({ id }) => `\`${id}\``)]),
    `|${"---|".repeat(ADAPTERS.length + 1)}`,
    ...rows,
  ].join("\n");
}

const CLIENTS = ["claude", "codex", "gemini"];

function conformanceCell(differs, id) {
  const describe = ({ says, note, refuses, summary }) =>
    `${refuses ? "error" : note ? "note" : "warning"}: ${summary ?? [refuses ?? note ?? says].flat().join("; ")}`;
  const published = differs[`${id} published`];
  return (differs[id] ? describe(differs[id]) : "same") + (published ? `. Published, ${describe(published)}` : "");
}

test("docs/support.md", async () => {
  const table = await supportTable(({ level, note }) => (note ? `**${LEVELS[level]}**: ${note}` : LEVELS[level]));
  const tableOf = (cases) => {
    const rows = cases.map(({ title, differs = {} }) =>
      row([title, ...CLIENTS.map((id) => conformanceCell(differs, id))].map((cell) => cell.replaceAll("|", "\\|"))),
    );
    return `${[row(["Case", ...CLIENTS.map((id) => `\`${id}\``)]), "|---|---|---|---|", ...rows].join("\n")}\n`;
  };
  const topics = Object.entries(TOPICS).map(([topic, cases]) => `### ${topic}\n\n${tableOf(cases)}`);
  const page = `# What each target supports

This page is generated from the adapters' own tables, and from the cases of the conformance suite. [Targets](targets.md) and
[Plugins](plugins.md) explain each form.

${table}

## Hooks and tool lists, case by case

Real Claude Code runs each of these ${CASES.length} cases from its source. Each client then runs the compiled plugin as a session, as
a project install and as a published plugin, and Codex also with its newest model's tools. "Same" means the same files in the project, the same marked words sent to a
stand-in model, and the same number of turns. Any other cell quotes skillc's diagnostic. \`--verbose\` shows notes.

${topics.join("\n")}
## Other clients' formats, case by case

The client that a source was written for runs each of these. The rest is as above.

${tableOf(FORMAT_CASES)}`;
  await expect(page).toMatchFileSnapshot("../docs/support.md");
});

test("docs/diagnostics.md", async () => {
  const entries = Object.entries(CATALOGUE).map(
    ([code, [severity, meaning, fix]]) =>
      `## ${code}\n\nUsually ${severity === "info" ? "a note" : severity === "error" ? "an error" : "a warning"}. ${meaning} ${fix.replace(/<!--.*-->/, "`$&`")}\n`,
  );
  const page = `# Diagnostics\n\nThis page is generated from the catalogue of codes. [Check](check.md#severities) says how to change a severity.\n\n${entries.sort().join("\n")}`;
  await expect(page).toMatchFileSnapshot("../docs/diagnostics.md");
});

test.each([
  ["config", parse(read(REPO, "examples/guarded-repo/skillc.yaml")), { target: "codex" }],
  [
    "frontmatter",
    { ...JSON.parse(read(EXAMPLE, "skills/translate.json")), "allowed-tools": "Read, Grep", version: 1.5, mine: 1 },
    { "user-invocable": [] },
  ],
])("schemas/%s.json", async (name, good, bad) => {
  const schema = jsonSchemas()[name];
  const validate = new Ajv({ strict: false, unicodeRegExp: true }).compile(schema);
  expect([validate(good), validate.errors, validate(bad)]).toEqual([true, null, false]);
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../schemas/${name}.json`);
});

test("docs/cli.md", async () => {
  const options = (list) =>
    ["| Option | Does |", "|---|---|", ...list.map(([flag, text]) => row([`\`${flag}\``, text]))].join("\n");
  const commands = COMMANDS.map(
    ({ usage, description, options: own }) =>
      `## ${usage.split(" ")[0]}\n\n\`skillc ${usage}\`\n\n${description}.\n\n${options(own)}\n`,
  );
  const page = `# The command line

This page is generated from the table of commands. A source defaults to the current folder, and \`--target\` to the
config's targets, and else to ${ADAPTERS.filter(({ isDefault }) => isDefault)
    .map(({ id }) => `\`${id}\``)
    .join(", ")}.

The exit status is 0 for success, 1 for errors and 2 for wrong usage. \`run\` passes on the client's. Results go to stdout,
and progress and diagnostics to stderr. Colour is used only on a terminal, and not with \`NO_COLOR\`.

Every command takes these:

${options(GLOBAL_OPTIONS)}

The JSON object is \`{ ok, diagnostics: [{ code, severity, message, hint?, file?, line?, skill?, target?, hook? }], ... }\`, with the
fields of [the library's result](library.md). A relative \`file\` starts at the result's \`root\`.

${commands.join("\n")}`;
  await expect(page).toMatchFileSnapshot("../docs/cli.md");
});

test("the README's support table", async () => {
  expect(read(REPO, "README.md")).toContain(await supportTable(({ level }) => LEVELS[level]));
});

test("docs/format.md states each limit", () => {
  const page = read(REPO, "docs/format.md").split("## Limits")[1];
  for (const limit of Object.values(LIMITS)) {
    expect(page).toContain(
      limit % 2 ** 20 === 0
        ? `${grouped(limit / 2 ** 20)} MB`
        : limit % 1024 === 0
          ? `${limit / 1024} KB`
          : grouped(limit),
    );
  }
});
