// Runs one conformance case on one real client, and records what happened.
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import fs from "fs-extra";
import { pluginOf } from "../conformance/cases.ts";
import { skillc, start } from "../support/compile.ts";
import { folder, put, snapshot } from "../support/files.ts";
import { madeUpUser } from "./users.ts";

const PROMPT = "THE-PROMPT";
/** Codex does not wait for a subagent. One that has been silent for this long has ended. */
const QUIET_MS = 2500;
const OURS = /^(\.(claude|codex|gemini)\/|\.mcp\.json|(GEMINI|AGENTS)\.md|skillc\.lock)/;

/** Every client may make every call, so that only a hook or a tool list stops one. */
const ARGS = {
  claude: (vault, prompt) => [
    `--add-dir=${vault}`,
    "--allowedTools=Edit,mcp__plugin_pack_my-store,mcp__my-store",
    "--output-format=stream-json",
    "--verbose",
    "-p",
    prompt,
  ],
  codex: (vault, prompt) => ["exec", "--skip-git-repo-check", "--json", "--add-dir", vault, prompt],
  gemini: (vault, prompt) => ["--yolo", `--include-directories=${vault}`, "-p", prompt],
};

async function succeed(running) {
  const { status, stdout, stderr } = await running;
  if (status !== 0) throw new Error(stderr + stdout);
  return stderr + stdout;
}

const launcher =
  (target, user, shown, more = []) =>
  async (args) => {
    const { stdout, stderr } = await start(target, [...args, ...more], user);
    return shown + stdout + stderr;
  };

const SKIP_REVIEW = { codex: ["--dangerously-bypass-hook-trust"] };

function isProject(source) {
  return [".claude", ".codex", ".gemini"].some((name) => fs.existsSync(join(source, name)));
}

/** To save time, this skips Gemini's install command and Codex's review of hooks. publish.test.ts runs both. */
async function installPlugin(root, target, user, shown) {
  if (target === "gemini") fs.copySync(root, join(user.home, ".gemini/extensions/pack"));
  else {
    await succeed(start(target, ["plugin", "marketplace", "add", root], user));
    await succeed(start(target, ["plugin", target === "codex" ? "add" : "install", "pack@pack"], user));
  }
  return launcher(target, user, shown, SKIP_REVIEW[target]);
}

/** What a user types for a command such as `pack:go`. */
function typedIn(target, layout, command) {
  return target === "codex" ? `$${layout === "published" ? "pack:" : ""}${command.replace(":", "-")}` : `/${command}`;
}

/** Each gets the plugin to a client. It returns a function that runs the client, and gives all that the user was shown. */
const LAYOUTS = {
  source(source, target, user) {
    if (!isProject(source))
      return target === "claude"
        ? launcher(target, user, "", ["--plugin-dir", source])
        : installPlugin(source, target, user, "");
    fs.copySync(source, user.cwd);
    return launcher(target, user, "", SKIP_REVIEW[target]);
  },
  session: (source, target, user, flags) => async (args) => {
    const { stdout, stderr } = await skillc(["run", source, "-t", target, ...flags, "--", ...args], user);
    return stdout + stderr;
  },
  "newest model": (source, target, user, flags) => (args) =>
    LAYOUTS.session(source, target, user, flags)(["-m", "gpt-6.3-astra", ...args]),
  async install(source, target, user, flags) {
    const shown = await succeed(skillc(["install", source, "-t", target, "--yes", ...flags], user));
    fs.removeSync(source);
    // Gemini offers a project's subagents only once their user has acknowledged them in a terminal.
    const agents = join(user.cwd, ".gemini/agents");
    if (fs.existsSync(agents)) fs.moveSync(agents, join(user.home, ".gemini/agents"));
    return launcher(target, user, shown);
  },
  async published(source, target, user, flags) {
    const out = folder({}, "published");
    const shown = await succeed(
      skillc(["publish", source, "-t", target, "--out", out, "--version=1.0.0", ...flags], user),
    );
    fs.removeSync(source);
    return installPlugin(out, target, user, shown);
  },
};

