import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { carriedFields, copyFiles, foldersOfSkillFile, fullDescription } from "../../src/emit/folder.ts";
import { toolFilterOf } from "../../src/emit/hooks.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import { printToml } from "../../src/emit/toml.ts";
import type { Skill } from "../../src/model/skill.ts";
import { byText, unique } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { estimateTokens } from "../../src/util/tokens.ts";
import { allHooks } from "../../src/util/variants.ts";
import { count } from "../../src/util/wording.ts";
import { addCommand, isBuiltIn } from "./commands.ts";
import { addIndex, addInline, inlineText } from "./context.ts";
import { partName, splitLongText } from "./long-skills.ts";
import { isForModel } from "./naming.ts";
import { type OutputPaths, openFolder, packagePhrase } from "./paths.ts";

const INLINE_BUDGET = 8000;

/** Gemini must not find the files of an inlined skill in `skills/`, or it would load the skill twice. */
function folderOf(skill: Skill, isInline: boolean): string {
  return `${isInline ? "skillc/" : ""}skills/${skill.id}`;
}

/** The texts to put into GEMINI.md, or undefined for native skills. */
function chooseInline(draft: Draft, skills: Skill[], paths: OutputPaths): Map<Skill, string> | undefined {
  const { settings, layout } = draft.request;
  const mode = settings.mode ?? "auto";
  const note = (text: string): undefined => void draft.plan.notes.push(text);
  if (mode === "native") return note("Native mode, as asked.");
  if (mode === "auto" && layout === "plugin")
    return note("Native mode: an extension can open a skill's files in no other way.");
  // An inline skill is never loaded by a call, so no hook could refuse it.
  const guard = draft.request.packages.flatMap(allHooks).find((hook) => toolFilterOf(hook)?.("Skill"));
  if (guard && mode === "auto") return note("Native mode: a hook watches the loading of skills.");
  if (guard)
    draft.report("not-supported", `In inline mode, this ${guard.event} hook sees no call of Skill.`, {
      file: guard.file,
      hook: guard.event,
      hint: "Use the mode `auto` or `native`.",
    });
  const texts = new Map<Skill, string>();
  let tokens = 0;
  for (const skill of skills) {
    const text = inlineText(draft, skill, folderOf(skill, true), paths);
    tokens += estimateTokens(text);
    if (mode === "auto" && tokens > INLINE_BUDGET)
      return note(`Native mode: inline text would add over ${count(INLINE_BUDGET, "token")} to every request.`);
    texts.set(skill, text);
  }
  if (texts.size > 0)
    note(
      `Inline mode${mode === "auto" ? "" : ", as asked"}: the text adds about ${count(tokens, "token")} to every request.`,
    );
  return texts;
}

/** Without a rule, a run with no terminal lists native skills but cannot activate them. With a terminal, Gemini still asks. */
function addActivationPolicy(draft: Draft, ids: string[], paths: OutputPaths): void {
  const rules = ids.map((id) => ({
    toolName: "activate_skill",
    argsPattern: `"name":"${id}"`,
    decision: "allow",
    priority: 1,
    interactive: false,
  }));
  if (rules.length > 0) draft.file(`${paths.prefix}policies/skillc.toml`, printToml({ rule: rules }), "");
}

/** The native skills of the output. One whose source has an error keeps its last good file, and so its place. */
function nativeIds({ request: { kept } }: Draft, skills: Skill[]): string[] {
  const keptIds = (kept ?? []).flatMap((path) => /^\.gemini\/skills\/([^/]+)\/SKILL\.md$/.exec(path)?.[1] ?? []);
  return unique([...skills.map(({ id }) => id), ...keptIds]).sort(byText);
}

export interface SkillPrinter {
  print(skill: Skill): void;
  /** Opens a skill's files to a subagent that has its text, and gives their folder. */
  open(skill: Skill): string;
}

