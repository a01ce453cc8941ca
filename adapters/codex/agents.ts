import { printBody } from "../../src/adapt/body.ts";
import type { Draft } from "../../src/adapt/draft.ts";
import { copyFiles, foldersAt, fullDescription } from "../../src/adapt/folder.ts";
import { modelFor, reportAgentLosses, toolLimitOf } from "../../src/adapt/restrictions.ts";
import { printToml } from "../../src/adapt/toml.ts";
import { permits } from "../../src/bridge/match.ts";
import type { ToolLimit } from "../../src/bridge/types.ts";
import type { Skill } from "../../src/model/package.ts";
import { phraseFor } from "./place.ts";
import { READER_NAMES } from "./reading.ts";
import { WRITING } from "./tools.ts";

function limitNotes(limit: ToolLimit): string[] {
  return [
    ...(permits(limit, WRITING) ? [] : ["You may not change files."]),
    ...(permits(limit, ["Bash"]) ? [] : [`Your shell is for reading only: ${READER_NAMES.join(", ")}.`]),
    ...(permits(limit, ["WebSearch"]) ? [] : ["You may not search the web."]),
  ];
}

/** Returns the agent's limit. Codex has no tool lists, and gives a subagent its parent's sandbox, so a hook enforces it. */
export function addAgent(draft: Draft, agent: Skill): ToolLimit | undefined {
  const limit = toolLimitOf(agent);
  const path = `agents/${agent.id}.toml`;
  const folder = agent.runs ? `skills/${agent.runs}` : `skillc/agents/${agent.id}`;
  const description = fullDescription(agent);
  const table = {
    name: agent.id,
    description,
    model: modelFor(draft, agent),
    model_reasoning_effort: ["low", "medium", "high"].find((effort) => effort === agent.effort),
    sandbox_mode: limit && !permits(limit, WRITING) ? "read-only" : undefined,
    developer_instructions: `${printBody(agent, { ...foldersAt(phraseFor(draft.request, folder)), notes: limit && limitNotes(limit) }) || description}\n`,
  };
  draft.file(path, printToml(table), agent.file);
  copyFiles(draft, folder, agent);
  reportAgentLosses(draft, agent, table.model_reasoning_effort ? ["effort"] : []);
  if (limit)
    draft.reportOn(agent, "tools", "emulated", "A hook enforces its tool list. Web search cannot be taken from it.");
  draft.expose(agent, { name: agent.id, path, description, listing: "description" });
  return limit;
}
