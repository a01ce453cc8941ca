import type { Anchor } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { type Folders, foldersAt } from "../../src/emit/folder.ts";
import { filesFolderOf, reachedFiles } from "../../src/emit/package-files.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Layout, PlanRequest } from "../../src/model/adapter.ts";
import type { Skill } from "../../src/model/skill.ts";
import { unique } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { nativePartsOf } from "../../src/util/variants.ts";

/** Where things go in one layout, and how text and settings name them. */
export interface OutputPaths {
  /** Put before a path, gives its place in the output. */
  prefix: string;
  /** The file that takes our block. */
  contextFile: string;
  /** Put before a path, gives an import from that file. */
  importPrefix: string;
  /** Put before a path, gives a name that the model can use. */
  shown: string;
  /** Put before a path, gives a name that settings.json can use. Undefined where no folder needs opening. */
  setting?: string;
  anchor: Anchor;
}

/** What the source's own extension manifest says of its name and its context file. Several packages make a new extension. */
export function listingOf({ packages: [pkg], isCollection }: PlanRequest): Record<string, unknown> {
  return (pkg && !isCollection && nativePartsOf(pkg, "gemini").listing?.fields) || {};
}

/** The extension's own context file, if that is one Markdown file at its top which no other output has. */
function contextFileOf({ contextFileName }: Record<string, unknown>): string {
  const name = String([contextFileName].flat()[0]);
  return /^(?!README)[\w-][\w.-]*\.md$/i.test(name) ? name : "GEMINI.md";
}

export function extensionName(request: PlanRequest): string {
  return String(listingOf(request).name ?? request.metadata.name);
}

export function pathsOf(request: PlanRequest): OutputPaths {
  const { layout, root } = request;
  const listing = listingOf(request);
  const anchor = { expression: "(process.env.GEMINI_CLI_HOME||os.homedir())+'/.gemini'" };
  const loose = { anchor, prefix: "", contextFile: "GEMINI.md", importPrefix: "./" };
  const home = { ...loose, prefix: ".gemini/", contextFile: ".gemini/GEMINI.md" };
  switch (layout) {
    case "build":
      return { ...home, shown: "$GEMINI_CLI_HOME/.gemini/", setting: "${GEMINI_CLI_HOME:-~}/.gemini/" };
    case "session":
      return { ...home, shown: `${root}/.gemini/`, setting: `${root}/.gemini/` };
    case "user":
      return { ...loose, shown: `${root}/`, setting: `${root}/` };
    case "project":
      return {
        ...loose,
        contextFile: "../GEMINI.md",
        importPrefix: "./.gemini/",
        shown: ".gemini/",
        anchor: { above: ".gemini" },
      };
    case "plugin":
      return {
        ...loose,
        contextFile: contextFileOf(listing),
        shown: `~/.gemini/extensions/${extensionName(request)}/`,
        anchor: { path: "${extensionPath}" },
      };
  }
}

/** A phrase for the folder that holds a package's files. */
export function packagePhrase({ request }: Draft, name: string, { shown }: OutputPaths): string {
  const advices: Partial<Record<Layout, string>> = {
    plugin: ". If read_file refuses a file there, read it with the shell",
    project: " in the project's root",
  };
  const advice = advices[request.layout] ?? "";
  return `\`${shown}${filesFolderOf({ name }, request)}\`${advice}`;
}

/** The folders of a skill, for a text that is not its SKILL.md. `folder` is the skill's own in the output. */
export function foldersOf(draft: Draft, skill: Skill, folder: string, paths: OutputPaths): Folders {
  return foldersAt(skill, `\`${paths.shown}${folder}\``, packagePhrase(draft, skill.package, paths));
}

/** Opens the files that a package's texts name. A GEMINI.md at the top of an opened folder would be loaded as context. */
export function openPackageFiles(draft: Draft, { pkg, bridge }: PackageOutput, paths: OutputPaths): void {
  const files = reachedFiles(pkg);
  const hasContextFile = [...files, ...(bridge.isUsed ? pkg.files : [])].some(({ path }) => path === "GEMINI.md");
  const folders = unique(files.map(({ path }) => (hasContextFile ? /^[^/]+(?=\/)/.exec(path)?.[0] : "")));
  for (const folder of folders.filter((name) => name !== undefined))
    openFolder(draft, { file: pkg.folder }, child(filesFolderOf(pkg, draft.request), folder), paths);
}

/** Gemini reads no file outside its workspace, except those of an activated skill. */
export function openFolder(
  draft: Draft,
  { file, id }: Pick<Skill, "file"> & { id?: string },
  folder: string,
  paths: OutputPaths,
): void {
  if (paths.setting) {
    draft.plan.entries.push({
      kind: "item",
      path: `${paths.prefix}settings.json`,
      at: ["context", "includeDirectories"],
      value: paths.setting + folder,
      owner: file,
    });
  } else if (draft.request.layout === "plugin") {
    draft.report(
      "not-supported",
      "An extension cannot open these files to read_file. The model has to use the shell for them.",
      { file: file || undefined, skill: id },
    );
  }
}
