// The stand-ins are scripted. These tests show what skillc sends and reads back, not how a model behaves.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { skillc } from "../support/compile.ts";
import { EXAMPLE, folder, put, read, skill } from "../support/files.ts";
import { shell, write } from "./calls.ts";
import { inTurn, processesIn, TARGETS } from "./harness.ts";
import { madeUpUser } from "./users.ts";

const never = () => new Promise(() => {});
const review = (user, ...flags) =>
  skillc(["exec", "cross-review", "THE-CHANGE", "-s", EXAMPLE, "-t", "gemini", ...flags], user);

async function expectNothingLeft(user) {
  expect(user.homes()).toEqual([]);
  await expect.poll(() => processesIn(user.home), { timeout: 5000 }).toEqual([]);
}

describe.each(TARGETS)("exec on %s", (target) => {
  test("takes a long input from stdin, sends it as written, and prints the answer", async () => {
    const user = await madeUpUser({ [target]: inTurn(shell[target]("true"), "THE-ANSWER") });
    const start = "/help $1 $ARGUMENTS {{to}} {{args}} !{touch ran} @{README.md}";
    const input = `${start} !\`touch ran\` ${"0123456789 ".repeat(15_000)}END`;
    const { status, stdout, stderr } = await skillc(
      ["exec", "translate", "--to=Old French", "-s", EXAMPLE, "-t", target, "--json"],
      { ...user, input },
    );
    expect(status, stderr).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({
      answer: "THE-ANSWER",
      steps: [{ toolCalls: [{}], usage: { input: 20, output: 10 } }],
    });
    for (const text of ["into Old French, in a plain tone", start, input.slice(-165_003)])
      expect(user.sent(target).includes(text), text.slice(0, 40)).toBe(true);
    expect(existsSync(join(user.cwd, "ran"))).toBe(false);
  });

  test("leaves the client's permissions at their defaults", async () => {
    let cwd = "";
    const user = await madeUpUser({
      [target]: (request, index) => inTurn(write[target](cwd, "written"))(request, index),
    });
    cwd = user.cwd;
    put(user.home, { ".gemini/policies/mine.toml": "" });
    if (target === "claude")
      put(user.home, {
        ".claude/settings.json": JSON.stringify({ env: JSON.parse(read(user.home, ".claude/settings.json")).env }),
      });
    if (target === "codex")
      put(user.home, {
        ".codex/config.toml": read(user.home, ".codex/config.toml").replace(/^sandbox_mode.*|^trust_level.*/gm, ""),
      });
    expect((await skillc(["exec", "pr-review", "x", "-s", EXAMPLE, "-t", target], user)).stdout).toBe("done\n");
    expect(existsSync(join(cwd, "written"))).toBe(false);
  });
});

test("a native skill runs on its own client, which fills its placeholders", async () => {
  const user = await madeUpUser({ claude: undefined, gemini: undefined });
  const source = folder({
    "n.json": JSON.stringify({
      description: "n",
      type: "native",
      nativeConfig: { providerId: "gemini", rawContent: "RAW {{args}}" },
    }),
  });
  await skillc(["exec", "n", "typed", "-s", source], user);
  expect([user.sent("gemini").includes("RAW typed"), user.models.claude.requests]).toEqual([true, []]);
});

