// A scripted model uses each name and path exactly as the compiled text gives it.
import { dirname, join } from "node:path";
import fs from "fs-extra";
import { describe, expect, test } from "vitest";
import { adapterFor } from "../../src/registry.ts";
import { compile, skillc, start } from "../support/compile.ts";
import { folder, REPO, skill } from "../support/files.ts";
import { readFile, serverTool, shell, startAgent } from "./calls.ts";
import { ask, inTurn, TARGETS, terminal } from "./harness.ts";
import { followLegend } from "./legend.ts";
import { json, madeUpUser, prompting } from "./users.ts";

const FILES = ["own", "home", "root", "sibling", "other", "nested", "deep"];
const BODY = `START-TEXT
READ {baseDir}/notes/own.md
READ ~/.claude/skills/start/notes/home.md
READ {baseDir}/shared/root.md
READ \${CLAUDE_SKILL_DIR}/../debug_steps/sibling.md
READ \${SKILL_DIR}/../far/other.md
SKILL kit:debug
AGENT subagent_type="kit:worker"
TOOL mcp__plugin_kit_my-store__tell`;

function marketplace() {
  return folder({
    ".claude-plugin/marketplace.json": json({
      name: "market",
      owner: { name: "A Team" },
      plugins: [
        { name: "kit", source: "./kit" },
        { name: "far", source: "./", strict: false, skills: ["./kit/elsewhere/far"] },
      ],
    }),
    "kit/.claude-plugin/plugin.json": json({ name: "kit" }),
    "kit/.mcp.json": json({
      "my-store": { command: "node", args: [join(REPO, "test/support/mcp-server.mjs"), "/dev/null", "TOLD"] },
    }),
    "kit/GEMINI.md": "STRAY-CONTEXT",
    "kit/skills/start/SKILL.md": skill("start", BODY.replace("../far", "../../elsewhere/far")),
    "kit/skills/start/notes/own.md": "FILE-own\nREAD {baseDir}/notes/nested.md",
    "kit/skills/start/notes/home.md": "FILE-home",
    "kit/skills/start/notes/nested.md": "FILE-nested",
    "kit/skills/debug_steps/SKILL.md": skill("debug", "DEBUG-TEXT"),
    "kit/skills/debug_steps/sibling.md": "FILE-sibling",
    "kit/skills/style/SKILL.md": skill("style", "STYLE-TEXT"),
    "kit/elsewhere/far/SKILL.md": skill("far"),
    "kit/elsewhere/far/other.md": "FILE-other",
    "kit/shared/root.md": "FILE-root\nREAD ${CLAUDE_PLUGIN_ROOT}/flows/deep.md",
    "kit/flows/deep.md": "FILE-deep",
    "kit/agents/worker.md": skill("worker", "WORKER-TEXT", "skills: [kit:style]"),
  });
}

const PROMPT = "THE-PROMPT";
const loadSkill = {
  claude: (name) => ({ name: "Skill", input: { skill: name } }),
  codex: (name, sent) => {
    const listed = new RegExp(`\\n- ${name}\\b.*?file: ([^)\\n]+)`).exec(sent)?.[1] ?? "unlisted";
    const [, root, rest] = /^(r\d+)(\/.*)/.exec(listed) ?? [];
    return readFile.codex("", `'${root ? new RegExp(`\`${root}\` = \`([^\`]+)`).exec(sent)[1] + rest : listed}'`);
  },
  gemini: (name) => ({ name: "activate_skill", input: { name } }),
};

function skillFolderIn(sent, place) {
  const [, file] = /(?:<path>|<location>)([^<\n]*\/start\/SKILL\.md)</.exec(sent) ?? [];
  const [, shown] = /Base directory for this skill: (.*\/start)\n/.exec(sent) ?? [];
  return shown ?? (file ? dirname(file) : place.cwd);
}

