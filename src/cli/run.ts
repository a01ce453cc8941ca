import { run as runClient } from "../features/session/run.ts";
import { consent } from "./confirm.ts";
import type { Flags } from "./flags.ts";
import { finish, printDiagnostics } from "./report.ts";
import { onSignals } from "./signals.ts";

export async function run(flags: Flags): Promise<number> {
  let pid: number | undefined;
  let pending: NodeJS.Signals | undefined;
  const forward = (): void => {
    try {
      if (pid && pending) process.kill(pid, pending);
    } catch {
      // The client has already ended.
    }
  };
  const result = await runClient({
    source: flags.words.length > 0 ? flags.words : undefined,
    ...flags.oneTarget(),
    ...flags.selection(),
    ...consent(flags),
    args: flags.rest,
    onSession(session) {
      onSignals((signal) => {
        // A terminal sends its Ctrl-C to the client too.
        if (signal === "SIGINT" && pid && process.stdin.isTTY) return;
        pending = signal;
        forward();
      });
      printDiagnostics(session, { all: flags.has("verbose") });
    },
    onStart(started) {
      pid = started;
      forward();
    },
  });
  return result.status ?? finish(result, flags);
}
