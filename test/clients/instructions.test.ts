// Instructions that are too long for one hook.
import { join } from "node:path";
import { expect, test } from "vitest";
import { compile } from "../support/compile.ts";
import { put, read } from "../support/files.ts";
import { ask } from "./harness.ts";

const PARTS = ["1", "2", "3", "4"];

/** Each part's hook starts later than that of the next part. */
async function orderFor(edit) {
  const { out } = await compile(
    { "skillc.yaml": "name: pack\ninstructions: rules.md", "rules.md": "A rule.\n".repeat(4000) },
    { targets: ["claude"] },
  );
  const file = JSON.parse(read(out, "claude/hooks/hooks.json"));
  for (const [index, { hooks }] of file.hooks.SessionStart.entries())
    hooks[0].command = `sleep ${(PARTS.length - index) / 2}; ${edit(hooks[0].command)}`;
  put(out, { "claude/hooks/hooks.json": JSON.stringify(file) });
  const { sent } = await ask("claude", "hello", { args: ["--plugin-dir", join(out, "claude")] });
  return sent.match(/(?<=Instructions of pack, part )\d/g);
}

test("Claude Code gets the parts in their order, whichever hook starts first", async () => {
  expect(await orderFor((command) => command)).toEqual(PARTS);
});

test("without Node it gets them all, in the order in which their hooks end", async () => {
  expect(await orderFor((command) => command.replace(/^node/, "no-such-program"))).toEqual(PARTS.toReversed());
});
