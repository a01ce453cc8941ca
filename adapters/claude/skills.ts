import { printBody } from "../../src/body/print.ts";
import { segmentsOf } from "../../src/body/segments.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { carriedFields, copyFiles, hasFiles } from "../../src/emit/folder.ts";
import { hooksObject } from "../../src/emit/hooks.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import { modelFor } from "../../src/emit/restrictions.ts";
import { withoutPluginName } from "../../src/emit/servers.ts";
import type { Skill } from "../../src/model/skill.ts";
import { namesOf } from "../../src/normalize/duplicates.ts";
import { unique } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { withPluginRights } from "./agent-rights.ts";
import { filesPhrase, type PackagePaths, qualified } from "./paths.ts";
import { hookGroups, withOutputNames } from "./programs.ts";
import { reportSnippets } from "./snippets.ts";
import { syntaxFor } from "./syntax.ts";

function headerOf(draft: Draft, skill: Skill, paths: PackagePaths): Record<string, unknown> {
  const tools = (list: string[] | undefined): string[] | undefined =>
    list?.map((entry) => withOutputNames(entry, paths));
  // Another plugin may be installed as a plugin or by skillc, and its tool is denied under both names.
  const denied = tools(skill.disallowedTools)?.flatMap((tool) =>
    paths.plugin ? tool : unique([tool, withoutPluginName(tool)]),
  );
  // A bare name would fall back to the general subagent without a word.
  const agent = skill.forkBase;
  const variables = skill.inputVariables
    ?.map(({ name, options }) => `[--${name}=${options?.join("|") ?? "…"}]`)
    .join(" ");
  return {
    description: skill.description,
    when_to_use: skill.whenToUse,
    "argument-hint": skill.argumentHint ?? (variables || undefined),
    arguments: skill.arguments,
    "disable-model-invocation": skill.disableModelInvocation,
    "user-invocable": skill.userInvocable,
    "allowed-tools": tools(skill.allowedTools),
    [skill.kind === "agent" ? "disallowedTools" : "disallowed-tools"]: denied,
    tools: skill.tools?.includes("*") ? undefined : tools(skill.tools),
    context: skill.context,
    agent: agent ? qualified(paths, agent.id) : skill.agent,
    model: skill.native ? modelFor(draft, skill) : skill.model,
    effort: skill.effort,
    permissionMode: skill.permissionMode,
    paths: skill.paths,
    hooks: skill.hooks.length > 0 ? hooksObject(hookGroups(draft, skill.hooks, paths)) : undefined,
    ...carriedFields(skill),
  };
}

export function addAgent(draft: Draft, given: Skill, paths: PackagePaths): void {
  const agent = withPluginRights(draft, given, paths);
  const path = child(paths.folder, `agents/${agent.id}.md`);
  const folder = paths.root ? { placeholder: paths.packageDir } : { phrase: filesPhrase(paths) };
  const body = printBody(agent, syntaxFor(agent, folder, folder));
  draft.file(path, printMarkdown({ name: agent.id, ...headerOf(draft, agent, paths) }, body), agent.file);
  draft.expose(agent, {
    name: qualified(paths, agent.id),
    path,
    description: agent.description,
    listing: "description",
  });
}

/** Another client has no plugin's name before a command, so authors give theirs a group of that name. One is enough. */
function slashIn({ plugin, pkg }: PackagePaths, { slash, native }: Skill): string | undefined {
  const short = native && slash?.startsWith(`${plugin}:`) ? slash.slice(`${plugin}:`.length) : undefined;
  return short && !pkg.skills.some((other) => namesOf(other).includes(short.toLowerCase())) ? short : slash;
}

export function addSkill(draft: Draft, skill: Skill, paths: PackagePaths): void {
  const { id, file } = skill;
  const slash = slashIn(paths, skill);
  reportSnippets(draft, skill);
  const header = headerOf(draft, skill, paths);
  const folder = `skills/${id}`;
  const commandPath = child(paths.folder, `commands/${slash?.replaceAll(":", "/")}.md`);
  const packageDir = { placeholder: paths.packageDir };
  // Only a SKILL.md is told where it lies. So in a project, a command that names a file becomes one.
  const needsSkillDir = !paths.root && (hasFiles(skill) || segmentsOf(skill).some(({ kind }) => kind.endsWith("Dir")));
  const isFolder = skill.kind === "skill" || needsSkillDir;
  const path = isFolder ? child(paths.folder, `${folder}/SKILL.md`) : commandPath;
  draft.reportFeatures(skill);

  if (isFolder) {
    const body = printBody(skill, syntaxFor(skill, { placeholder: "${CLAUDE_SKILL_DIR}" }, packageDir));
    draft.file(path, printMarkdown({ name: (needsSkillDir && slash) || id, ...header }, body), file);
    if (paths.root) draft.copy(child(paths.folder, folder), skill.resources, file);
    else copyFiles(draft, folder, skill);
  }
  // Another typed name is a command that the model does not see.
  const isAlias = skill.kind === "skill" && slash !== undefined && slash !== id && skill.userInvocable !== false;
  if (!needsSkillDir && (skill.kind === "command" || isAlias)) {
    const skillDir = `${paths.root}/${folder}`;
    const lead = skill.resources.length > 0 ? `Relative paths start at ${skillDir}.\n\n` : "";
    const body = lead + printBody(skill, syntaxFor(skill, { placeholder: skillDir }, packageDir));
    draft.file(
      commandPath,
      printMarkdown(isAlias ? { ...header, "disable-model-invocation": true } : header, body),
      file,
    );
  }
  const name = qualified(paths, isFolder ? id : (slash ?? id));
  const description = [skill.description, skill.whenToUse].filter(Boolean).join(" - ");
  const isHidden = skill.disableModelInvocation || (!paths.plugin && skill.paths);
  draft.expose(skill, {
    name,
    path,
    description,
    listing: isHidden ? "hidden" : "description",
    typed: skill.userInvocable === false ? undefined : `/${name}`,
  });
}
