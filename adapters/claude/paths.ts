import type { Bridge } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { filesFolderOf } from "../../src/emit/package-files.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import type { Skill } from "../../src/model/skill.ts";
import { below } from "../../src/util/paths.ts";
import { naming, pluginOf } from "./naming.ts";

/** Where one package goes: into a plugin of its own, or loose into a `.claude` folder. */
export interface PackagePaths {
  pkg: Package;
  bridge: Bridge;
  /** All the packages of the output. */
  siblings: Package[];
  /** The name of one of the package's items in this output. */
  nameOf(item: Skill): string;
  /** The plugin of any package of the output. */
  pluginOf(pkg: Package): string | undefined;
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

/** In a project. It lies inside `skills`, as that may be a link, from which no relative path leads back. */
export function projectFilesFolder({ name }: Package): string {
  return `skills/.skillc/${name}`;
}

export function pathsOf(draft: Draft, { pkg, folder, bridge }: PackageOutput): PackagePaths {
  const { request } = draft;
  const { root, packages } = request;
  const shared = {
    pkg,
    siblings: packages,
    folder,
    bridge,
    nameOf: (item: Skill) => naming.called(item, pkg, draft),
    pluginOf: (other: Package) => pluginOf(other, draft),
  };
  const plugin = pluginOf(pkg, draft);
  if (plugin) {
    const packageDir = "${CLAUDE_PLUGIN_ROOT}";
    return { ...shared, plugin, root: packageDir, filesFolder: folder, packageDir };
  }
  const filesFolder = root ? filesFolderOf(pkg, request) : projectFilesFolder(pkg);
  const packageDir = root ? `${root}/${filesFolder}` : `\${CLAUDE_SKILL_DIR}/../${below("skills", filesFolder)}`;
  return { ...shared, root, filesFolder, packageDir };
}

/** A phrase for the package's folder, for a text that is no skill's. */
export function filesPhrase({ root, filesFolder, packageDir }: PackagePaths): string {
  return root
    ? `\`${packageDir}\``
    : `\`.claude/${filesFolder}\` in the project's root, which is the current folder or one above it`;
}
