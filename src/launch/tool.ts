// Runs the user's own git and npm, so that their credentials and mirrors apply.
import spawn from "cross-spawn";
import type { Env } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import { withoutCredentials } from "../util/wording.ts";

export interface ToolOptions {
  cwd: string;
  env: Env;
  input?: string;
}

function call(command: string, args: string[], options: ToolOptions): { stdout?: string; problem: string } {
  const { status, stdout, stderr, error } = spawn.sync(command, args, {
    ...options,
    encoding: "utf8",
    maxBuffer: 1024 ** 3,
  });
  return {
    stdout: status === 0 ? stdout : undefined,
    problem: error ? `It could not be started: ${error.message}` : stderr.trim().split("\n").slice(0, 6).join("\n  "),
  };
}

/** What the tool printed, or undefined if it failed. */
export function tryTool(command: string, args: string[], options: ToolOptions): string | undefined {
  return call(command, args, options).stdout;
}

export function runTool(command: string, args: string[], options: ToolOptions): string {
  const { stdout, problem } = call(command, args, options);
  return (
    stdout ??
    fail(
      "command-failed",
      withoutCredentials(
        `${command} ${args.find((word) => /^[a-z-]+$/.test(word) && !word.startsWith("-"))} failed. ${problem}`,
      ),
      { hint: undefined },
    )
  );
}
