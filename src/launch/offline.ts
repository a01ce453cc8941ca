// Runs a client that can reach nothing of the user's: an environment built from nothing, and a throw-away home.
import { join } from "node:path";
import fs from "fs-extra";
import type { Client, Env, Launch } from "../model/client.ts";
import { defined } from "../util/collections.ts";

/** The only variables that are passed on. A program needs them in order to start. */
const KEPT = ["PATH", "Path", "PATHEXT", "SystemRoot", "ComSpec"];

function emptyEnv(home: string, from: Env): Record<string, string> {
  const kept = defined(Object.fromEntries(KEPT.map((name) => [name, from[name]]))) as Record<string, string>;
  return { ...kept, HOME: home, USERPROFILE: home, LANG: "C.UTF-8", DO_NOT_TRACK: "1" };
}

/** Sets up `home` so that the client talks to the stand-in model. The result's `env` is the complete environment. */
export function offlineLaunch(client: Client, url: string, home: string, from: Env): Launch {
  const { env, args, files = {} } = client.offline(url);
  for (const [name, content] of Object.entries(files)) fs.outputFileSync(join(home, name), content);
  return { env: { ...emptyEnv(home, from), ...env }, args };
}
