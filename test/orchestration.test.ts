// What exec and eval refuse before any client starts, and the checks on an answer.
import { expect, test } from "vitest";
import { judge } from "../src/features/eval/checks.ts";
import { evaluate, exec } from "../src/index.ts";
import { compile } from "./support/compile.ts";
import { EXAMPLE, folder, skill, snapshot } from "./support/files.ts";

const flow = (...steps) => ({
  "flow.json": JSON.stringify({
    description: "d",
    orchestration_config: { steps: steps.map((step) => ({ promptTemplate: "p", ...step })) },
  }),
});
const withClients = (...names) => {
  const HOME = folder(
    Object.fromEntries(names.map((name) => [`bin/${name}`, { text: '#!/bin/sh\n: > "$HOME/started"', mode: 0o755 }])),
  );
  return { env: { HOME, PATH: `${HOME}/bin` } };
};

test.each([
  [[{ name: "one" }, { name: "two", dependsOn: ["onee"] }], 'Did you mean "one"?'],
  [
    [
      { name: "a", promptTemplate: "{{steps.b}}" },
      { name: "b", dependsOn: "a" },
    ],
    "a → b → a",
  ],
  [[{ name: "a" }, { name: "a" }], "Two steps"],
  [[{ name: "a", providerId: "gemni" }], 'Did you mean "gemini"?'],
  [[{ name: "a", providerId: "iflow" }], "A step runs on claude, codex, gemini"],
])("a graph that cannot run is refused when compiling: %#", async (steps, message) => {
  expect((await compile(flow(...steps))).diagnostics).toMatchObject([
    { severity: "error", message: expect.stringContaining(message) },
  ]);
});

test("in one client, steps come in an order that works", async () => {
  const { files } = await compile(flow({ name: "last", promptTemplate: "Use {{steps.first}}" }, { name: "first" }));
  expect(files["codex/skills/flow/SKILL.md"]).toMatch(
    /skillc exec flow[\s\S]*Step 1: first[\s\S]*Step 2: last[\s\S]*Use <result of step "first">/,
  );
});

test("a missing client is reported before any step starts", async () => {
  const user = withClients("claude");
  const { diagnostics } = await exec({ ...user, source: EXAMPLE, skill: "cross-review", input: "x" });
  expect(diagnostics).toMatchObject([{ code: "client-missing", hint: expect.stringContaining("@openai/codex") }]);
  expect(snapshot(user.env.HOME)).not.toHaveProperty(["started"]);
});

test("a client that says nothing has failed", async () => {
  expect(await exec({ ...withClients("claude"), source: EXAMPLE, skill: "pr-review" })).toMatchObject({
    ok: false,
    steps: [{ status: "failed" }],
  });
});

test("eval counts its runs first: each case on each client that has its skill", async () => {
  const source = folder({
    "skills/a.md": skill("a", "x", "compatibleProviders: codex"),
    "evals/x.yaml": "- { prompt: p, skill: a }\n- { prompt: p, checks: [contains: x] }",
  });
  expect(await evaluate({ ...withClients("claude", "codex"), source, runs: 3, dryRun: true })).toMatchObject({
    ok: true,
    planned: 9,
    diagnostics: [{ code: "client-missing", severity: "warning" }],
  });
});

test.each([
  ["prompt: p", "cannot fail"],
  ["prompt: p\ntrigers: a", 'Did you mean "triggers"?'],
  ["prompt: p\ntriggers: a\nnotTriggers: a", "both"],
  ["prompt: p\ntriggers: aa", 'no skill "aa"'],
  ["prompt: p\nchecks: [regex: '(']", "not a regular expression"],
  ["prompt: p\nskill: a\nfiles: { ../out: x }", "files"],
])("the case %j is refused", async (text, message) => {
  const { diagnostics } = await evaluate({
    ...withClients("codex"),
    targets: ["codex"],
    source: folder({ "skills/a.md": skill("a"), "evals/x.yaml": text }),
  });
  expect(diagnostics).toMatchObject([{ file: "evals/x.yaml", message: expect.stringContaining(message) }]);
});

test.each([
  [
    { json: { items: [{ n: "number", kind: "bug" }] } },
    'Here:\n```json\n{"items":[{"n":1,"kind":"bug","more":0}]}\n```',
    true,
  ],
  [{ json: { items: [{ n: "number" }] } }, '{"items":[{"n":1},{"n":"2"}]}', false],
  [{ json: { a: "any" } }, "{}", false],
  [{ json: "object" }, "no", false],
  [{ regex: "^b$" }, "a\nb", true],
  [{ notContains: "a" }, "a", false],
  [{ script: "grep -q yes" }, "yes", true],
  [{ script: "grep -q yes" }, "$(echo y)es", false],
])("%j on %j is %s", async (check, answer, passed) => {
  expect(await judge(check, answer, {})).toMatchObject([{ passed }]);
});