/** Adds a skill's own file, and gives the paths of those that its text goes on in. `folder` is the skill's. */
function addSkillFile(draft: Draft, skill: Skill, folder: string, paths: OutputPaths): string[] {
  const { layout } = draft.request;
  const packageFolder = layout === "build" ? undefined : packagePhrase(draft, skill.package, paths);
  // An extension opens only the folder of a skill that is activated.
  const closed = layout === "plugin" ? (skill.linksTo ?? []) : [];
  const notes =
    closed.length > 0 ? [`To read a file of another skill, activate that skill first: ${closed.join(", ")}.`] : [];
  const body = printBody(skill, { ...foldersOfSkillFile(skill, draft.request, packageFolder), notes });
  const [first = "", ...rest] = splitLongText(body);
  const header = { name: skill.id, description: fullDescription(skill), ...carriedFields(skill) };
  draft.file(`${folder}/SKILL.md`, printMarkdown(header, first), skill.file);
  if (rest.length > 0)
    draft.reportOn(
      skill,
      "",
      "emulated",
      `Gemini CLI cuts a skill at 64 KB, so the model is told to read the rest in ${count(rest.length, "more file")}.`,
      { hint: "Move detail into references." },
    );
  return rest.map((part, index) => {
    const path = `${folder}/${partName(index + 1)}`;
    draft.file(path, part, skill.file);
    return path;
  });
}

/** Chooses between inline and native skills, by all of them together. */
export function skillPrinter(draft: Draft, skills: Skill[], paths: OutputPaths): SkillPrinter {
  const { layout } = draft.request;
  const visible = skills.filter(isForModel);
  const texts = chooseInline(draft, visible, paths);
  const inlined = texts && addInline(draft, texts, paths);
  const ids = texts ? [] : nativeIds(draft, visible);
  addIndex(draft, ids, paths);
  if (!texts && (layout === "build" || layout === "session")) addActivationPolicy(draft, ids, paths);
  else if (!texts && visible.length > 0)
    draft.plan.advice.push(
      "Without a terminal, Gemini CLI activates a skill only if a policy rule or `--allowed-tools` allows `activate_skill`.",
    );
  const linked = new Set(skills.flatMap(({ linksTo = [] }) => linksTo));

  const open = (skill: Skill): string => {
    const folder = folderOf(skill, texts !== undefined);
    if (skill.resources.length > 0) openFolder(draft, skill, folder, paths);
    return folder;
  };
  const print = (skill: Skill): void => {
    const { id, slash = id } = skill;
    const folder = folderOf(skill, texts !== undefined);
    const isNative = !texts && isForModel(skill);
    const isLinked = linked.has(id);
    const description = fullDescription(skill);
    let path = `${paths.prefix}${folder}/SKILL.md`;
    draft.reportFeatures(skill, isNative ? undefined : "modelOnly");
    // A path from one skill into another needs both folders.
    const hasSkillFile = isNative || isLinked || Boolean(skill.linksTo?.length);
    const parts = hasSkillFile ? addSkillFile(draft, skill, paths.prefix + folder, paths) : [];
    copyFiles(draft, paths.prefix + folder, skill);
    const hasFiles = skill.resources.length > 0 || (skill.hasOwnCopy && skill.reached.length > 0);
    if (isNative ? isLinked && layout !== "plugin" : hasFiles || isLinked) openFolder(draft, skill, folder, paths);

    // A command and a native skill of one name would both lose it.
    const hasCommand = skill.userInvocable !== false && !(isNative && slash === id);
    const command = hasCommand ? addCommand(draft, skill, slash, folder, paths) : undefined;
    if (isBuiltIn(slash) && skill.userInvocable !== false) {
      draft.reportOn(
        skill,
        "name",
        "reserved-name",
        `Gemini CLI has its own /${slash}, so this one is typed with a prefix or a number.`,
      );
    }
    if (!isNative) path = command ?? inlined?.get(skill) ?? path;
    const listing = isNative ? "description" : isForModel(skill) ? "text" : "hidden";
    draft.expose(skill, {
      name: isForModel(skill) ? id : slash,
      path,
      description,
      listing,
      continuedIn:
        isNative && parts.length > 0 ? parts.map((part) => child(draft.request.root ?? "", part)) : undefined,
      typed: hasCommand && !isBuiltIn(slash) ? `/${slash}` : undefined,
    });
  };
  return { print, open };
}
