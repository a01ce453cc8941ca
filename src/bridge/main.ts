import { spawn, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { prepare } from "./command.ts";
import { matches, meets, TOOL_EVENTS } from "./match.ts";
import type { BridgeConfig, Dialect, HookProgram, Json, PlainProgram, Program, Verdict } from "./types.ts";
import { combine, verdictOf } from "./verdict.ts";

const folder = __dirname;

function read<T>(path: string): T | undefined {
  return existsSync(join(folder, path)) ? JSON.parse(readFileSync(join(folder, path), "utf8")) : undefined;
}

function runPlain(program: PlainProgram, config: BridgeConfig): void {
  const { file, args, options } = prepare(
    program,
    config,
    folder,
    process.env.CLAUDE_PROJECT_DIR ?? process.cwd(),
    program.isServer,
  );
  const child = spawn(file, args, { ...options, stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM"] as const) process.on(signal, () => child.kill(signal));
  child.on("error", (error) => {
    writeSync(2, `${error.message}\n`);
    process.exit(1);
  });
  child.on("exit", (status) => process.exit(status ?? 1));
}

/** The payloads for which a hook runs, as its script expects them. */
function payloadsFor(
  { event, matcher, condition }: HookProgram,
  payload: Json,
  config: BridgeConfig,
  dialect: Dialect,
): Json[] {
  const base = { permission_mode: "default", ...payload, ...dialect.fields?.(payload), hook_event_name: event };
  if (!TOOL_EVENTS.includes(event)) {
    const subject =
      payload.source ??
      payload.trigger ??
      payload.notification_type ??
      payload.reason ??
      (event.startsWith("Subagent") ? payload.agent_type : undefined);
    const names = [String(subject), `${config.package}:${subject}`];
    return subject === undefined || names.some((name) => matches(matcher, name)) ? [base] : [];
  }
  return dialect.calls(payload, config).flatMap((call) => {
    const name = call.names.find((one) => matches(matcher, one));
    // A server's tool goes by its first name, whichever the matcher used.
    return name && meets(condition, call)
      ? { ...base, tool_name: name.startsWith("mcp__") ? call.names[0] : name, tool_input: call.input }
      : [];
  });
}

function runHook(program: HookProgram, payload: Json, config: BridgeConfig, dialect: Dialect): Verdict {
  const { file, args, options } = prepare(program, config, folder, String(payload.cwd ?? process.cwd()));
  const payloads = payloadsFor(program, payload, config, dialect);
  // The client lets a call through when its hook times out. Files that were never looked at must not pass that way.
  const isSplit = payloads.length > 1 && program.event === "PreToolUse";
  const deadline = program.timeout * (isSplit ? 800 : 1000);
  let verdict: Verdict = {};
  for (const input of payloads) {
    const timeout = Math.max(1, Math.floor(deadline - performance.now()));
    const { status, stdout, stderr } = spawnSync(file, args, {
      ...options,
      input: JSON.stringify(input),
      encoding: "utf8",
      timeout,
      maxBuffer: 64 * 1024 * 1024,
    });
    verdict = combine(verdict, verdictOf(program.event, status, stdout ?? "", stderr ?? ""));
    if (isSplit && performance.now() >= deadline)
      verdict.block ??= "A hook could not check all of these files in time. Change fewer at once.";
    if (verdict.block) break;
  }
  return verdict;
}

/** Runs the program that the last argument names. A client that needs no translation gives no dialect. */
export function main(dialect?: Dialect): void {
  const config = read<BridgeConfig>("bridge.json") as BridgeConfig;
  const program = read<Program>(`programs/${process.argv.at(-1)}.json`);
  if (program?.kind === "plain") {
    runPlain(program, config);
    return;
  }
  if (!program || !dialect) throw new Error("This hook is out of date. Restart the client.");
  const payload: Json = JSON.parse(readFileSync(0, "utf8"));
  const verdict =
    program.kind === "hook" ? runHook(program, payload, config, dialect) : dialect.own(payload, config, read);
  const { output, refusal } = dialect.answer(verdict, program.event, payload, config);
  if (refusal !== undefined) {
    process.stderr.write(refusal);
    process.exitCode = 2;
  } else if (JSON.stringify(output) !== "{}") process.stdout.write(JSON.stringify(output));
}