describe("an orchestration across three clients", () => {
  test("runs independent steps at once, and gives the last one both results", async () => {
    // Neither of the first two is answered until both have asked.
    const both = (other, answer) => async () => {
      await expect.poll(() => user.models[other].requests.length, { timeout: 60_000 }).toBe(1);
      return answer;
    };
    const user = await madeUpUser({
      claude: both("codex", "FROM-CLAUDE {{steps.security}}"),
      codex: both("claude", "FROM-CODEX"),
      gemini: () => "MERGED",
    });
    expect(await review(user)).toMatchObject({ status: 0, stdout: "MERGED\n" });
    for (const target of ["claude", "codex"]) expect(user.sent(target)).toContain("in this change: THE-CHANGE");
    expect(user.sent("gemini")).toContain("On correctness: FROM-CLAUDE {{steps.security}}\n\nOn security: FROM-CODEX");
    await expectNothingLeft(user);
  });

  const refuse = () => {
    throw new Error("NO-QUOTA");
  };
  test.each([
    ["fails", refuse, /"security" failed on codex.*NO-QUOTA/],
    ["hangs", never, /"security" failed on codex. It did not finish in 15 s/],
  ])("names a step that %s, and keeps the finished one", async (_, codex, message) => {
    const user = await madeUpUser({ claude: () => "FROM-CLAUDE", codex, gemini: undefined });
    expect(await review(user, "--timeout", "15")).toMatchObject({
      status: 1,
      stdout: "## correctness\n\nFROM-CLAUDE\n",
      stderr: expect.stringMatching(message),
    });
    expect(user.models.gemini.requests).toEqual([]);
    await expectNothingLeft(user);
  });

  test("ends every client, and what they started, on Ctrl-C", async () => {
    const sleeper = (target) => inTurn(shell[target](`touch ${target}-sleeps; tail -f /dev/null`), never);
    const user = await madeUpUser(
      Object.fromEntries(
        TARGETS.map((target) => [target, (request, index) => (index === 0 ? sleeper(target)(request, 0) : never())]),
      ),
    );
    const steps = TARGETS.map((name) => ({ name, providerId: name, promptTemplate: "Wait." }));
    const running = skillc(
      [
        "exec",
        "f",
        "x",
        "-s",
        folder({ "f.json": JSON.stringify({ description: "f", orchestrationConfig: { steps } }) }),
      ],
      user,
    );
    await expect
      .poll(() => TARGETS.every((target) => existsSync(join(user.cwd, `${target}-sleeps`))), { timeout: 60_000 })
      .toBe(true);
    running.child.kill("SIGINT");
    expect((await running).status).toBe(130);
    await expectNothingLeft(user);
  });
});

describe("eval", () => {
  const CASES = `
- { name: trigger, prompt: CASE-LOAD, triggers: a, checks: [contains: answer] }
- { name: missed, prompt: CASE-SKIP, triggers: a }
- { name: unwanted, prompt: CASE-LOAD, notTriggers: a }
- { name: quiet, prompt: CASE-SKIP, notTriggers: a, files: { seed: x }, checks: [script: 'test -f "$SKILLC_WORKSPACE/seed"'] }
- { name: wrong, prompt: CASE-LOAD, triggers: a, checks: [contains: Paris] }`;
  const ANSWER = "An answer <script>alert(1)</script> & ]]> \u0007";
  const load = {
    claude: () => ({ name: "Skill", input: { skill: "pack:a" } }),
    codex: (text) => shell.codex(`cat '${/`r0` = `(.*)`/.exec(text)[1]}/a/SKILL.md'`),
    gemini: () => ({ name: "activate_skill", input: { name: "a" } }),
  };
  const scripts = Object.fromEntries(
    TARGETS.map((target) => [
      target,
      ({ text }) => (text.includes("CASE-LOAD") && !text.includes("THE-BODY") ? [load[target](text)] : ANSWER),
    ]),
  );
  const source = () => folder({ "skills/a/SKILL.md": skill("a", "THE-BODY"), "evals/cases.yaml": CASES });

  test("tells a trigger, a missed one, a false one and a failed check apart on each client", async () => {
    const user = await madeUpUser(scripts);
    const { status, stdout, stderr } = await skillc(
      ["eval", source(), "--gemini-mode", "native", "--json", "--html", "r.html", "--junit", "r.xml"],
      user,
    );
    expect([status, stderr]).toEqual([1, expect.stringContaining("15 runs with your own login")]);
    for (const target of TARGETS) {
      const verdicts = JSON.parse(stdout)
        .cases.map(({ runs }) => runs[target][0])
        .map((trial) =>
          [
            trial.status,
            ...trial.checks.filter(({ passed }) => !passed).map(({ detail, label }) => detail ?? label),
          ].join(" "),
        );
      expect(verdicts, target).toEqual([
        "passed",
        "failed missed trigger",
        "failed false trigger",
        "passed",
        'failed contains "Paris"',
      ]);
    }
    for (const file of ["r.html", "r.xml"])
      expect(read(user.cwd, file)).toContain("&lt;script&gt;alert(1)&lt;/script&gt; &amp; ]]&gt;");
    expect(read(user.cwd, "r.xml")).toContain('<testsuite name="codex" tests="5" failures="3"');
    expect(user.homes()).toEqual([]);
  });

  test("never counts inlined text as a pass, and honours --runs and --threshold", async () => {
    const user = await madeUpUser(scripts);
    expect(await skillc(["eval", source(), "-t", "gemini", "--case", "quiet"], user)).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("0 passed, 0 failed, 1 not observable"),
    });
    const flags = ["-t", "claude", "--case", "quiet", "--case", "missed", "--runs", "2", "--threshold", "0.5"];
    expect(await skillc(["eval", source(), ...flags], user)).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/missed +failed 0\/2\nquiet +passed 2\/2/),
    });
  });
});
