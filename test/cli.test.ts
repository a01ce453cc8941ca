import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { skillc } from "./support/compile.ts";
import { EXAMPLE, folder, skill } from "./support/files.ts";

test("build defaults to the current folder and dist, and ends with a summary", async () => {
  const cwd = folder({ "skills/a.md": skill("a"), "skills/b.md": skill("b", "x", "compatibleProviders: claude") });
  const { status, stdout, stderr } = await skillc(["build", "--target", "codex"], { cwd });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toBe(
    `codex   dist/codex: 1 skill; 1 filtered; 4 files written\n        CODEX_HOME='${cwd}/dist/codex' codex\n`,
  );
});

test("targets repeat or take a list, and a name that looks like a number stays text", async () => {
  const cwd = folder({ "007/SKILL.md": skill("a") });
  expect(
    (await skillc(["build", "007", "-t", "codex,gemini-cli", "--target=claude", "--out", "1.10"], { cwd })).status,
  ).toBe(0);
  expect(readdirSync(`${cwd}/1.10`)).toEqual(["claude", "codex", "gemini"]);
});

test("list --json is one object", async () => {
  const { stdout } = await skillc(["list", EXAMPLE, "--json"]);
  expect(JSON.parse(stdout).skills).toContainEqual({
    id: "pr-review",
    name: "PR 审查助手",
    description: expect.any(String),
    kind: "skill",
    package: "team-skills",
    providers: ["claude", "codex", "gemini"],
    path: "skills/pr-review.md",
  });
});

test.each([
  [["biuld"], 2, 'Did you mean "build"?'],
  [["build", "--strcit"], 2, 'Did you mean "--strict"?'],
  [["build", "--target", "codx"], 2, 'Did you mean "codex"?'],
  [["build", "--gemini-mode", "nativ"], 2, 'Did you mean "native"?'],
  [["build", "--out"], 2, "value is missing"],
  [["build", "a", "b"], 2, "`b`"],
  [["build", "nowhere"], 1, "no file or folder at nowhere"],
])("%j exits with %i", async (args, wanted, message) => {
  const text = await skillc(args);
  expect([text.status, text.stdout]).toEqual([wanted, ""]);
  expect(text.stderr).toContain(message);
  expect(JSON.parse((await skillc([args[0], "--json", ...args.slice(1)])).stdout).diagnostics[0].message).toContain(
    message,
  );
});

test("--strict fails on warnings, and repeats are grouped", async () => {
  const cwd = folder(
    Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`s${index}/SKILL.md`, "# No header"])),
  );
  const { status, stderr } = await skillc(["build"], { cwd });
  expect(status).toBe(0);
  expect(stderr).toContain("48 more of missing-description");
  expect(stderr.split("\n").length).toBeLessThan(10);
  expect((await skillc(["build", "--strict"], { cwd })).status).toBe(1);
});
