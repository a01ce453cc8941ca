import { join, resolve } from "node:path";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.CODEX_HOME || join(home, ".codex"));
}
