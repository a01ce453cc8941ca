import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillc } from "../support/compile.ts";
import { put } from "../support/files.ts";
import { everything, OWN_FILES } from "../support/project.ts";
import { TARGETS } from "./harness.ts";
import { bothExamples, expectExamplesWork, scriptedUser, trustCodexHooks } from "./installed.ts";

const cases = TARGETS.flatMap((target) => [
  [target, "project"],
  [target, "user"],
]);

test.each(cases)("%s works after an install for the %s, and uninstall restores the project", async (target, scope) => {
  const user = await scriptedUser(target);
  const flags = scope === "user" ? ["--global"] : [];
  put(user.cwd, OWN_FILES);
  const before = everything(user.cwd);
  const source = bothExamples();
  expect(await skillc(["install", source, "-t", TARGETS.join(), "--yes", ...flags], user)).toMatchObject({ status: 0 });
  rmSync(source, { recursive: true });
  // The project's own hook gets no trust from the install.
  if (target === "codex") await trustCodexHooks(user);
  await expectExamplesWork(target, user, false);
  expect(existsSync(join(user.cwd, "own-hook"))).toBe(true);

  expect(await skillc(["uninstall", "examples", ...flags], user)).toMatchObject({ status: 0 });
  for (const made of ["own-hook", "touched", "a.js"]) rmSync(join(user.cwd, made));
  expect(everything(user.cwd)).toEqual(before);
  expect(await user.ask("hello")).not.toMatch(/release-check|House rules/);
});
