import { printBody } from "../../src/body/print.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { carriedFields } from "../../src/emit/folder.ts";
import { hooksObject } from "../../src/emit/hooks.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import { modelFor } from "../../src/emit/restrictions.ts";
import { withoutPluginName } from "../../src/emit/servers.ts";
import type { Skill } from "../../src/model/skill.ts";
import { folderNameOf } from "../../src/resolve/links.ts";
import { unique } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import { withPluginRights } from "./agent-rights.ts";
import { agentName, needsSkillDir, slashOf, statedName } from "./naming.ts";
import { filesPhrase, type PackagePaths } from "./paths.ts";
import { hookGroups, withOutputNames } from "./programs.ts";
import { reportSnippets } from "./snippets.ts";
import { syntaxFor } from "./syntax.ts";

function headerOf(draft: Draft, skill: Skill, paths: PackagePaths): Record<string, unknown> {
  const tools = (list: string[] | undefined): string[] | undefined =>
    list && unique(list.map((entry) => withOutputNames(entry, paths)));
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
    agent: agent ? paths.nameOf(paths.pkg.agents.find(({ file }) => file === agent.file) ?? agent) : skill.agent,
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
  const [groups, name] = agentName(agent, paths.pkg, paths.plugin);
  const path = child(paths.folder, `agents/${[...groups, agent.id].join("/")}.md`);
  const folder = paths.root ? { placeholder: paths.packageDir } : { phrase: filesPhrase(paths) };
  const body = printBody(agent, syntaxFor(agent, folder, folder));
  draft.file(path, printMarkdown({ name, ...headerOf(draft, agent, paths) }, body), agent.file);
  draft.expose(agent, {
    name: paths.nameOf(agent),
    path,
    description: agent.description,
    listing: "description",
  });
}

export function addSkill(draft: Draft, skill: Skill, paths: PackagePaths): void {
  const { id, file } = skill;
  const slash = slashOf(skill, paths.pkg, paths.plugin);
  reportSnippets(draft, skill);
  const header = headerOf(draft, skill, paths);
  const folder = `skills/${folderNameOf(skill)}`;
  const commandPath = child(paths.folder, `commands/${slash?.replaceAll(":", "/")}.md`);
  const packageDir = { placeholder: paths.packageDir };
  const isInProjectFolder = needsSkillDir(skill, draft);
  const isFolder = skill.kind === "skill" || isInProjectFolder;
  const path = isFolder ? child(paths.folder, `${folder}/SKILL.md`) : commandPath;
  draft.reportFeatures(skill);

  if (isFolder) {
    const body = printBody(skill, syntaxFor(skill, { placeholder: "${CLAUDE_SKILL_DIR}" }, packageDir));
    draft.file(
      path,
      printMarkdown({ name: (isInProjectFolder && slash) || statedName(skill, paths.pkg) || id, ...header }, body),
      file,
    );
    draft.copy(child(paths.folder, folder), skill.resources, file);
  }
  // Another typed name is a command that the model does not see.
  const isAlias = skill.kind === "skill" && slash !== undefined && slash !== id && skill.userInvocable !== false;
  if (!isInProjectFolder && (skill.kind === "command" || isAlias)) {
    const skillDir = `${paths.root}/${folder}`;
    const lead = skill.resources.length > 0 ? `Relative paths start at ${skillDir}.\n\n` : "";
    const body = lead + printBody(skill, syntaxFor(skill, { placeholder: skillDir }, packageDir));
    draft.file(
      commandPath,
      printMarkdown(
        isAlias ? { ...header, "disable-model-invocation": true } : { name: statedName(skill, paths.pkg), ...header },
        body,
      ),
      file,
    );
  }
  const name = paths.nameOf(skill);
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
