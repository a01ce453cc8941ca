import { PACKAGE_COPY } from "../../src/emit/folder.ts";
import type { PlanRequest } from "../../src/model/adapter.ts";
import type { Package } from "../../src/model/package.ts";
import { pluginName } from "./names.ts";

/** Where one package goes: into a plugin of its own, or loose into a `.claude` folder. */
export interface Place {
  package: Package;
  /** All the packages of the output. */
  siblings: Package[];
  /** The plugin's name. Undefined for a loose install. */
  plugin?: string;
  /** The folder that holds `skills/`. */
  folder: string;
  /** How a body names that folder. Undefined in a project: Claude Code may start below it, and no variable names its root. */
  root?: string;
  /** The folder that holds the package's own files. */
  filesFolder: string;
  /** How a body or a command names that one. */
  packageDir: string;
}

export function isPluginLayout(layout: PlanRequest["layout"]): boolean {
  return layout !== "project" && layout !== "user";
}

export function placeOf(one: Package, { layout, isCollection, root, packages }: PlanRequest): Place {
  if (!isPluginLayout(layout)) {
    const filesFolder = `skillc/${one.name}/package`;
    return {
      package: one,
      siblings: packages,
      folder: "",
      root,
      filesFolder,
      packageDir: `${root ?? "${CLAUDE_SKILL_DIR}"}/${root ? filesFolder : PACKAGE_COPY}`,
    };
  }
  const plugin = pluginName(one.name);
  const folder =
    layout === "plugin" ? `claude/${plugin}` : layout === "session" || isCollection ? `plugins/${plugin}` : "";
  return {
    package: one,
    siblings: packages,
    plugin,
    folder,
    root: "${CLAUDE_PLUGIN_ROOT}",
    filesFolder: folder,
    packageDir: "${CLAUDE_PLUGIN_ROOT}",
  };
}

/** The name of a skill or a subagent, with its plugin's prefix. */
export function qualified({ plugin }: Place, name: string): string {
  return plugin ? `${plugin}:${name}` : name;
}
