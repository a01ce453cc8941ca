// Holds the conformance cases against the Agent SDK's own list of hook events, keys and fields. For each client, each
// of them is either shown to work by a case, or reported to the user.
import { describe, expect, test } from "vitest";
import { CASES, pluginOf } from "../conformance/cases.ts";
import { compile } from "../support/compile.ts";
import { read } from "../support/files.ts";
import { PINNED } from "./harness.ts";

const TYPES = read(PINNED, "@anthropic-ai/claude-agent-sdk/sdk.d.ts")
  .replaceAll("\r", "")
  .replace(/\/\*\*[\s\S]*?\*\//g, "");

function fieldsOf(type, depth = "{4}") {
  const body = new RegExp(`declare type ${type} = [\\s\\S]*?\\n\\};`).exec(TYPES)?.[0] ?? "";
  return [...body.matchAll(new RegExp(`^ ${depth}(\\w+)\\??:`, "gm"))].map(([, name]) => name);
}

const EVENTS = /declare type HookEvent = (.*);/.exec(TYPES)[1].match(/\w+/g);
const HANDLERS = /^ {4}hooks\?: \{\n[\s\S]*?^ {4}\};/m.exec(TYPES)[0];
const HANDLER_TYPES = [...HANDLERS.matchAll(/type: '(\w+)'/g)].map(([, type]) => type);
const HANDLER_KEYS = [...new Set([...HANDLERS.matchAll(/^ {16}(\w+)\??:/gm)].map(([, key]) => key))];

const textOf = (testCase) => JSON.stringify(pluginOf(testCase));
const mentions = (testCase, word) => new RegExp(`\\b${word}\\b`).test(textOf(testCase));

test("the lists are read, and the table is large enough", () => {
  expect([EVENTS.length, HANDLER_TYPES.length, HANDLER_KEYS.length]).toEqual([35, 5, 20]);
  expect(fieldsOf("StopHookInput")).toContain("stop_hook_active");
  expect(new Set(CASES.map(({ title }) => title)).size).toBe(CASES.length);
  expect(CASES.length).toBeGreaterThanOrEqual(80);
});

test("each event, type and key of a hook is in a case", () => {
  const all = [...EVENTS, ...HANDLER_TYPES, ...HANDLER_KEYS];
  expect(all.filter((word) => !CASES.some((testCase) => mentions(testCase, word)))).toEqual([]);
});

describe.each(["codex", "gemini"])("on %s", (target) => {
  async function reportsOf(event, handler) {
    const hooks = { [event]: [{ hooks: [{ type: "command", command: "true", ...handler }] }] };
    const { diagnostics } = await compile(pluginOf({ hooks }), { targets: [target] });
    return diagnostics.filter(({ hook }) => hook).map(({ message }) => message);
  }

  test("a key that skillc has never heard of is reported", async () => {
    expect(await reportsOf("Stop", { later: true })).toEqual([expect.stringContaining("`later`")]);
  });

  test.each(EVENTS)("each field of %s is in a case, or reported", async (event) => {
    const always = await reportsOf(event, {});
    const fields = [
      ...["BaseHookInput", `${event}HookInput`, "SyncHookJSONOutput", "AsyncHookJSONOutput"].flatMap((type) =>
        fieldsOf(type),
      ),
      ...fieldsOf(`${event}HookSpecificOutput`, "{4,8}"),
    ];
    const uncovered = [];
    for (const field of always.some((message) => message.includes("left out")) ? [] : fields) {
      const isTried = CASES.some((testCase) => mentions(testCase, field));
      if (!isTried && (await reportsOf(event, { command: `jq .${field}` })).length === always.length)
        uncovered.push(field);
    }
    expect(uncovered).toEqual([]);
  });
});
