// The keys of a plugin that only Claude Code has.
import { expect, test } from "vitest";
import { grantsOf } from "../src/features/shared/consent.ts";
import { locate } from "../src/files/locate.ts";
import { load } from "../src/pipeline.ts";
import { compile } from "./support/compile.ts";
import { folder } from "./support/files.ts";
import { manifest } from "./support/plugins.ts";

const messagesFor = ({ diagnostics }, target) =>
  diagnostics.flatMap((found) => (found.target === target ? `${found.severity} ${found.message}` : [])).join("\n");

test("the keys of a hooks file and of its groups pass through, and the other targets report them", async () => {
  const hooks = {
    description: "Ours",
    modules: ["./register.js"],
    hooks: { Stop: [{ later: 1, hooks: [{ type: "command", command: "exit 0" }] }] },
  };
  const result = await compile({
    ...manifest({ displayName: "The Kit" }),
    "hooks/hooks.json": JSON.stringify(hooks),
    "hooks/register.js": "",
  });
  expect(JSON.parse(result.files["claude/hooks/hooks.json"])).toEqual(hooks);
  for (const pattern of [/^warning.*modules/m, /later/, /^info.*displayName/m])
    expect(messagesFor(result, "codex")).toMatch(pattern);
  expect(messagesFor(result, "claude")).toBe("");
});

test("a module is found from the output's hooks file, and needs a user's consent", async () => {
  const source = folder({
    ...manifest({ hooks: "./config/hooks.json" }),
    "config/hooks.json": '{"modules":["./register.js"]}',
    "config/register.js": "Module",
  });
  const { files } = await compile(source, { targets: ["claude"] });
  expect([JSON.parse(files["claude/hooks/hooks.json"]).modules, files["claude/config/register.js"]]).toEqual([
    ["../config/register.js"],
    "Module",
  ]);
  expect(grantsOf((await load(locate(source, "."))).source.packages)).toEqual([expect.stringContaining("register.js")]);
});
