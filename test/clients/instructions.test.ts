// Instructions that are too long for one hook.
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile, skillc, start } from "../support/compile.ts";
import { folder, put, read } from "../support/files.ts";
import { ask } from "./harness.ts";
import { madeUpUser, prompting } from "./users.ts";

const SOURCE = { "skillc.yaml": "name: pack\ninstructions: rules.md", "rules.md": "A rule.\n".repeat(4000) };
const PART = /(?<=Instructions of pack, part )\d/g;
const PARTS = ["1", "2", "3", "4"];

/** Each part's hook starts later than that of the next part. */
async function orderFor(edit) {
  const { out } = await compile(SOURCE, { targets: ["claude"] });
  const file = JSON.parse(read(out, "claude/hooks/hooks.json"));
  for (const [index, { hooks }] of file.hooks.SessionStart.entries())
    hooks[0].command = `sleep ${(PARTS.length - index) / 2}; ${edit(hooks[0].command)}`;
  put(out, { "claude/hooks/hooks.json": JSON.stringify(file) });
  const { sent } = await ask("claude", "hello", { args: ["--plugin-dir", join(out, "claude")] });
  return sent.match(PART);
}

test("Claude Code gets the parts in their order, whichever hook starts first", async () => {
  expect(await orderFor((command) => command)).toEqual(PARTS);
});

test("without Node it gets them all, in the order in which their hooks end", async () => {
  expect(await orderFor((command) => command.replace(/^node/, "no-such-program"))).toEqual(PARTS.toReversed());
});

test("Codex gets those of a published plugin in their order", async () => {
  const user = await madeUpUser({ codex: () => "done" });
  const out = folder({}, "published");
  await skillc(["publish", folder(SOURCE), "-t", "codex", "--out", out, "--version=1.0.0"], user);
  await start("codex", ["plugin", "marketplace", "add", out], user);
  await start("codex", ["plugin", "add", "pack@pack"], user);
  await start("codex", [...prompting.codex("hello"), "--dangerously-bypass-hook-trust"], user);
  expect(user.sent("codex").match(PART)).toEqual(PARTS);
});
