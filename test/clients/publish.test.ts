import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publish } from "../../src/index.ts";
import { read } from "../support/files.ts";
import { clone, GIT_ENV, repository } from "../support/git.ts";
import { clientCommand, TARGETS } from "./harness.ts";
import { bothExamples, expectExamplesWork, scriptedUser, trustCodexHooks } from "./installed.ts";

async function publishedClone() {
  const { source, remote } = repository(bothExamples());
  expect((await publish({ source, env: GIT_ENV, branch: "published", push: true })).pushed).toBe(true);
  rmSync(source, { recursive: true });
  return clone(remote, "published");
}

test.each(TARGETS)("%s installs the published branch with the README's commands, and it works", async (target) => {
  const tree = await publishedClone();
  const user = await scriptedUser(target);
  for (const line of read(tree, "README.md").match(new RegExp(`^${target} .*`, "gm"))) {
    const { status, stderr } = await user.client(
      [...line.split(" ").slice(1), ...(target === "gemini" ? ["--consent"] : [])],
      { cwd: tree, input: "y\n" },
    );
    expect(status, stderr).toBe(0);
  }
  if (target === "codex") await trustCodexHooks(user);
  await expectExamplesWork(target, user, true);
  expect(user.sent(target).includes("compact-handoff")).toBe(target === "claude");
});

test("claude plugin validate --strict passes on the marketplace and on each plugin", async () => {
  const tree = await publishedClone();
  // Given the root folder, the validator would also read the Gemini extension's hooks there as its own.
  for (const path of [".claude-plugin/marketplace.json", "claude/team-skills", "claude/guarded-repo"]) {
    const { stdout } = await clientCommand("claude", ["plugin", "validate", join(tree, path), "--strict", "--json"]);
    expect(JSON.parse(stdout).success, stdout).toBe(true);
  }
});
