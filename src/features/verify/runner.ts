// Starts clients that can reach nothing of the user's.
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import fs from "fs-extra";
import { offlineLaunch } from "../../launch/offline.ts";
import type { Limit } from "../../launch/pool.ts";
import { runProcess } from "../../launch/process.ts";
import { startStandIn } from "../../launch/stand-in.ts";
import type { Client, Env, User } from "../../model/client.ts";
import { fail } from "../../model/diagnostic.ts";
import type { ClientRunner } from "../../model/offers.ts";

/** Nothing listens on this port. */
const NOWHERE = "http://127.0.0.1:9";
export const CLIENT_TIMEOUT_MS = 120_000;

export interface RunContext {
  env: Env;
  limit: Limit;
  signal?: AbortSignal;
}

/** A user with an empty home and an empty project, both in `scratch`. */
export function scratchUser(client: Client, scratch: string, env: Env): User {
  const [home, cwd] = [join(scratch, "home"), join(scratch, "project")];
  fs.ensureDirSync(home);
  // Clients search parent folders for settings and keys. A .git folder and an .env file stop that search here.
  fs.ensureDirSync(join(cwd, ".git"));
  fs.outputFileSync(join(cwd, ".env"), "");
  return { home, cwd, env: offlineLaunch(client, NOWHERE, home, env).env };
}

export function clientRunner(client: Client, scratch: string, { env, limit, signal }: RunContext): ClientRunner {
  const user = scratchUser(client, fs.mkdtempSync(join(scratch, "user-")), env);
  return {
    client,
    home: user.home,
    run: (call) =>
      limit(async () => {
        const model = await startStandIn(client.protocol);
        try {
          const offline = client.offline(model.url);
          const finished = await runProcess(client.command, [...offline.args, ...call.args], {
            ...call,
            env: { ...user.env, ...offline.env, ...call.env },
            cwd: user.cwd,
            signal,
            timeoutMs: CLIENT_TIMEOUT_MS,
          });
          const [stdout, stderr] = [finished.stdout, finished.stderr].map(stripVTControlCharacters) as [string, string];
          if (finished.status !== 0 || finished.stopped) {
            const words = (stderr.trim() || stdout.trim()).split(/\n+/).slice(-3).join(" ").slice(-1000);
            fail(
              "client-failed",
              `${client.command} ended with ${finished.stopped ?? `status ${finished.status}`}. ${words}`,
            );
          }
          return { stdout, stderr, sent: model.requests[0]?.text ?? "" };
        } finally {
          await model.close();
        }
      }),
  };
}
