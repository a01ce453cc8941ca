import { init } from "../features/init/index.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";
import { paint } from "./terminal.ts";

export async function run(flags: Flags): Promise<number> {
  const result = await init({ skill: flags.words[0], cwd: flags.text("dir") });
  const { ok, created, kept } = result;
  const lines = [
    ...created.map((path) => `${paint.green("created")} ${path}`),
    ...kept.map((path) => `${paint.dim("kept   ")} ${path}`),
    ...(created.some((path) => path.startsWith(".github"))
      ? ["The workflow runs `npm ci`, so make skillc a development dependency of this repository."]
      : []),
    created.length > 0 ? "Next: skillc check, skillc build, skillc verify" : "To add a skill: skillc init <name>",
  ];
  return finish(result, flags, () => (ok ? lines.join("\n") : ""));
}
