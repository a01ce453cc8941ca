import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import spawn from "cross-spawn";
import { requireClients } from "../../launch/require.ts";
import { type Outcome, settle } from "../../model/diagnostic.ts";
import { adapterFor, clientOf } from "../../registry.ts";
import { userOf } from "../../util/user.ts";
import { addProcess } from "./homes.ts";
import { createSession, type Session, type SessionOptions } from "./index.ts";

export interface RunOptions extends Omit<SessionOptions, "detached"> {
  /** Called before the client starts. */
  onSession?: (session: Session) => void;
  /** Called once it has started, for a caller that forwards signals. */
  onStart?: (pid: number) => void;
}

export interface RunResult extends Outcome {
  /** The client's exit status, or 128 and the number of the signal that ended it. Undefined if it never started. */
  status?: number;
}

/** Runs a client in a session, on this process's terminal, and then removes the home. */
export function run(options: RunOptions): Promise<RunResult> {
  return settle<RunResult>({}, async () => {
    const { env, cwd } = userOf(options);
    requireClients([await clientOf(adapterFor(options.target))], env);
    const session = await createSession({ ...options, args: options.args ?? [] });
    try {
      options.onSession?.(session);
      const child: ChildProcess = spawn(session.command, session.args, {
        cwd,
        env: { ...env, ...session.env },
        stdio: "inherit",
      });
      const ended = once(child, "exit") as Promise<[number | null, NodeJS.Signals]>;
      if (child.pid !== undefined) {
        addProcess(session.path, child.pid);
        options.onStart?.(child.pid);
      }
      const [status, signal] = await ended;
      return { ok: session.ok, diagnostics: session.diagnostics, status: status ?? 128 + constants.signals[signal] };
    } finally {
      await session.dispose();
    }
  });
}
