import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { skillc } from "../support/compile.ts";
import { EXAMPLE, folder, skill } from "../support/files.ts";
import { PATH, TARGETS } from "./harness.ts";

async function verify(source, flags = [], path = PATH) {
  const { status, stdout } = await skillc(["verify", source, "--json", ...flags], { env: { PATH: path } });
  return { status, ...JSON.parse(stdout) };
}

test.each(["inline", "native"])("the example passes, in %s mode", async (mode) => {
  const { status, clients } = await verify(EXAMPLE, ["--gemini-mode", mode]);
  expect([status, ...clients.map((one) => `${one.status} ${one.skills.length}`)]).toEqual([
    0,
    "passed 6",
    "passed 5",
    "passed 5",
  ]);
  for (const finding of clients.flatMap(({ skills }) => skills))
    expect(finding).toMatchObject({ loaded: true, invocable: true, intact: true });
});

test.each(TARGETS)("it fails when %s is given a damaged output", async (target) => {
  // This stands before the real client on PATH, and damages the home on the way.
  const shim = `#!/bin/sh
home=$(echo "$HOME"/.local/state/skillc/homes/*)
find "$home" -path '*/release-check/SKILL.md' -delete
find "$home" -path '*/pr-review/SKILL.md' -exec sed -i 's/worst first/in any order/' {} +
PATH='${PATH}' exec ${target} "$@"`;
  const bin = folder({ [target]: { text: shim, mode: 0o755 } });
  const { status, diagnostics } = await verify(EXAMPLE, ["-t", target, "--gemini-mode", "native"], `${bin}:${PATH}`);
  expect([status, ...diagnostics.filter(({ code }) => code === "mismatch").map(({ message }) => message)]).toEqual([
    1,
    "pr-review did not reach the model as written.",
    "release-check was not loaded.",
  ]);
});

test("it runs no hook, server or snippet", async () => {
  const mark = join(folder(), "ran");
  const touch = `touch '${mark}'`;
  const source = folder({
    "skills/a/SKILL.md": skill("a", `Before !\`${touch}\` after`, "allowed-tools: Bash"),
    "skills/n.json": JSON.stringify({
      description: "n",
      type: "native",
      allowedTools: "Bash",
      nativeConfig: { providerId: "claude", rawContent: `!\`${touch}\`` },
    }),
    "hooks/hooks.json": JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command: touch }] }] } }),
    ".mcp.json": JSON.stringify({ s: { command: "sh", args: ["-c", touch] } }),
  });
  const { status, diagnostics } = await verify(source);
  expect([status, existsSync(mark), diagnostics.filter(({ code }) => code === "not-checked").length]).toEqual([
    0,
    false,
    4,
  ]);
});

test("Gemini CLI: a skill of any length reaches the model whole", async () => {
  const lines = Array.from({ length: 4500 }, (_, index) => `Step ${index} 是一个很长的步骤。`);
  const source = folder({ "long/SKILL.md": skill("long", [...lines, "word ".repeat(900), "The end."].join("\n")) });
  const { status, stdout } = await skillc(["verify", source, "-t", "gemini", "--json"], { env: { PATH } });
  expect([status, JSON.parse(stdout).clients[0].skills]).toMatchObject([0, [{ intact: true }]]);
});
