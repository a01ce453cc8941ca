// Drives the pinned clients, and no others, against a loopback stand-in.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readlinkSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { runHeadless } from "../../src/launch/headless.ts";
import { offlineLaunch } from "../../src/launch/offline.ts";
import { startStandIn } from "../../src/launch/stand-in.ts";
import { adapterFor } from "../../src/registry.ts";
import { quote } from "../../src/util/shell.ts";
import { start } from "../support/compile.ts";
import { folder, put, read } from "../support/files.ts";

export const TARGETS = ["claude", "codex", "gemini"];
export const PINNED = join(import.meta.dirname, "pinned/node_modules");
export const CODEX_WITH_PROMPTS = join(PINNED, "codex-with-prompts/bin/codex.js");

// Two pinned packages offer `codex`, so the links are made here and not by npm.
const BIN = folder({}, "bin");
symlinkSync(join(PINNED, "@anthropic-ai/claude-code/bin/claude.exe"), join(BIN, "claude"));
symlinkSync(join(PINNED, "@openai/codex/bin/codex.js"), join(BIN, "codex"));
symlinkSync(join(PINNED, "@google/gemini-cli/bundle/gemini.js"), join(BIN, "gemini"));
/** PowerShell runs the hooks that ask for it. `.ci/run` installs it. */
const PWSH = process.env.PATH.split(":").find((path) => existsSync(join(path, "pwsh")));
if (PWSH) put(BIN, { pwsh: { text: `#!/bin/sh\nexec '${PWSH}/pwsh' "$@"\n`, mode: 0o755 } });
export const PATH = [BIN, dirname(process.execPath), "/usr/bin", "/bin"].join(":");

/** Answers with each step in turn, and then with "done". */
export function inTurn(...steps) {
  return (_, index) =>
    steps[index] === undefined ? "done" : typeof steps[index] === "string" ? steps[index] : [steps[index]].flat();
}

/** Settings that the home already has are kept, as a user would add theirs to a built output. */
function launchAt(client, url, home) {
  const own = Object.keys(client.offline(url).files ?? {})
    .filter((path) => existsSync(join(home, path)))
    .map((path) => [path, read(home, path)]);
  const launch = offlineLaunch(client, url, home, { PATH });
  for (const [path, text] of own) {
    put(home, {
      [path]: text.includes("selectedType")
        ? text
        : JSON.stringify({ ...JSON.parse(read(home, path)), ...JSON.parse(text) }),
    });
  }
  return launch;
}

/** A stand-in for one client, and an environment that points at it. */
export async function offline(target, script?, home = folder({}, "home")) {
  const client = await adapterFor(target).client();
  const model = await startStandIn(client.protocol, script);
  onTestFinished(() => model.close());
  const launch = launchAt(client, model.url, home);
  const sent = () => model.requests.map(({ text }) => text).join("\n");
  return { client, model, home, sent, ...launch };
}

/** How the summary of a build says to use a target's output. */
export function usageOf(result, target) {
  const { env, command } = result.targets.find((one) => one.target === target).usage;
  return { env, args: command.slice(1) };
}

/** Runs one prompt. `sent` is all the text that reached the model. */
export async function ask(target, prompt, { env = {}, args = [], script, cwd = folder({}, "project"), home } = {}) {
  const run = await offline(target, script, home ?? env.GEMINI_CLI_HOME);
  const transcript = await runHeadless(run.client, prompt, {
    env: { ...run.env, ...env },
    args: [...run.args, ...args],
    cwd,
    timeoutMs: 120_000,
  });
  expect(transcript.error).toBeUndefined();
  return { ...transcript, cwd, sent: run.sent(), requests: run.model.requests };
}

/** Runs one of a client's own commands. */
export function clientCommand(target, args, { home = folder({}, "home"), env = {}, cwd = home, input = "" } = {}) {
  return adapterFor(target)
    .client()
    .then((client) => {
      const launch = launchAt(client, "http://127.0.0.1:9", home);
      return start(join(BIN, target), args, { cwd, input, env: { ...launch.env, ...env } });
    });
}

/** Runs a command in a terminal of its own. */
export function terminal(command, env, cwd) {
  const socket = join(folder({}, "t"), "s");
  const tmux = (...args) =>
    execFileSync("tmux", ["-S", socket, ...args], { encoding: "utf8", env: { PATH, LANG: "C.UTF-8" } });
  const words = [
    "env",
    "-i",
    "TERM=xterm-256color",
    ...Object.entries(env).map(([name, value]) => `${name}=${value}`),
    ...command,
  ];
  tmux(
    "-f",
    "/dev/null",
    "new-session",
    "-d",
    "-x",
    "160",
    "-y",
    "50",
    "-c",
    cwd,
    "sh",
    "-c",
    `trap : INT; ${words.map((word) => quote(word, "posix")).join(" ")}; echo "ended with $?"; cd /; while :; do sleep 5; done`,
  );
  onTestFinished(() => void tmux("kill-server"));
  const screen = () => tmux("capture-pane", "-p");
  const pause = () => new Promise((resolve) => setTimeout(resolve, 600));
  const shows = (pattern) => expect.poll(screen, { timeout: 60_000, interval: 200 }).toMatch(pattern);
  return {
    screen,
    shows,
    async choose(key) {
      await pause();
      tmux("send-keys", key);
      await pause();
      tmux("send-keys", "Enter");
    },
    /** Presses Ctrl-C until the command has ended. */
    async interrupt() {
      for (let tries = 0; tries < 100 && !screen().includes("ended with"); tries++) {
        tmux("send-keys", "C-c");
        await pause();
      }
      await shows(/ended with/);
    },
    async type(text) {
      await pause();
      tmux("send-keys", "-l", text);
      await shows(text.slice(-12));
      await pause();
      tmux("send-keys", "Enter");
    },
  };
}

/** The processes that work in a folder, or below it. */
export function processesIn(root) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readlinkSync(`/proc/${pid}/cwd`).startsWith(root);
    } catch {
      return false;
    }
  });
}