/** Codex's newer models make their calls from JavaScript, and have another tool for subagents. */
function asNewestModel({ name, namespace, input }) {
  if (name === "spawn_agent")
    return { name, namespace: "collaboration", input: { ...input, task_name: "task", fork_turns: "none" } };
  return {
    name: "exec",
    input: `text(await tools.${namespace ? `${namespace}__` : ""}${name}(${JSON.stringify(input)}))`,
  };
}

/** Makes the calls in order. A request without the prompt is a subagent's. */
function scriptOf(calls, target, place) {
  const [own, delegated] = [[...calls], []];
  let lastDelegated = 0;
  return async ({ text: sent }) => {
    const make = (call) =>
      [call(target, { ...place, sent })].map((made) => (place.isNewest ? asNewestModel(made) : made));
    if (!sent.includes(PROMPT)) {
      lastDelegated = Date.now();
      if (delegated.length > 0) return make(delegated.shift());
      return target === "gemini" ? [{ name: "complete_task", input: { result: "done" } }] : "done";
    }
    while (target === "codex" && Date.now() - lastDelegated < (delegated.length > 0 ? 4 : 1) * QUIET_MS)
      await new Promise((resolve) => setTimeout(resolve, 100));
    const call = own.shift();
    if (call?.calls) {
      delegated.push(...call.calls);
      lastDelegated = Date.now();
    }
    return call ? make(call) : "done";
  };
}

async function serve(respond, cleanups) {
  const server = createServer(async (request, response) =>
    response.end(JSON.stringify(respond(request.headers, await text(request)))),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  cleanups.push(() => server.close());
  return `http://127.0.0.1:${server.address().port}/`;
}

/** `flags` are for skillc. */
export async function perform(testCase, target, layout, flags = []) {
  const cleanups = [];
  try {
    let script = () => "done";
    const user = await madeUpUser({ [target]: (request) => script(request) }, (cleanup) => cleanups.push(cleanup));
    const { home, cwd } = user;
    script = scriptOf(testCase.calls, target, {
      home,
      cwd,
      isNewest: layout === "newest model",
      plugin: layout === "install" || (layout === "source" && testCase.source?.[".mcp.json"]) ? undefined : "pack",
    });
    // The source lies in a path without a space, as its author had it. Every output lies in one with a space.
    const source = join(mkdtempSync(join(process.env.SKILLC_TEST_SCRATCH, "source-")), "pack");
    put(source, testCase.source ?? pluginOf(testCase, testCase.serve && (await serve(testCase.serve, cleanups))));
    put(cwd, testCase.project ?? {});
    if (testCase.hasNoUserPolicy) fs.removeSync(join(home, ".gemini/policies"));
    const vault = join(home, "vault");
    fs.ensureDirSync(vault);
    const launch = await LAYOUTS[layout](source, target, user, flags);
    const before = snapshot(cwd);
    const prompt = testCase.typed ? `${typedIn(target, layout, testCase.typed)} ${PROMPT}` : PROMPT;
    const shown = await launch([...ARGS[target](vault, prompt), ...(testCase.args?.[target] ?? [])]);
    if (shown.includes('"plugin_errors"')) throw new Error(shown);
    if (testCase.secondRun?.[target]) await launch(testCase.secondRun[target]);
    // Each client spends its own number of turns on a subagent and on a compaction.
    const countsTurns = !testCase.secondRun && !testCase.calls.some((call) => call.calls);
    const inVault = Object.entries(snapshot(vault)).map(([path, content]) => [`~/vault/${path}`, content]);
    const changed = [...Object.entries(snapshot(cwd)), ...inVault].filter(
      ([path, content]) => !OURS.test(path) && before[path] !== content,
    );
    const record = {
      files: Object.fromEntries(changed.map(([path, content]) => [path, content.trim()])),
      seen: [...new Set(user.sent(target).match(/MARK-[A-Z]+/g))].sort(),
      turns: countsTurns ? user.models[target].requests.length : undefined,
    };
    return { record, shown };
  } finally {
    for (const cleanup of cleanups) await cleanup();
  }
}
