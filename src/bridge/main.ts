// The bridge's command line: one argument, the key of the program to run.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { asciiJson } from "./ascii.ts";
import { startCommand } from "./command.ts";
import { readJson } from "./files.ts";
import { runHook } from "./hook.ts";
import { matches } from "./match.ts";
import { unmetNeed } from "./needs.ts";
import type { BridgeConfig, Dialect, HookRun, PlainProgram, Program } from "./types.ts";

const folder = __dirname;
/** Marks the copy of the bridge that runs a background hook. */
const IN_BACKGROUND = "--background";

async function runPlain(program: PlainProgram, place: Omit<HookRun, "payload">, dialect: Dialect): Promise<void> {
  const { hook } = program;
  const payload = hook && dialect.translate({ ...place, payload: JSON.parse(await text(process.stdin)) }, hook);
  if (payload && !matches(hook?.matcher, String(payload.tool_name))) return;
  const unmet = unmetNeed(program.needs, place.project);
  if (unmet) return void process.stderr.write(`${unmet}\n`, () => process.exit(program.isGuard ? 2 : 1));
  const child = await startCommand(program, place, { stdio: [payload ? "pipe" : "inherit", "inherit", "inherit"] });
  child.stdin?.on("error", () => {}).end(`${JSON.stringify(payload)}\n`);
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", ({ message }) => process.stderr.write(`${message}\n`, () => process.exit(1)));
  child.on("exit", (status) => {
    if (!program.blocksOnFailure || status === 0 || status === 2)
      process.exit(program.hidesFailure && status !== 2 ? 0 : (status ?? 1));
    // A client takes no refusal without a reason.
    process.stderr.write("A hook failed, and is set to block when it does.\n", () => process.exit(2));
  });
}

function restartInBackground(key: string, payload: string): void {
  const child = spawn(process.execPath, [join(folder, "bridge.cjs"), IN_BACKGROUND, key], {
    detached: true,
    windowsHide: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  child.stdin.end(payload);
  child.unref();
}

async function runProgram(dialect: Dialect, project: string): Promise<void> {
  // A POSIX shell leaves the `#` that follows a guard's key.
  const key = String(process.argv.at(-1)).replace(/#$/, "");
  const config = readJson<BridgeConfig>(folder, "bridge.json");
  const program = readJson<Program>(folder, `programs/${key}.json`);
  if (!config || !program) throw new Error("This hook is out of date. Restart the client.");
  if (program.kind === "plain") return runPlain(program, { config, folder, project }, dialect);

  const sent = await text(process.stdin);
  const run: HookRun = { payload: JSON.parse(sent), config, folder, project };
  if (program.kind === "hook" && program.isAsync && dialect.postpone) {
    if (!process.argv.includes(IN_BACKGROUND)) return restartInBackground(key, sent);
    const { context } = await runHook(program, run, dialect);
    return context === undefined ? undefined : dialect.postpone(context, run);
  }
  const decision = program.kind === "hook" ? await runHook(program, run, dialect) : dialect.own?.(run, program);
  const answer = asciiJson(dialect.answer(decision ?? {}, run, program));
  if (answer !== "{}") process.stdout.write(answer);
}

/** A failure of the bridge itself ends with `failureStatus`. The command of a guard turns it into a refusal. */
export function main(dialect: Dialect, project = process.cwd(), failureStatus = 2): void {
  runProgram(dialect, project).catch(({ message }: Error) => {
    process.stderr.write(`${message}\n`);
    process.exitCode = failureStatus;
  });
}
