import { createInterface } from "node:readline/promises";
import type { ConsentOptions } from "../features/shared/consent.ts";
import { harmless } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { printError } from "./terminal.ts";

async function ask(grants: string[]): Promise<boolean> {
  printError(`This would run or pre-approve:\n${grants.map((line) => `  ${harmless(line)}`).join("\n")}`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl-C and Ctrl-D are a no.
  const answer = await new Promise<string>((resolve) => {
    terminal
      .on("close", () => resolve(""))
      .question("Accept? [y/N] ")
      .then(resolve, () => resolve(""));
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

export function consent(flags: Flags): ConsentOptions {
  return { yes: flags.has("yes"), confirm: process.stdin.isTTY && process.stderr.isTTY ? ask : undefined };
}
