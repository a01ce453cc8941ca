import { basename, dirname, join, resolve } from "node:path";
import fs from "fs-extra";
import config from "../../templates/init/config.hbs";
import cases from "../../templates/init/eval.hbs";
import skill from "../../templates/init/skill.hbs";
import workflow from "../../templates/init/workflow.hbs";
import { printYaml } from "../adapt/print.ts";
import { namesIn } from "../adapt/user-files.ts";
import { fail, type Outcome, outcome, settle } from "../model/diagnostic.ts";
import { idOf, slugOf } from "../model/ids.ts";
import { CONFIG_FILE } from "../read/config.ts";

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

function skillFiles(id: string, isSample: boolean): Record<string, string> {
  const context = { id, quotedId: scalar(id), words: id.replaceAll("-", " "), isSample };
  return { [`skills/${id}/SKILL.md`]: skill(context), [`evals/${id}.yaml`]: cases(context) };
}

/** Scaffolds a skills repository, or adds a skill to one. It never overwrites. */
export function init(options: InitOptions = {}): Promise<InitResult> {
  return settle<InitResult>({ created: [], kept: [] }, async () => {
    const root = resolve(options.cwd ?? ".");
    const present = namesIn(root);
    const skills = namesIn(join(root, "skills"));
    const id =
      options.skill === undefined
        ? undefined
        : (slugOf(options.skill) ??
          fail("invalid-option", `"${options.skill}" gives no id. Use ASCII letters, digits and hyphens.`));
    if (id && skills.some((name) => name.replace(/\.(md|json)$/, "").toLowerCase() === id))
      fail("not-ours", `There is already a skill ${id}.`, { hint: "Choose another name." });

    // A plugin's manifest already names the package, and a config would outrank it.
    const hasConfig = present.some((name) => /^(skillc\.ya?ml|\.claude-plugin)$/.test(name));
    const isRepository = hasConfig || skills.length > 0;
    const files = {
      ...(!hasConfig && !(id && isRepository) && { [CONFIG_FILE]: config({ name: scalar(idOf(basename(root))) }) }),
      ...(id ? skillFiles(id, false) : isRepository ? {} : skillFiles("explain-error", true)),
      ...(!(id && isRepository) && {
        ".github/workflows/skills.yml": workflow({}),
        ".gitignore": "dist/\nnode_modules/\n",
      }),
    };
    const result = { created: [] as string[], kept: [] as string[] };
    for (const [path, text] of Object.entries(files)) {
      const isThere = namesIn(dirname(join(root, path))).includes(basename(path));
      if (!isThere) fs.outputFileSync(join(root, path), text, { flag: "wx" });
      result[isThere ? "kept" : "created"].push(path);
    }
    return { ...outcome([]), ...result };
  });
}
