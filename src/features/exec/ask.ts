// Runs one prompt in an isolated session, for exec and eval.

import type { Adapter } from "../../adapter.ts";
import { runHeadless } from "../../launch/headless.ts";
import type { Transcript, User } from "../../model/client.ts";
import type { Diagnostic } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import { openSession } from "../session/open.ts";
import type { AskOptions } from "./types.ts";

export const DEFAULT_CONCURRENCY = 4;

export function timeoutMsOf({ timeout }: AskOptions): number {
  return (timeout ?? 600) * 1000;
}

export interface AskResult extends Transcript {
  plan: Plan;
  diagnostics: Diagnostic[];
  seconds: number;
}

/** The client runs with its usual permission settings: skillc passes no flag that skips an approval. */
export async function ask(
  source: Source,
  adapter: Adapter,
  user: User,
  prompt: (plan: Plan) => string,
  options: AskOptions,
): Promise<AskResult> {
  const start = performance.now();
  const { client, plan, env, args, diagnostics, dispose } = await openSession(source, adapter, user, {
    providers: options.providers,
    args: [],
  });
  try {
    const timeoutMs = timeoutMsOf(options);
    const transcript = await runHeadless(client, prompt(plan), {
      cwd: user.cwd,
      env: { ...user.env, ...env },
      args,
      signal: options.signal,
      timeoutMs,
    });
    return { ...transcript, plan, diagnostics, seconds: Math.round(performance.now() - start) / 1000 };
  } finally {
    await dispose();
  }
}
