import type { Anchor } from "../../src/emit/bridge.ts";
import type { Draft } from "../../src/emit/draft.ts";
import type { PlanRequest } from "../../src/model/adapter.ts";
import type { Skill } from "../../src/model/skill.ts";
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

export function pathsOf(request: PlanRequest): OutputPaths {
  const { layout, root, metadata } = request;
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
        shown: `~/.gemini/extensions/${listing.name ?? metadata.name}/`,
        anchor: { path: "${extensionPath}" },
      };
  }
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
      { file, skill: id },
    );
  }
}
