// Reads a compiled text as its legend tells a model to.
import { resolve } from "node:path";

/** `place` has the folder of the text's SKILL.md, the project and the variables that a phrase may name. */
function folderOf(phrase, place) {
  if (phrase.startsWith("the folder that holds this SKILL.md")) return place.skillFolder;
  const [, written, rest] = /^`([^`]+)`(.*)/.exec(phrase) ?? [undefined, phrase, ""];
  const path = written.replace(/^~/, place.env.HOME).replace(/^\$(\w+)/, (_, name) => place.env[name]);
  const outer = /^(?:, from| in) (the folder that holds this SKILL\.md|`.*)/.exec(rest)?.[1];
  if (outer) return resolve(folderOf(outer, place), path);
  return resolve(place.env[/the variable (\w+) names/.exec(rest)?.[1]] ?? place.cwd, path);
}

/** A path of a text, or of one of its files, as an absolute one. `base` is where a relative path starts. */
export function followLegend(path, text, place, base = place.skillFolder) {
  const filled = path.replace(/^<(skill|package)_dir>/, (term) =>
    folderOf(new RegExp(`\`${term}\` stands for (.*)`).exec(text)[1], place),
  );
  return resolve(base, filled);
}
