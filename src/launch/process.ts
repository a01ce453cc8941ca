// Runs a program until it exits, and then kills the child processes that it left running.
import { spawnSync } from "node:child_process";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import spawn from "cross-spawn";
import { statIfPresent } from "../files/system.ts";
import type { Env } from "../model/client.ts";

export interface ProcessOptions {
  env?: Env;
  cwd?: string;
  input?: string | Uint8Array;
  /** Keeps the input open, and gets each line of the output. It returns more input, or null to close the input. */
  respond?(line: string): string | null | undefined;
  signal?: AbortSignal;
  timeoutMs?: number;
  /** The command is a line for the system's shell. */
  shell?: boolean;
}

export interface Finished {
  status: number | null;
  stdout: string;
  stderr: string;
  /** Set if skillc stopped the process. */
  stopped?: "timeout" | "aborted";
}

const GRACE_MS = 2000;

export function isOnPath(command: string, env: Env): boolean {
  const isWindows = process.platform === "win32";
  const endings = isWindows ? (env.PATHEXT ?? ".EXE;.CMD").split(";") : [""];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter(Boolean)
    .some((folder) =>
      endings.some((ending) => {
        const stats = statIfPresent(join(folder, command + ending));
        return stats?.isFile() && (isWindows || (stats.mode & 0o111) !== 0);
      }),
    );
}

/**
 * A process and its descendants. Signalling its group is not enough, as a client starts shell commands in groups of
 * their own.
 */
function processTreeOf(pid: number): number[] {
  const rows = (spawnSync("ps", ["-A", "-o", "pid=,ppid="], { encoding: "utf8" }).stdout ?? "")
    .trim()
    .split("\n")
    .map((row) => row.trim().split(/\s+/).map(Number));
  const processTree = [pid];
  for (const parent of processTree)
    processTree.push(...rows.flatMap(([id, above]) => (above === parent && id ? id : [])));
  return processTree;
}

/** Signals each process, and the group that it may lead. */
function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids.flatMap((id) => (process.platform === "win32" ? id : [-id, id]))) {
    try {
      if (process.platform === "win32") spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
      else process.kill(pid, signal);
    } catch {
      // It is already gone.
    }
  }
}

export function runProcess(
  command: string,
  args: string[],
  { env, cwd, input, respond, signal, timeoutMs, shell }: ProcessOptions = {},
): Promise<Finished> {
  if (signal?.aborted) return Promise.resolve({ status: null, stdout: "", stderr: "", stopped: "aborted" });
  return new Promise((resolve, reject) => {
    const child = spawn(command, args, { env, cwd, shell, detached: process.platform !== "win32" });
    const output = { stdout: "", stderr: "" };
    const timers: NodeJS.Timeout[] = [];
    let processTree = child.pid === undefined ? [] : [child.pid];
    let stopped: Finished["stopped"];
    const stop = (reason: Finished["stopped"]): void => {
      stopped ??= reason;
      processTree = processTree.flatMap(processTreeOf);
      signalAll(processTree, "SIGTERM");
      timers.push(setTimeout(signalAll, GRACE_MS, processTree, "SIGKILL"));
    };
    const abort = (): void => stop("aborted");
    const release = (): void => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", abort);
    };
    signal?.addEventListener("abort", abort);
    if (timeoutMs) timers.push(setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1), "timeout"));
    for (const name of ["stdout", "stderr"] as const) {
      child[name]?.setEncoding("utf8").on("data", (text: string) => {
        output[name] += text;
      });
    }
    // A program may end without reading its input.
    child.stdin?.on("error", () => {});
    if (respond && child.stdout) {
      child.stdin?.write(input ?? "");
      createInterface({ input: child.stdout }).on("line", (line) => {
        const reply = respond(line);
        if (reply === null) child.stdin?.end();
        else if (reply) child.stdin?.write(reply);
      });
    } else child.stdin?.end(input);
    child.on("error", (error) => {
      release();
      reject(error);
    });
    child.on("exit", () => {
      if (process.platform !== "win32") signalAll(processTree, "SIGKILL");
      // A process that left the group may still hold the pipes.
      timers.push(setTimeout(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()), GRACE_MS));
    });
    child.on("close", (status) => {
      release();
      resolve({ status, ...output, stopped });
    });
  });
}
