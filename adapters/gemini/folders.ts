import { resolve } from "node:path";
import type { User } from "../../src/model/client.ts";

export function userFolder({ env, home }: User): string {
  return resolve(env.GEMINI_CLI_HOME || home, ".gemini");
}
