// Runs a hook's command or request once, and collects what it says.
import { existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { startCommand } from "./command.ts";
import { unmetNeed, userVariables } from "./needs.ts";
import { IS_WINDOWS } from "./shells.ts";
import type { Command, HookProgram, HookRun, HttpRequest, Json } from "./types.ts";
import { VARIABLE } from "./variables.ts";

export interface ScriptResult {
  status?: number;
  stdout: string;
  stderr: string;
  /** Why there is no status. */
  failure?: string;
  /** It wrote to CLAUDE_ENV_FILE. */
  setsVariables?: boolean;
}

/** A background job of the script may hold its output open. Claude Code waits about this long for it. */
const LATE_OUTPUT_MS = 500;
export const TIMED_OUT = "It timed out.";
/** With this first line, a script asks not to be waited for. */
export const ASYNC_LINE = /^\s*\{[^\n]*"async"\s*:\s*true\b[^\n]*\n/;

async function runCommand(
  program: Command & HookProgram,
  input: Json,
  run: HookRun,
  timeoutMs: number,
  env: Record<string, string>,
): Promise<ScriptResult> {
  const child = await startCommand(program, run, { env, detached: !IS_WINDOWS });
  const result: ScriptResult = { stdout: "", stderr: "" };
  return new Promise((resolve) => {
    const finish = (): void => {
      clearTimeout(timer);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      child.unref();
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve({ ...result });
    };
    const stop = (): void => {
      result.failure = TIMED_OUT;
      try {
        process.kill(Number(child.pid) * (IS_WINDOWS ? 1 : -1), "SIGKILL");
      } catch {
        // It has just ended.
      }
      finish();
    };
    let timer = setTimeout(stop, timeoutMs);
    process.on("SIGINT", stop).on("SIGTERM", stop);
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        result[name] += text;
        if (!program.isAsync && ASYNC_LINE.test(result.stdout.slice(0, 500))) finish();
      });
    }
    // A script may end without reading its input.
    child.stdin?.on("error", () => {}).end(`${JSON.stringify(input)}\n`);
    child.on("error", ({ message }) => {
      result.failure = `It could not start: ${message}`;
      finish();
    });
    child.on("exit", (status, signal) => {
      if (status === null) result.failure ??= `It was ended by ${signal}.`;
      else result.status = status;
      clearTimeout(timer);
      timer = setTimeout(finish, LATE_OUTPUT_MS);
    });
    child.on("close", finish);
  });
}

async function post(
  { url, headers = {}, allowedEnvVars = [], env, needs }: HttpRequest,
  input: Json,
  timeoutMs: number,
): Promise<ScriptResult> {
  const request = new Headers({ "content-type": "application/json" });
  const own = userVariables(needs);
  const variables = { ...process.env, ...env };
  for (const [header, value] of Object.entries(headers)) {
    const filled = value.replace(/\$(?:\{(\w+)\}|(\w+))/g, (_, braced?: string, bare?: string) => {
      const name = braced ?? bare ?? "";
      return own[name] ?? (allowedEnvVars.includes(name) ? (variables[name] ?? "") : "");
    });
    request.set(header, filled);
  }
  const response = await fetch(
    url.replace(VARIABLE, (whole, name: string) => own[name] ?? whole),
    {
      method: "POST",
      headers: request,
      body: JSON.stringify(input),
      redirect: "manual",
      signal: AbortSignal.timeout(timeoutMs),
    },
  );
  const stdout = await response.text();
  if (!response.ok) throw new Error(`Its server answered with status ${response.status}.`);
  if (!/^\s*(\{|$)/.test(stdout)) throw new Error("Its server did not answer in JSON.");
  return { status: 0, stdout, stderr: "" };
}

export async function runScript(
  program: HookProgram,
  input: Json,
  run: HookRun,
  timeoutMs: number,
): Promise<ScriptResult> {
  const unmet = unmetNeed(program.needs, run.project);
  if (unmet) return { status: program.event === "PreToolUse" ? 2 : 1, stdout: "", stderr: unmet };
  // A script that appends to this file must not fail for the lack of it. Its folder is private, as it may get secrets.
  const envFile = program.event === "SessionStart" ? join(mkdtempSync(join(tmpdir(), "skillc-")), "env") : undefined;
  try {
    if ("url" in program) return await post(program, input, timeoutMs);
    const env = { CLAUDE_CODE_SESSION_ID: String(input.session_id), ...(envFile && { CLAUDE_ENV_FILE: envFile }) };
    const result = await runCommand(program, input, run, timeoutMs, env);
    return { ...result, setsVariables: envFile !== undefined && existsSync(envFile) && statSync(envFile).size > 0 };
  } catch (error) {
    return { stdout: "", stderr: "", failure: (error as Error).message };
  } finally {
    if (envFile) rmSync(dirname(envFile), { recursive: true, force: true });
  }
}
