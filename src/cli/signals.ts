import { setMaxListeners } from "node:events";
import { constants } from "node:os";

const SIGNALS: NodeJS.Signals[] =
  process.platform === "win32"
    ? ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"]
    : ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];

/** Takes over the signals that would end this process, so that it can clean up first. */
export function onSignals(handle: (signal: NodeJS.Signals) => void): void {
  for (const signal of SIGNALS) process.on(signal, handle);
}

/** Runs work that Ctrl-C can stop. The exit status is then the one that a shell gives an interrupted program. */
export async function interruptible(work: (signal: AbortSignal) => Promise<number>): Promise<number> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  onSignals((signal) => controller.abort(signal));
  const status = await work(controller.signal);
  return controller.signal.aborted ? 128 + constants.signals[controller.signal.reason as NodeJS.Signals] : status;
}
