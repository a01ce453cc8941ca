import type { Anchor } from "../../src/adapt/bridge.ts";
import type { PlanRequest } from "../../src/model/adapter.ts";
import type { Package } from "../../src/model/package.ts";

/** The folder that holds a package's `skills/`. */
export function homeOf({ layout }: PlanRequest, { name }: Package): string {
  return layout === "plugin" ? `codex/${name}` : "";
}

/** A phrase for a path of the output, for text that is not in a SKILL.md. */
export function phraseFor({ layout, root }: PlanRequest, path: string): string {
  if (layout === "project") return `\`.codex/${path}\` in the project`;
  return root ? `\`${root}/${path}\`` : `\`${path}\` in the folder that the variable CODEX_HOME names`;
}

export function anchorOf({ layout }: PlanRequest): Anchor {
  if (layout === "project") return { above: ".codex" };
  return {
    expression: layout === "plugin" ? "process.env.PLUGIN_ROOT" : "(process.env.CODEX_HOME||os.homedir()+'/.codex')",
  };
}
