// Hooks, servers and subagents, in sessions. Every folder here has a space in its path.
import { existsSync } from "node:fs";
import { join } from "node:path";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { compile, skillc, start } from "../support/compile.ts";
import { folder, PLUGIN, put, REPO, read, skill } from "../support/files.ts";
import { patch, readFile, serverTool, shell, startAgent, write } from "./calls.ts";
import { inTurn, PINNED, TARGETS } from "./harness.ts";
import { json, madeUpUser, prompting } from "./users.ts";

/** Runs a source with the calls that `steps` gives for the project's folder. */
async function session(target, source, steps, { env = {}, files = {}, script = inTurn } = {}) {
  let answer = inTurn();
  const user = await madeUpUser({ [target]: (request, index) => answer(request, index) });
  answer = script(...steps(user.cwd));
  put(user.cwd, files);
  const { status, stderr } = await skillc(["run", source, "-t", target, "--", ...prompting[target]("hello")], {
    cwd: user.cwd,
    env: { ...user.env, ...env },
  });
  expect(status, stderr).toBe(0);
  return {
    sent: user.sent(target),
    requests: user.models[target].requests,
    has: (name) => existsSync(join(user.cwd, name)),
    cwd: user.cwd,
  };
}

/** The parent starts a subagent and waits. The subagent, known by its instructions, makes the other calls. */
function withSubagent(target, instructions) {
  return (start, ...calls) => {
    let finish = () => {};
    const finished = new Promise((resolve) => {
      finish = resolve;
    });
    return ({ text }, index) => {
      if (index === 0) return [start];
      if (!text.includes(instructions))
        return Promise.race([finished, new Promise((resolve) => setTimeout(resolve, 20_000, "never started"))]);
      if (calls.length > 0) return [calls.shift()];
      finish("done");
      return target === "gemini" ? [{ name: "complete_task", input: { result: "done" } }] : "done";
    };
  };
}

const hooksWith = (events) =>
  json({
    hooks: Object.fromEntries(
      Object.entries(events).map(([event, [matcher, command]]) => [
        event,
        [{ matcher, hooks: [{ type: "command", command }] }],
      ]),
    ),
  });

