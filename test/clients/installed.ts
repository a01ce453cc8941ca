// Checks that both examples work once a client has them, however they got there.
import { existsSync } from "node:fs";
import { join } from "node:path";
import fs from "fs-extra";
import { expect } from "vitest";
import { start } from "../support/compile.ts";
import { EXAMPLE, folder, PLUGIN, put, read } from "../support/files.ts";
import { serverTool, shell } from "./calls.ts";
import { inTurn, terminal } from "./harness.ts";
import { madeUpUser, prompting } from "./users.ts";

/** A source with both examples as its packages. */
export function bothExamples() {
  const source = folder({ "skillc.yaml": "name: examples\nversion: 1.0.0" });
  for (const [name, from] of [
    ["team-skills", EXAMPLE],
    ["guarded-repo", PLUGIN],
  ])
    fs.copySync(from, join(source, "plugins", name));
  return source;
}

/** A user whose stand-in can be given another script for each run. */
export async function scriptedUser(target) {
  let steps = [];
  const user = await madeUpUser({ [target]: (request) => inTurn(steps.shift())(request, 0) });
  const client = (args, options = {}) => start(target, args, { cwd: user.cwd, env: user.env, ...options });
  function script(...calls) {
    steps = calls;
    user.models[target].requests.length = 0;
  }
  async function ask(prompt, ...calls) {
    script(...calls);
    const { status, stderr } = await client([
      ...(target === "gemini" ? ["--allowed-tools=activate_skill"] : []),
      ...prompting[target](prompt),
    ]);
    expect(status, stderr).toBe(0);
    return user.sent(target);
  }
  return { ...user, client, script, ask };
}

/** Does what a user does when Codex asks about new hooks. */
export async function trustCodexHooks(user) {
  const tui = terminal(["codex", "--no-daemon", "-m", "stand-in"], user.env, user.cwd);
  await tui.shows(/Trust all and continue/);
  await tui.choose(/(\d)\. Trust all/.exec(tui.screen())[1]);
  await expect.poll(() => read(user.home, ".codex/config.toml"), { timeout: 30_000 }).toContain("trusted_hash");
  await tui.interrupt();
}

export async function expectExamplesWork(target, user, asPlugins) {
  const name = (id) => (asPlugins && target !== "gemini" ? `team-skills:${id}` : id);
  const load = {
    claude: [{ name: "Skill", input: { skill: name("release-check") } }],
    codex: [],
    gemini: asPlugins ? [{ name: "activate_skill", input: { name: "release-check" } }] : [],
  }[target];
  expect(await user.ask(target === "codex" ? `$${name("release-check")}` : "release", ...load)).toContain(
    "If a check fails, look it up",
  );

  const typed = await user.ask(`${target === "codex" ? "$" : "/"}${name("commit-message")} TYPED-REASON`);
  expect(typed).toMatch(target === "codex" ? /TYPED-REASON[\s\S]*if any: <user_input>/ : /if any: TYPED-REASON/);

  put(user.cwd, { "a.js": "// TODO: mend the roof" });
  const sent = await user.ask(
    "push",
    shell[target]("touch pushed; git push --force"),
    shell[target]("touch touched"),
    serverTool[target]("todos", "find", asPlugins ? "guarded-repo" : undefined),
  );
  expect(["pushed", "touched"].map((file) => existsSync(join(user.cwd, file)))).toEqual([false, true]);
  for (const text of ["House rules", "destroys history", "mend the roof"]) expect(sent).toContain(text);
}
