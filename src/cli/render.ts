import { render } from "../render/index.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";

export async function run(flags: Flags): Promise<number> {
  const chosen = flags.text("target") === undefined ? flags.targets() : flags.oneTarget();
  const result = await render({ source: flags.text("source"), ...flags.invocation(), ...chosen });
  return finish(result, flags, () => result.prompt);
}
