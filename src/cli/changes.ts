import { harmlessName } from "../util/wording.ts";
import { paint } from "./terminal.ts";

const SHOWN = 30;

/** For a dry run: one line for each file that would change. */
export function listChanges(written: string[], removed: string[], all: boolean): string[] {
  const lines = [
    ...written.map((path) => `${paint.green("write ")} ${harmlessName(path)}`),
    ...removed.map((path) => `${paint.red("remove")} ${harmlessName(path)}`),
  ];
  return all || lines.length <= SHOWN
    ? lines
    : [...lines.slice(0, SHOWN), paint.dim(`… and ${lines.length - SHOWN} more (--verbose shows them)`)];
}
