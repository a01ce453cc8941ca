// Which snippets of a Gemini command real Claude Code runs, for a user who has allowed nothing.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { stringify } from "smol-toml";
import { expect, test } from "vitest";
import { READ_ONLY, runsUnasked } from "../../adapters/claude/read-only.ts";
import { compile } from "../support/compile.ts";
import { folder } from "../support/files.ts";
import { ask } from "./harness.ts";

/** What follows an option that takes a value. */
const VALUES = { "-name": " '*.md'", "-iname": " '*.md'", "-path": " './a/*'", "-type": " f", "-maxdepth": " 2" };

function linesOf(name, { options, operands }) {
  return options.split(" ").map((option) => {
    const value = option === "-n" && /head|tail|log/.test(name) ? " 3" : (VALUES[option] ?? "");
    const written = option.replace(/N$/, "3").replace(/[=+]$/, "$&'%h %s'") + value;
    if (name === "find") return `find . ${option === "-not" ? "-not -name a" : written}`;
    return [name, written, name === "grep" && '"a b"', operands && "a.md"].filter(Boolean).join(" ");
  });
}

async function sentFor(lines) {
  const source = {
    "gemini-extension.json": JSON.stringify({ name: "pack", version: "1.0.0" }),
    "commands/go.toml": stringify({ prompt: `${lines.map((line) => `!{${line}}`).join("\n")}\nTHE-END` }),
  };
  const { out } = await compile(source, { targets: ["claude"] });
  const cwd = folder({ "a.md": "FILE-TEXT" }, "project");
  execFileSync("git", ["init", "-q"], { cwd });
  const args = ["--permission-mode=default", "--plugin-dir", join(out, "claude")];
  return (await ask("claude", "/pack:go", { args, cwd })).sent;
}

test.each([
  ...Object.entries(READ_ONLY).map(([name, entry]) => [name, linesOf(name, entry)]),
  [
    "joined commands",
    ["git diff HEAD~1 main...HEAD HEAD^ 2>&1 | head -5", "pwd; ls 2>/dev/null && echo 'a; b' || true"],
  ],
])("Claude Code runs each listed form of %s", async (_, lines) => {
  expect(lines.filter((line) => !runsUnasked(line))).toEqual([]);
  const sent = await sentFor(lines);
  expect(sent).toContain("THE-END");
  expect(sent).not.toContain("<output of:");
});

test("a snippet that it would refuse does not fail the command", async () => {
  const sent = await sentFor(["cat a.md", "npm test", "ls ..", "echo $HOME"]);
  expect(sent).toMatch(/FILE-TEXT\s+<output of: npm test>\s+<output of: ls \.\.>\s+<output of: echo \$HOME>\s+THE-END/);
});
