// What an install says of Gemini's project subagents is what the client does.
import { expect, test } from "vitest";
import { skillc, start } from "../support/compile.ts";
import { folder, skill } from "../support/files.ts";
import { startAgent } from "./calls.ts";
import { inTurn } from "./harness.ts";
import { madeUpUser } from "./users.ts";

test.each([
  [[], false],
  [["--global"], true],
])("after an install with %j, Gemini starts a subagent unasked: %s", async (flags, starts) => {
  const user = await madeUpUser({
    gemini: inTurn(startAgent.gemini("writer"), { name: "complete_task", input: { result: "done" } }),
  });
  const source = folder({ "skills/job/SKILL.md": skill("job"), "agents/writer.md": skill("writer", "WRITER-TEXT") });
  const { stdout } = await skillc(["install", source, "-t", "gemini", ...flags], user);
  await start("gemini", ["--yolo", "-p", "write"], user);
  expect([user.sent("gemini").includes("WRITER-TEXT"), stdout.includes("acknowledged")]).toEqual([starts, !starts]);
});
