import { printBody } from "../../src/body/print.ts";
import { segmentsOf } from "../../src/body/segments.ts";
import { permits } from "../../src/bridge/match.ts";
import type { ToolLimit } from "../../src/bridge/types.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { type Folders, foldersAt, fullDescription, withPreloaded } from "../../src/emit/folder.ts";
import { printMarkdown } from "../../src/emit/print.ts";
import { modelFor, reportAgentLosses, toolLimitOf } from "../../src/emit/restrictions.ts";
import { renameServerTools, withoutPluginName } from "../../src/emit/servers.ts";
import type { Package } from "../../src/model/package.ts";
import type { Skill } from "../../src/model/skill.ts";
import { agentName } from "./naming.ts";
import { foldersOf, type OutputPaths, packagePhrase } from "./paths.ts";
import type { SkillPrinter } from "./skills.ts";
import { HOOKS, serverName } from "./tools.ts";

/** Gemini takes this for an input of the subagent, and fails the call if there is none of that name. */
const TEMPLATE = /\$(?=\{\w+\})/g;

function toolsFor(draft: Draft, agent: Skill, limit: ToolLimit, pkg: Package): string[] {
  // A subagent cannot start another.
  const own = Object.keys(HOOKS.tools).filter(
    (tool) => tool !== "invoke_agent" && permits(limit, HOOKS.tools[tool] ?? []),
  );
  const inOutput = (name: string): string =>
    withoutPluginName(renameServerTools(name, pkg, draft.request.packages, ({ id }) => id));
  const denied = limit.deny.filter((name) => name.startsWith("mcp")).map(inOutput);
  // Gemini has only a list of what is allowed. So "all of a server's tools" goes if one of them is denied.
  const overlaps = (a: string, b: string): boolean => !permits({ deny: [a] }, [b]) || !permits({ deny: [b] }, [a]);
  const wanted = (limit.allow ?? ["mcp__*"]).filter((name) => name.startsWith("mcp__")).map(inOutput);
  const lost = wanted.filter((name) => denied.some((other) => overlaps(name, other)));
  if (lost.some((name) => permits({ deny: denied }, [name])))
    draft.reportOn(
      agent,
      "disallowedTools",
      "not-supported",
      `One tool cannot be denied here, so the subagent gets none of ${lost.join(", ")}.`,
      {
        hint: "List the tools that it needs under `tools`.",
      },
    );
  const named = wanted.flatMap((name) => {
    const [, server, tool = "*"] = /^mcp__([\w-]+?)(?:__([\w-]+|\*))?$/.exec(name) ?? [];
    return lost.includes(name) ? [] : server ? `mcp_${serverName(server)}_${tool}` : name === "mcp__*" ? "mcp_*" : [];
  });
  const known = Object.values(HOOKS.tools).flat();
  const absent = (limit.allow ?? []).filter((name) => !known.includes(name) && !name.startsWith("mcp__"));
  if (absent.length > 0)
    draft.reportOn(agent, "tools", "not-supported", `There is no tool like ${absent.join(", ")} here.`, {
      severity: "info",
    });
  return [...own, ...named];
}

export function addAgent(draft: Draft, agent: Skill, pkg: Package, paths: OutputPaths, skills: SkillPrinter): void {
  const own = draft.ownFields(agent);
  const limit = own?.tools ? undefined : toolLimitOf(agent);
  const name = agentName(draft, agent);
  const path = `${paths.prefix}agents/${agent.id}.md`;
  const description = fullDescription(agent);
  // Any key beyond these makes Gemini refuse the file.
  const header = {
    name: agent.id,
    description,
    display_name: own || agent.name === agent.id ? undefined : agent.name,
    tools: limit && toolsFor(draft, agent, limit, pkg),
    model: modelFor(draft, agent),
    max_turns:
      Number.isInteger(agent.extras.maxTurns) && Number(agent.extras.maxTurns) > 0 ? agent.extras.maxTurns : undefined,
  };
  const print = (item: Skill, folders: Folders): string => {
    const hasTemplate =
      !own && segmentsOf(item).some((segment) => "text" in segment && segment.text.search(TEMPLATE) >= 0);
    return printBody(item, {
      ...folders,
      text: (text) => (own ? text : text.replace(TEMPLATE, "$\\")),
      notes: hasTemplate ? ["Read `$\\{` as `${`."] : [],
    });
  };
  const folders = foldersAt(agent, "the skill's folder that your task names", packagePhrase(draft, pkg.name, paths));
  const body = withPreloaded(agent, print(agent, folders) || description, (skill) =>
    print(skill, foldersOf(draft, skill, skills.open(skill), paths)),
  );
  draft.file(path, printMarkdown({ ...header, ...own, name }, body), agent.file);
  reportAgentLosses(draft, agent, ["maxTurns"]);
  draft.expose(agent, { name, path, description, listing: "description" });
}
