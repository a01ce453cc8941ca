import type { PlanRequest } from "../../src/model/adapter.ts";

/** Where things go in one layout, and how text and settings name them. */
export interface Place {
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
}

export function placeOf({ layout, root, metadata }: PlanRequest): Place {
  const loose = { prefix: "", contextFile: "GEMINI.md", importPrefix: "./" };
  const home = { ...loose, prefix: ".gemini/", contextFile: ".gemini/GEMINI.md" };
  switch (layout) {
    case "build":
      return { ...home, shown: "$GEMINI_CLI_HOME/.gemini/", setting: "${GEMINI_CLI_HOME}/.gemini/" };
    case "session":
      return { ...home, shown: `${root}/.gemini/`, setting: `${root}/.gemini/` };
    case "user":
      return { ...loose, shown: `${root}/`, setting: `${root}/` };
    case "project":
      return { ...loose, contextFile: "../GEMINI.md", importPrefix: "./.gemini/", shown: ".gemini/" };
    case "plugin":
      return { ...loose, shown: `~/.gemini/extensions/${metadata.name}/` };
  }
}
