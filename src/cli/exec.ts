import { fstatSync } from "node:fs";
import { text } from "node:stream/consumers";
import { exec } from "../features/exec/index.ts";
import type { StepResult } from "../features/exec/types.ts";
import { harmless } from "../util/wording.ts";
import { consent } from "./confirm.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";
import { interruptible } from "./signals.ts";
import { paintError, printError } from "./terminal.ts";

function showStep({ name, target, status, seconds }: StepResult): void {
  printError(
    paintError.dim(`${name} on ${target}: ${status}${seconds === undefined ? "" : ` after ${seconds.toFixed(1)} s`}`),
  );
}

export async function run(flags: Flags): Promise<number> {
  const chosen = flags.optionalTarget();
  const call = flags.invocation();
  const limits = flags.limits();
  // With input among the arguments, only a real pipe or a file adds to it. A caller may have left its socket open.
  const stdin = fstatSync(0);
  const isPiped = call.input === undefined ? !process.stdin.isTTY : stdin.isFIFO() || stdin.isFile();
  const input = [call.input, isPiped && (await text(process.stdin)).trimEnd()].filter(Boolean).join("\n\n");
  return interruptible(async (signal) => {
    const result = await exec({
      source: flags.text("source"),
      ...call,
      input,
      ...chosen,
      ...limits,
      ...consent(flags),
      signal,
      onStep: showStep,
    });
    return finish(result, flags, () => (process.stdout.isTTY ? harmless(result.answer) : result.answer));
  });
}
