import { basename, dirname, join, resolve } from "node:path";
import fs from "fs-extra";
import config from "../../../templates/init/config.hbs";
import cases from "../../../templates/init/eval.hbs";
import skill from "../../../templates/init/skill.hbs";
import workflow from "../../../templates/init/workflow.hbs";
import { printYaml } from "../../emit/print.ts";
import { locate } from "../../files/locate.ts";
import { namesIn } from "../../files/system.ts";
import { explain, fail, type Outcome, outcome, settle } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { load } from "../../pipeline.ts";
import { CONFIG_FILE } from "../../read/config.ts";
import { idOf, slugOf } from "../../util/ids.ts";
import { child } from "../../util/paths.ts";
import { boundsOf, requireInBounds } from "../../write/bounds.ts";

export interface InitOptions {
  /** The repository's folder. Defaults to the current one. */
  cwd?: string;
  /** The name of a skill to add. Without one, a new repository gets a sample. */
  skill?: string;
}

export interface InitResult extends Outcome {
  created: string[];
  /** These were already there, and were left alone. */
  kept: string[];
}

function scalar(text: string): string {
  return printYaml({ key: text }).slice("key: ".length).trimEnd();
}

function skillFiles(packageFolder: string, id: string, isSample: boolean): Record<string, string> {
  const context = { id, quotedId: scalar(id), words: id.replaceAll("-", " "), isSample };
  return { [child(packageFolder, `skills/${id}/SKILL.md`)]: skill(context), [`evals/${id}.yaml`]: cases(context) };
}

/** The source that the folder already holds, if any. A new skill must go beside its skills, or discovery would miss them. */
async function existingSource(root: string): Promise<Source | undefined> {
  if (namesIn(root).length === 0) return undefined;
  try {
    return (await load(locate(root, root))).source;
  } catch (error) {
    if (explain(error).some(({ code }) => code === "source-empty")) return undefined;
    throw error;
  }
}

/** Scaffolds a skills repository, or adds a skill to one. It never overwrites. */
export function init(options: InitOptions = {}): Promise<InitResult> {
  return settle<InitResult>({ created: [], kept: [] }, async () => {
    const root = resolve(options.cwd ?? ".");
    const present = namesIn(root);
    const source = await existingSource(root);
    const skills = source?.packages.flatMap((pkg) => pkg.skills) ?? [];
    const id =
      options.skill === undefined
        ? undefined
        : (slugOf(options.skill) ??
          fail("invalid-option", `"${options.skill}" gives no id. Use ASCII letters, digits and hyphens.`));
    if (id && skills.some((skill) => skill.id === id))
      fail("not-ours", `There is already a skill ${id}.`, { hint: "Choose another name." });

    // A plugin's manifest already names the package, and a config would outrank it.
    const packageFolder = source?.packages[0]?.folder ?? "";
    if (id && source?.isCollection)
      fail("invalid-option", "There are several packages here. Name the folder of one with --dir.");
    const hasConfig =
      packageFolder !== "" ||
      source?.packages[0]?.origin === "manifest" ||
      present.some((name) => /^(skillc\.ya?ml|\.\w+-plugin)$/.test(name));
    const isRepository = hasConfig || source !== undefined;
    const files = {
      ...(!hasConfig && !(id && isRepository) && { [CONFIG_FILE]: config({ name: scalar(idOf(basename(root))) }) }),
      ...(id
        ? skillFiles(packageFolder, id, false)
        : isRepository
          ? {}
          : skillFiles(packageFolder, "explain-error", true)),
      ...(!(id && isRepository) && {
        ".github/workflows/skills.yml": workflow({}),
        ".gitignore": "dist/\nnode_modules/\n",
      }),
    };
    for (const path of Object.keys(files)) requireInBounds(dirname(join(root, path)), boundsOf(options, root));
    const result = { created: [] as string[], kept: [] as string[] };
    for (const [path, text] of Object.entries(files)) {
      const isThere = namesIn(dirname(join(root, path))).includes(basename(path));
      if (!isThere) fs.outputFileSync(join(root, path), text, { flag: "wx" });
      result[isThere ? "kept" : "created"].push(path);
    }
    return { ...outcome([]), ...result };
  });
}
