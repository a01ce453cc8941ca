import { join } from "node:path";
import { findFlag } from "../../src/launch/flags.ts";
import { readSettings } from "../../src/launch/user-files.ts";
import type { HooksOff, User } from "../../src/model/client.ts";
import { valueAt } from "../../src/util/collections.ts";
import { ACP_FLAG, ACP_PROBLEM } from "./acp.ts";
import { userFolder } from "./folders.ts";

export function hooksOff(user: User, args?: string[]): HooksOff | undefined {
  const flag = findFlag(args ?? [], ACP_FLAG);
  if (flag) return { problem: ACP_PROBLEM, flag };
  const file = [userFolder(user), join(user.cwd, ".gemini")]
    .map((folder) => join(folder, "settings.json"))
    .find((path) => valueAt(readSettings(path), ["hooksConfig", "enabled"]) === false);
  if (file) return { problem: "`hooksConfig.enabled` is false, so Gemini CLI runs no hook, and no guard holds.", file };
  return args ? undefined : { problem: `${ACP_PROBLEM} Do not start this session in that mode.`, isHypothetical: true };
}
