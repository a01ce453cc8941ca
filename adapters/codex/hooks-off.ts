import { join } from "node:path";
import { readIfPresent } from "../../src/files/system.ts";
import { findFlag, takeFlag } from "../../src/launch/flags.ts";
import type { HooksOff, User } from "../../src/model/client.ts";
import { valueAt } from "../../src/util/collections.ts";
import { parseToml } from "../../src/write/toml.ts";
import { userFolder } from "./folders.ts";
import { HOOK_FEATURES } from "./tools.ts";

export function hooksOff(user: User, args: string[] = []): HooksOff | undefined {
  const flag =
    // The trust in the hooks is in that config.
    findFlag(args, /^--ignore-user-config$/) ??
    takeFlag(args, "--disable")
      .values.filter((name) => HOOK_FEATURES.includes(name))
      .map((name) => `--disable ${name}`)[0] ??
    args.find((word) => /^(-c=?|--config=)?features\b.*\b(codex_)?hooks\s*=\s*false/.test(word));
  if (flag) return { problem: `Codex runs none of these hooks with ${flag}.`, flag };
  const profiles = takeFlag(args, "-p", "--profile").values.map((name) => `${name}.config.toml`);
  const files = [
    ...["config.toml", ...profiles].map((name) => join(userFolder(user), name)),
    join(user.cwd, ".codex/config.toml"),
  ];
  const file = files.find((path) => {
    const config = parseToml(readIfPresent(path) ?? "", path);
    return HOOK_FEATURES.some((name) => valueAt(config, ["features", name]) === false);
  });
  return file ? { problem: "The feature `hooks` is off, so Codex runs no hook, and no guard holds.", file } : undefined;
}
