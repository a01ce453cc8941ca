import { findFlag } from "../../src/launch/flags.ts";
import { readSettings } from "../../src/launch/user-files.ts";
import type { HooksOff, User } from "../../src/model/client.ts";
import { flagSettings, settingsFiles } from "./settings.ts";

export function hooksOff(user: User, args: string[] = []): HooksOff | undefined {
  const isDisabled = flagSettings(args, user.cwd).settings.disableAllHooks;
  const flag = findFlag(args, /^--(bare|safe-mode)$/) ?? (isDisabled ? "--settings" : undefined);
  if (flag) return { problem: `Claude Code runs no hook with this ${flag} flag.`, flag };
  const file = settingsFiles(user).findLast((path) => readSettings(path).disableAllHooks !== undefined);
  return isDisabled === undefined && file && readSettings(file).disableAllHooks
    ? { problem: "`disableAllHooks` is set, so Claude Code runs no hook, and no guard holds.", file }
    : undefined;
}
