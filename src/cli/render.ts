import { render } from "../features/render/index.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";

export async function run(flags: Flags): Promise<number> {
  const chosen = flags.optionalTarget();
  const result = await render({ source: flags.text("source"), ...flags.invocation(), ...chosen });
  return finish(result, flags, () => result.prompt);
}
