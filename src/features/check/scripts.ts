// Finds the scripts that a body tells the model to use, and that the source lacks.

import { codeFinder } from "../../body/code.ts";
import { linkTarget } from "../../body/parse.ts";
import { segmentsOf } from "../../body/segments.ts";
import { groupBy, uniqueBy } from "../../util/collections.ts";
import { child, lineage, nameOf, parentOf } from "../../util/paths.ts";
import { atTexts, type Rule, type Subject } from "./subject.ts";

const PATH = /[\p{L}\p{N}_./@+-]+/gu;
const BARE_SCRIPT = /^(?:\.\/)?scripts\/[\w./-]+\.(?:[cm]?[jt]s|sh|py|rb|ps1)\.*$/;
/** A file name that stands for any name. */
const PLACEHOLDER_NAME = /^(foo|bar|baz|x{3,}|name|script[_-]?name|(my|your|some)[_-].*)\.\w+$/i;
/** After a path: the rest of a pattern, or a line number as in a tool's report. */
const PATTERN_OR_REPORT = /^([<{[]|\*(?!\*)|:\d)/;
/** Earlier in the sentence of a path that is only an example. */
const EXAMPLE_LEAD = /(\bexamples?\W{0,3}:|\be\.g\.|\bfor (example|instance)|\bsuch as|例如|比如)(?:(?!\. ).)*$/i;
const SHELL_LANGUAGE = /^(|!|(ba|z)?sh|shell|console|powershell|pwsh)$/i;
/** What stands before a script on a line that runs it: an interpreter, or at most a prompt and the script's folder. */
const RUNS = /\b(python[\d.]*|node|(ba|z)?sh|bun|deno|tsx|ruby|pwsh|uv|source)\s|^\s*(\$ )?["$\w{}]*$/;
const CONTEXT = 200;

interface Mention {
  /** As it is written, from the skill's or the package's folder. */
  written: string;
  /** From the source's root. */
  path: string;
}

/** Gives the language of the code block at an offset, or undefined in prose. */
function languageFinder(text: string): (offset: number) => string | undefined {
  const isInCode = codeFinder(text);
  const fences = [...text.matchAll(/^[ \t>]*(?:```+|~~~+)[ \t]*(\S*)/gm)];
  return (offset) =>
    isInCode(offset) ? (fences.findLast(({ index }) => index < offset && !isInCode(index))?.[1] ?? "") : undefined;
}

/** What a text does with a path at one place. A `sample` is part of a pattern, of data, or of a tool's output. */
type Use = "run" | "named" | "example" | "sample";

function useAt(text: string, { 0: path, index }: RegExpExecArray, language: string | undefined): Use {
  const before = text.slice(Math.max(0, index - CONTEXT), index).replace(/^[\s\S]*\n/, "");
  const after = text.slice(index + path.length, index + path.length + 2);
  if (PLACEHOLDER_NAME.test(nameOf(path)) || PATTERN_OR_REPORT.test(after)) return "sample";
  if (language === undefined) return EXAMPLE_LEAD.test(before) ? "example" : "named";
  return SHELL_LANGUAGE.test(language) && RUNS.test(before) ? "run" : "sample";
}

function withoutDots(path: string): string {
  return path.replace(/^\.?\//, "").replace(/(?<=\w)\.+$/, "");
}

/** The files that follow a placeholder for the skill's or the package's folder. */
function placeholderMentions({ skill, tree, pkg }: Subject): Mention[] {
  return segmentsOf(skill).flatMap((segment) => {
    if ((segment.kind !== "skillDir" && segment.kind !== "packageDir") || !/\.\w+$/.test(segment.path)) return [];
    const path = linkTarget(segment.kind === "skillDir" ? (skill.folder ?? "") : pkg.folder, segment.path);
    // A path in a code block is probably a lesson about plugins if it names a file at the package's root or in a missing
    // folder.
    const isLesson =
      segment.kind === "packageDir" && (parentOf(path) === pkg.folder || !tree.find(parentOf(path))) && segment.inCode;
    return isLesson ? [] : { written: segment.path, path };
  });
}

/** A bare scripts/ path means the user's project, unless the skill has such a folder. It may also start further up. */
function bareMentions({ skill, tree }: Subject, paths: RegExpExecArray[]): Mention[] {
  if (!skill.resources.some(({ path }) => path.startsWith("scripts/"))) return [];
  const folder = skill.folder ?? "";
  return paths
    .flatMap(([path]) => (BARE_SCRIPT.test(path) ? withoutDots(path) : []))
    .filter((written) => !lineage(folder).some((start) => tree.find(child(start, written))))
    .map((written) => ({ written, path: child(folder, written) }));
}

export const missingScripts: Rule = (subject) => {
  const { text, tree } = subject;
  const named = placeholderMentions(subject).filter(({ path }) => !tree.find(path));
  if (named.length === 0 && !text.includes("scripts/")) return [];
  const paths = [...text.matchAll(PATH)].filter(([path]) => path.includes("/"));
  const places = groupBy(paths, ([path]) => withoutDots(path));
  const languageAt = languageFinder(text);
  const findings = uniqueBy([...named, ...bareMentions(subject, paths)], ({ path }) => path).flatMap(
    ({ written }): [number | string, string][] => {
      const all = places.get(written);
      const uses = all?.map((place) => useAt(text, place, languageAt(place.index))) ?? [];
      // Prose may go on about a script that it has brought up as an example.
      const needed = uses[0] === "example" ? ["run"] : ["run", "named"];
      const where = all ? all[uses.findIndex((use) => needed.includes(use))]?.index : written;
      return where === undefined ? [] : [[where, `${written} is not in the source.`]];
    },
  );
  return atTexts(subject, "script-missing", findings);
};
