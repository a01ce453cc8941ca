import type { Bridge } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { PACKAGE_COPY } from "../../src/emit/folder.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Package } from "../../src/model/package.ts";
import { pluginName } from "./names.ts";

/** Where one package goes: into a plugin of its own, or loose into a `.claude` folder. */
export interface PackagePaths {
  pkg: Package;
  bridge: Bridge;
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

export function pathsOf({ request }: Draft, { pkg, folder, bridge }: PackageOutput): PackagePaths {
  const { layout, root, packages } = request;
  const shared = { pkg, siblings: packages, folder, bridge };
  if (layout === "project" || layout === "user") {
    const filesFolder = `skillc/${pkg.name}/package`;
    const packageDir = root ? `${root}/${filesFolder}` : `\${CLAUDE_SKILL_DIR}/${PACKAGE_COPY}`;
    return { ...shared, root, filesFolder, packageDir };
  }
  const packageDir = "${CLAUDE_PLUGIN_ROOT}";
  return { ...shared, plugin: pluginName(pkg.name), root: packageDir, filesFolder: folder, packageDir };
}

/** The name of a skill or a subagent, with its plugin's prefix. */
export function qualified({ plugin }: PackagePaths, name: string): string {
  return plugin ? `${plugin}:${name}` : name;
}

/** A phrase for the package's folder, for a text that is no skill's. */
export function filesPhrase({ root, filesFolder, packageDir }: PackagePaths): string {
  return root
    ? `\`${packageDir}\``
    : `\`.claude/${filesFolder}\` in the project's root, which is the current folder or one above it`;
}
