import type { Anchor } from "../../src/emit/bridge.ts";
import { type Folders, foldersAt } from "../../src/emit/folder.ts";
import { filesFolderOf } from "../../src/emit/package-files.ts";
import type { PlanRequest } from "../../src/model/adapter.ts";
import type { Package } from "../../src/model/package.ts";
import type { Skill } from "../../src/model/skill.ts";

/** A phrase for a path of the output, for text that is not in a SKILL.md. */
export function phraseFor({ layout, root }: PlanRequest, path: string): string {
  if (layout === "project") return `\`.codex/${path}\` in the project`;
  return root ? `\`${root}/${path}\`` : `\`${path}\` in the folder that the variable CODEX_HOME names`;
}

export function packagePhrase(request: PlanRequest, name: string): string {
  return phraseFor(request, filesFolderOf({ name }, request));
}

/** The folders of a skill, for a text that is not its SKILL.md. */
export function foldersOf(request: PlanRequest, skill: Skill, id = skill.id): Folders {
  return foldersAt(skill, phraseFor(request, `skills/${id}`), packagePhrase(request, skill.package));
}

const HOME = "(process.env.CODEX_HOME||os.homedir()+'/.codex')";

export function anchorOf({ layout }: PlanRequest): Anchor {
  if (layout === "project") return { above: ".codex" };
  return {
    expression: layout === "plugin" ? "process.env.PLUGIN_ROOT" : HOME,
  };
}

/** A plugin's server is told nothing of its folder, and must start in the project's. So it goes by Codex's cache. */
export function serverAnchorOf(request: PlanRequest, { name, version }: Package): Anchor {
  return request.layout === "plugin"
    ? { expression: `${HOME}+'/plugins/cache/${request.metadata.name}/${name}/${version}'` }
    : anchorOf(request);
}