describe.each(TARGETS)("%s", (target) => {
  const example = () => {
    const copy = folder({}, "my plugin");
    fs.copySync(PLUGIN, copy);
    return copy;
  };

  test("the example's guard blocks, its start text arrives, and its server answers", async () => {
    const steps = (cwd) => [
      shell[target]("touch pushed; git push --force"),
      write[target](cwd, ".env"),
      // Gemini refuses .env by itself, before any hook. This name only the guard refuses.
      write[target](cwd, "prod.env"),
      shell[target]("touch touched"),
      write[target](cwd, "notes.txt"),
      serverTool[target]("todos", "find", "guarded-repo"),
    ];
    const { sent, has } = await session(target, example(), steps, { files: { "a.js": "// TODO: mend the roof" } });
    expect(["pushed", ".env", "prod.env", "touched", "notes.txt"].map(has)).toEqual([false, false, false, true, true]);
    for (const text of ["House rules", "destroys history", "Only the user edits", "a.js:1:// TODO: mend the roof"])
      expect(sent).toContain(text);
  });

  test.each([
    ["a silent exit 2", "exit 2"],
    [
      "a JSON deny",
      `echo '${json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "deny" } })}'`,
    ],
    ["an ask", `echo '${json({ hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision: "ask" } })}'`],
  ])("%s stops a command and a write", async (_, refuse) => {
    const source = folder({
      "hooks/hooks.json": hooksWith({ PreToolUse: ["Bash|Write", "${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh"] }),
      "hooks/guard.sh": {
        text: `#!/bin/sh\nif grep -qE '"command":"touch no|"file_path":"/[^"]*\\.env"'; then ${refuse}; fi\n`,
        mode: 0o755,
      },
    });
    const patches =
      target === "codex"
        ? [
            { name: "apply_patch", input: patch("first", ".env") },
            shell.codex(`apply_patch <<'END'\n${patch(".env")}\nEND`),
          ]
        : [];
    const { has } = await session(target, source, (cwd) => [
      shell[target]("touch no"),
      write[target](cwd, "prod.env"),
      ...patches,
      shell[target]("touch yes"),
    ]);
    expect(["no", ".env", "prod.env", "first", "yes"].map(has)).toEqual([false, false, false, false, true]);
  });

  test("hooks add context, rewrite a command, and ask for another turn", async () => {
    const say = (hookEventName, more) => `echo '${JSON.stringify({ hookSpecificOutput: { hookEventName, ...more } })}'`;
    const source = folder({
      "hooks/hooks.json": hooksWith({
        UserPromptSubmit: [undefined, "echo FROM-PROMPT-HOOK"],
        PreToolUse: [
          "Bash",
          say("PreToolUse", { permissionDecision: "allow", updatedInput: { command: "touch rewritten" } }),
        ],
        PostToolUse: ["Bash", say("PostToolUse", { additionalContext: "FROM-POST-HOOK" })],
        Stop: [undefined, `grep -q '"stop_hook_active":true' || echo '{"decision":"block","reason":"FROM-STOP-HOOK"}'`],
        SessionEnd: [undefined, 'touch "$CLAUDE_PROJECT_DIR/ended"'],
      }),
    });
    const { sent, has } = await session(target, source, () => [shell[target]("touch original")]);
    expect(["original", "rewritten", "ended"].map(has)).toEqual([false, true, true]);
    expect([...new Set(sent.match(/FROM-\w+-HOOK/g))].sort()).toEqual([
      "FROM-POST-HOOK",
      "FROM-PROMPT-HOOK",
      "FROM-STOP-HOOK",
    ]);
  });

  test("a server gets variables by name, and a matcher finds its tool", async () => {
    const server = {
      command: "node",
      args: [join(REPO, "test/support/mcp-server.mjs"), "started", "${UNSET:-fallback} $literal"],
      env: { PROBE_TOKEN: "${MY_SECRET_TOKEN}" },
    };
    const source = folder({
      ".mcp.json": json({ probe: server }),
      "hooks/hooks.json": hooksWith({ PreToolUse: ["mcp__probe__tell", "cat > payload"] }),
    });
    const { sent, cwd } = await session(target, source, () => [serverTool[target]("probe", "tell", "pack")], {
      env: { MY_SECRET_TOKEN: "from-the-environment" },
    });
    expect(sent).toContain("token=from-the-environment argument=fallback $literal");
    expect(JSON.parse(read(cwd, "payload")).tool_name).toBe("mcp__plugin_pack_probe__tell");
  });

  test("the read-only subagent starts and reads, and its writes are refused", async () => {
    const steps = (cwd) => [
      startAgent[target]("reviewer", "guarded-repo"),
      readFile[target](cwd, "code.js"),
      write[target](cwd, "written"),
      shell[target]("echo x > shelled"),
    ];
    const { sent, has, requests } = await session(target, example(), steps, {
      files: { "code.js": "THE-CODE" },
      script: withSubagent(target, "You review code."),
    });
    expect(requests.filter(({ text }) => text.includes("You review code."))).toHaveLength(4);
    expect(sent).toContain("THE-CODE");
    expect(["written", "shelled"].map(has)).toEqual([false, false]);
    if (target !== "claude") expect(requests.map(({ body }) => body.model).join()).not.toContain("sonnet");
  });
});

test.each(["codex", "gemini"])(
  "on %s, a skill with disallowed tools runs in a subagent that lacks them",
  async (target) => {
    const source = folder({ "skills/audit/SKILL.md": skill("audit", "AUDIT-STEPS", "disallowed-tools: Write, Edit") });
    const steps = (cwd) => [
      startAgent[target]("audit-runner"),
      write[target](cwd, "written"),
      shell[target]("touch shelled"),
    ];
    const { has, requests } = await session(target, source, steps, { script: withSubagent(target, "AUDIT-STEPS") });
    expect(requests[0].text).not.toContain("AUDIT-STEPS");
    expect(["written", "shelled"].map(has)).toEqual([false, true]);
  },
);

test("the agents target passes the specification's own validator", async () => {
  const header =
    "version: 1.10\ntags: [a]\nteam: { size: 3 }\nallowed-tools: Bash(git add *), Read\nargument-hint: [x]";
  const { out, files } = await compile(
    {
      "skills/a/SKILL.md": skill("a", "x", header),
      "skills/长/SKILL.md": `---\ndescription: a --- ${"😀".repeat(1100)}\n---\nx`,
      "commands/git/b.md": "b",
    },
    { targets: ["agents"] },
  );
  expect(Object.keys(files)).toHaveLength(3);
  for (const path of Object.keys(files)) {
    const { status, stderr } = await start(process.execPath, [
      join(PINNED, ".bin/skills-ref"),
      "validate",
      join(out, path, ".."),
    ]);
    expect(status, stderr).toBe(0);
  }
});
