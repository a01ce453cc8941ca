// Codex has no tool lists, and gives a subagent its parent's sandbox. Only a hook can hold a subagent to a limit, and
// Codex skips a hook that its user has not trusted. So a restricted subagent is two roles:
// - `<id>` is the one that the model is told about. It cannot start.
// - `<id>_limited` holds no instructions. The hooks start it in the place of the first, instruct it, and check its calls.
import { stringify } from "smol-toml";
import { printBody } from "../../src/body/print.ts";
import { permits } from "../../src/bridge/match.ts";
import type { ToolLimit } from "../../src/bridge/types.ts";
import type { Draft } from "../../src/emit/draft.ts";
import { fullDescription, withPreloaded } from "../../src/emit/folder.ts";
import { modelFor, reportAgentLosses, toolLimitOf } from "../../src/emit/restrictions.ts";
import { printToml } from "../../src/emit/toml.ts";
import type { Skill } from "../../src/model/skill.ts";
import { LIMITED_ROLE, type LimitedAgent } from "./limits.ts";
import { agentName } from "./naming.ts";
import { foldersOf } from "./paths.ts";
import { READER_NAMES } from "./reading.ts";
import { EFFORTS, WRITING } from "./tools.ts";

/** Codex refuses to start a role with an effort that its model lacks. It cannot check a model that it does not know, and offers such a model no patch tool. */
const CANNOT_START = { model_reasoning_effort: "needs-trusted-hooks", features: { shell_tool: false } };
const WITHOUT_HOOKS = "do nothing, and reply that the user has to trust this package's hooks first.";

function limitNotes(limit: ToolLimit): string[] {
  return [
    ...(permits(limit, WRITING) ? [] : ["You may not change files."]),
    ...(permits(limit, ["Bash"]) ? [] : [`Your shell is for reading only: ${READER_NAMES.join(", ")}.`]),
    ...(permits(limit, ["WebSearch"]) ? [] : ["You may not search the web."]),
  ];
}

/** Returns what the hooks need, if the subagent is restricted or has a guard of its own. */
export function addAgent(draft: Draft, agent: Skill, isGuarded: boolean): LimitedAgent | undefined {
  const { id, file } = agent;
  const own = draft.ownFields(agent);
  const limit = own ? undefined : (toolLimitOf(agent) ?? (isGuarded ? { deny: [] } : undefined));
  const path = `agents/${id}.toml`;
  const description = fullDescription(agent);
  const syntax = { ...foldersOf(draft.request, agent, agent.runs), notes: limit && limitNotes(limit) };
  const instructions = `${withPreloaded(agent, printBody(agent, syntax) || description, (skill) => printBody(skill, foldersOf(draft.request, skill)))}\n`;
  const effort = EFFORTS.find((level) => level === agent.effort);
  const role = {
    name: id,
    description,
    model: modelFor(draft, agent),
    model_reasoning_effort: effort,
    sandbox_mode: limit && !permits(limit, WRITING) ? "read-only" : undefined,
  };
  reportAgentLosses(draft, agent, effort ? ["effort"] : []);
  const name = agentName(draft, agent);
  draft.expose(agent, { name, path, description, listing: "description" });
  if (own) {
    draft.file(path, `${stringify({ description, ...own, name, developer_instructions: instructions })}\n`, file);
    return undefined;
  }
  if (!limit) {
    draft.file(path, printToml({ ...role, developer_instructions: instructions }), file);
    return undefined;
  }

  const listed = { ...role, developer_instructions: `You were started without hooks, so ${WITHOUT_HOOKS}\n` };
  const limited = {
    ...role,
    name: id + LIMITED_ROLE,
    description: `Do not start this. Start ${id}.`,
    developer_instructions: `A hook gives you your instructions as you start. If it gave you none, ${WITHOUT_HOOKS}\n`,
  };
  draft.file(path, printToml({ ...listed, ...CANNOT_START }), file);
  draft.file(`agents/${limited.name}.toml`, printToml(limited), file);
  draft.reportOn(agent, "tools", "emulated", "Hooks enforce its limits, and it cannot start until they are trusted.");
  if (!permits(limit, ["WebSearch"]))
    draft.reportOn(
      agent,
      "tools",
      "not-supported",
      "No hook sees a web search, so the subagent is only told not to search.",
      {
        hint: 'To rule it out, set `web_search = "disabled"` in config.toml.',
      },
    );
  return { ...limit, instructions };
}