/** Gemini's legend asks for the activation of each skill whose files a text names. */
function activations(sent) {
  const names = /activate that skill first: (.*)\./.exec(sent)?.[1].split(", ") ?? [];
  return names.map((name) => `SKILL ${name}`).join("\n");
}

/** Carries out each line of the texts that it has been sent, once. */
function follower(target, place, isInline) {
  const done = new Set();
  let isWaiting = false;
  return async ({ text: sent }) => {
    if (!sent.includes(PROMPT)) {
      isWaiting = false;
      return target === "gemini" ? [{ name: "complete_task", input: { result: "done" } }] : "done";
    }
    if (!sent.includes("START-TEXT"))
      return done.has("start") ? "done" : done.add("start") && [loadSkill[target]("start")];
    const lines = [...`${sent}\n${activations(sent)}`.matchAll(/\b(SKILL|READ|AGENT|TOOL) ([^\n]+)/g)].sort(
      (a, b) => (b[1] === "SKILL") - (a[1] === "SKILL"),
    );
    const [line, verb, value] =
      lines.find(
        ([whole, name, rest]) =>
          !done.has(whole) &&
          (name === "READ" ? rest.endsWith(".md") : /debug(_steps)?$|far$|worker"$|tell$/.test(rest)),
      ) ?? [];
    // Codex does not wait for a subagent.
    for (let tries = 0; !line && isWaiting && tries < 200; tries++)
      await new Promise((resolve) => setTimeout(resolve, 50));
    if (!line) return "done";
    done.add(line);
    if (verb === "SKILL") return isInline ? [readFile.gemini("", "README.md")] : [loadSkill[target](value, sent)];
    if (verb === "AGENT") {
      isWaiting = true;
      return [startAgent[target](/"(.*)"/.exec(value)[1])];
    }
    if (verb === "TOOL") {
      const [, namespace, name] = /^(.*)__(\w+)$/.exec(value) ?? [];
      return [target === "codex" ? { namespace, name, input: {} } : { name: value, input: {} }];
    }
    const path = followLegend(value, sent, { ...place, skillFolder: skillFolderIn(sent, place) });
    if (value.startsWith("<package_dir>") && /<package_dir>` stands for .*read it with the shell/.test(sent))
      return [shell.gemini(`cat '${path}'`)];
    return [readFile[target]("/", target === "codex" ? `'${path}'` : path)];
  };
}

async function succeed(running) {
  const { status, stdout, stderr } = await running;
  expect(status, stderr + stdout).toBe(0);
}

/** Each gets the source to a client, and gives a function that runs the client. */
const LAYOUTS = {
  session: (source, target, user, flags) => (args) =>
    skillc(["run", source, "-t", target, ...flags, "--", ...args], user),
  async project(source, target, user, flags) {
    // Many teams keep their skills elsewhere in the project, behind a link.
    fs.ensureDirSync(join(user.cwd, "tools/ai/skills"));
    if (target === "claude") fs.ensureSymlinkSync("../tools/ai/skills", join(user.cwd, ".claude/skills"));
    await succeed(skillc(["install", source, "-t", target, "--yes", ...flags], user));
    // Gemini offers a project's subagents only once their user has acknowledged them in a terminal.
    if (target === "gemini") fs.moveSync(join(user.cwd, ".gemini/agents"), join(user.home, ".gemini/agents"));
    return (args) => start(target, args, user);
  },
  async user(source, target, user, flags) {
    await succeed(skillc(["install", source, "-t", target, "--global", "--yes", ...flags], user));
    return (args) => start(target, args, user);
  },
  async published(source, target, user) {
    const out = folder({}, "published");
    await succeed(skillc(["publish", source, "-t", target, "--out", out, "--version=1.0.0"], user));
    if (target === "gemini") fs.copySync(out, join(user.home, ".gemini/extensions/market"));
    else {
      await succeed(start(target, ["plugin", "marketplace", "add", out], user));
      await succeed(start(target, ["plugin", target === "codex" ? "add" : "install", "kit@market"], user));
    }
    return (args) => start(target, args, user);
  },
};

const RUNS = TARGETS.flatMap((target) =>
  Object.keys(LAYOUTS).flatMap((layout) =>
    (target === "gemini" && layout !== "published" ? ["native", "inline"] : ["native"]).map((mode) => [
      target,
      layout,
      mode,
    ]),
  ),
);

test.each(RUNS)("%s %s %s: every name and path of a compiled text is found", async (target, layout, mode) => {
  let script = () => "done";
  const user = await madeUpUser({ [target]: (request) => script(request) });
  script = follower(target, user, mode === "inline");
  const source = marketplace();
  const run = await LAYOUTS[layout](source, target, user, target === "gemini" ? ["--gemini-mode", mode] : []);
  const isPlugin = layout === "published" || (layout === "session" && target === "claude");
  const name = isPlugin ? "kit:start" : "start";
  const args = {
    claude: [
      "--allowedTools=Read,Skill,mcp__plugin_kit_my-store,mcp__my-store",
      ...prompting.claude(`/${name} ${PROMPT}`),
    ],
    codex: prompting.codex(`$${name} ${PROMPT}`),
    gemini: ["--yolo", ...prompting.gemini(PROMPT)],
  };
  await succeed(run(args[target]));

  const sent = user.sent(target);
  const hasAgents = !(target === "codex" && layout === "published");
  expect(FILES.filter((file) => !sent.includes(`FILE-${file}`))).toEqual([]);
  expect(
    ["DEBUG-TEXT", "argument=TOLD", ...(hasAgents ? ["WORKER-TEXT"] : [])].filter((text) => !sent.includes(text)),
  ).toEqual([]);
  expect(sent).not.toContain("STRAY-CONTEXT");
  const delegated = user.models[target].requests.find(({ text }) => text.includes("WORKER-TEXT"));
  expect(delegated?.text.includes("STYLE-TEXT") ?? false).toBe(hasAgents);
});

describe("Claude Code", () => {
  const plugin = {
    ".claude-plugin/plugin.json": json({ name: "kit" }),
    "skills/folder/SKILL.md": skill("stated", "BODY-1"),
    "skills/a_b.c/SKILL.md": skill("My_Name", "BODY-2"),
    "skills/twin-a/SKILL.md": skill("twin", "BODY-3"),
    "skills/twin-b/SKILL.md": skill("twin", "BODY-4"),
    "skills/mail_sync/SKILL.md": skill("mail_sync", "BODY-5"),
    "skills/mail-sync/SKILL.md": skill("Mail Sync", "BODY-6"),
    "commands/file.md": skill("other-name", "BODY-7"),
    "commands/git/commit.md": "---\ndescription: Commits.\n---\nBODY-8",
    "commands/git-commit.md": "---\ndescription: Commits too.\n---\nBODY-9",
    "commands/v1.2.md": "---\ndescription: Has a dot.\n---\nBODY-0",
    "agents/file.md": skill("Agent Name"),
    "agents/group/one.md": skill("inner"),
    "agents/other/one.md": skill("inner", "Another."),
  };
  const NAMES =
    "kit:folder kit:stated stated kit:a_b-c kit:My_Name kit:twin kit:twin-b kit:mail_sync kit:mail-sync kit:file kit:other-name kit:git:commit kit:git-commit kit:v1.2";

  test("lists and answers to the same names from the output as from the source", async () => {
    const { source, out } = await compile(plugin, { targets: ["claude"] });
    const observe = async (directory) => {
      const args = ["--plugin-dir", directory];
      const listing = (await ask("claude", "hi", { args })).sent.match(/^- kit:.*/gm).sort();
      const bodies = [];
      for (const name of NAMES.split(" "))
        bodies.push((await ask("claude", `/${name}`, { args })).sent.match(/BODY-\d/)?.[0]);
      return { listing, bodies };
    };
    const expected = await observe(source);
    expect(expected.bodies).not.toContain(undefined);
    expect(await observe(join(out, "claude"))).toEqual(expected);
  });
});

test("Claude Code install: a wildcard and a matcher that name the plugin hold as they do in it", async () => {
  const hook = { type: "command", command: "echo GUARD-REFUSED >&2; exit 2" };
  const source = folder({
    ".claude-plugin/plugin.json": json({ name: "pack" }),
    ".mcp.json": json({
      probe: { command: "node", args: [join(REPO, "test/support/mcp-server.mjs"), "/dev/null", "TOLD"] },
    }),
    "hooks/hooks.json": json({ hooks: { PreToolUse: [{ matcher: ".*pack_probe__tell", hooks: [hook] }] } }),
    "skills/lock/SKILL.md": skill("lock", "LOCK-TEXT", "disallowed-tools: Skill(pack:*)"),
    "skills/two/SKILL.md": skill("two", "TWO-TEXT"),
  });
  const observe = async (plugin) => {
    const prefix = plugin ? `${plugin}:` : "";
    const script = inTurn(loadSkill.claude(`${prefix}two`), serverTool.claude("probe", "tell", plugin));
    const user = await madeUpUser({ claude: script });
    if (!plugin) await succeed(skillc(["install", source, "-t", "claude", "--global", "--yes"], user));
    const flags = ["--allowedTools=Skill,mcp__probe", ...(plugin ? ["--plugin-dir", source] : [])];
    await succeed(start("claude", [...flags, ...prompting.claude(`/${prefix}lock`)], user));
    return ["LOCK-TEXT", "TWO-TEXT", "GUARD-REFUSED", "argument=TOLD"].filter((text) =>
      user.sent("claude").includes(text),
    );
  };
  const expected = await observe("pack");
  expect(expected).toEqual(["LOCK-TEXT", "GUARD-REFUSED"]);
  expect(await observe(undefined)).toEqual(expected);
});

describe("the legend's advice", () => {
  /** A client offers some tools only in a terminal, or only to some models. */
  const OFFERS = {
    async claude() {
      const user = await madeUpUser({ claude: () => "ANSWERED" });
      const tui = terminal(["claude"], user.env, user.cwd);
      await tui.shows(/for shortcuts|❯/);
      await tui.type("a first question");
      await tui.shows(/ANSWERED/);
      await tui.interrupt();
      return user.models.claude.requests;
    },
    async codex() {
      const { out } = await compile({ "agents/worker.md": skill("worker") }, { targets: ["codex"] });
      const env = { CODEX_HOME: join(out, "codex") };
      const unknownModel = await ask("codex", "hi", { env, args: ["-c", 'model="stand-in"'] });
      return [...(await ask("codex", "hi")).requests, ...unknownModel.requests];
    },
    async gemini() {
      const user = await madeUpUser({ gemini: () => "ANSWERED" });
      const tui = terminal(["gemini"], user.env, user.cwd);
      await tui.shows(/Type your message/);
      await tui.type("a first question");
      await tui.shows(/ANSWERED/);
      await tui.interrupt();
      return user.models.gemini.requests;
    },
  };

  test.each(TARGETS)("names only tools, parameters and subagents that %s offers", async (target) => {
    const requests = await OFFERS[target]();
    const { vocabulary } = adapterFor(target);
    const named = Object.values(vocabulary).flatMap(({ advice = "" }) => advice.match(/(?<=`)[\w-]+(?=`)/g) ?? []);
    const tools = JSON.stringify(requests.map(({ body }) => body.tools));
    // Claude Code lists the tools that load on demand, and every client its subagents, as text.
    const lists = requests.map(({ text }) => text).join("\n");
    const isOffered = (name) =>
      new RegExp(`"(name|type)":"${name}"|"${name}":\\{`).test(tools) ||
      new RegExp(`^(- )?${name}(:| ->|$)`, "m").test(lists);
    expect(named.length).toBeGreaterThan(8);
    expect(named.filter((name) => !isOffered(name))).toEqual([]);
    expect(isOffered("no_such_tool")).toBe(false);
  });
});
