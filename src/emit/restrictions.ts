// Restrictions on a client that has no field for them: the nearest stricter form, or the skill is left out.
import delegate from "../../templates/delegate.hbs";
import { text } from "../body/segments.ts";
import type { ToolLimit } from "../bridge/types.ts";
import type { Package } from "../model/package.ts";
import type { Hook } from "../model/programs.ts";
import type { Legend, Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { parseTool, WRITING_TOOLS } from "../model/tools.ts";
import { unique, uniqueBy } from "../util/collections.ts";
import { idOf } from "../util/ids.ts";
import type { Draft } from "./draft.ts";
import { bridgedHook, type HookTables } from "./hooks.ts";

export interface Abilities {
  /** Whether the output can hold subagents. */
  agents: boolean;
  hooks?: HookTables;
  /** Whether a hook is told which subagent makes a call. */
  agentHooks?: boolean;
  /** Whether a skill can be kept from the model. */
  userOnly: boolean;
}

/** The source format's own subagents that change nothing. */
const READING_AGENTS = ["explore", "plan"];

/** A tool that is allowed only in part is not allowed, and one that is denied in part is denied. */
export function toolLimitOf(agent: Skill): ToolLimit | undefined {
  const isPlanning = agent.permissionMode?.toLowerCase() === "plan";
  const deny = [
    ...(agent.disallowedTools ?? []).map((entry) => parseTool(entry).name),
    ...(isPlanning ? [...WRITING_TOOLS, "Bash"] : []),
  ];
  const allow = agent.tools?.includes("*")
    ? undefined
    : agent.tools?.map(parseTool).flatMap(({ name, scope }) => (scope ? [] : name));
  return allow || deny.length > 0 ? { allow, deny } : undefined;
}

/** A model of the source's vendor means nothing to another. Only the config, or an override, names one. */
export function modelFor(draft: Draft, agent: Skill): string | undefined {
  const { model, overrides } = agent;
  if (!model || model === "inherit") return undefined;
  const { models = {} } = draft.request.settings;
  const mapped =
    overrides.includes("model") || draft.ownFields(agent)
      ? model
      : Object.hasOwn(models, model)
        ? models[model]
        : undefined;
  if (!mapped)
    draft.reportOn(agent, "model", "emulated", `The model "${model}" is another vendor's, so the session's is used.`, {
      hint: "Map it under providers.<target>.models in skillc.yaml.",
    });
  return mapped;
}

export function reportAgentLosses(draft: Draft, agent: Skill, carried: string[]): void {
  const keys = [
    ...Object.keys(agent.extras),
    ...(agent.effort ? ["effort"] : []),
    ...(agent.permissionMode && agent.permissionMode !== "plan" ? ["permissionMode"] : []),
  ].filter((key) => !carried.includes(key));
  if (keys.length > 0)
    draft.reportOn(agent, keys[0] as string, "not-supported", `A subagent has no ${keys.join(" or ")} here.`, {
      severity: "info",
    });
  const scoped = agent.tools?.filter((entry) => parseTool(entry).scope) ?? [];
  if (scoped.length > 0)
    draft.reportOn(
      agent,
      "tools",
      "not-supported",
      `A tool cannot be allowed in part here, so the subagent does not get ${scoped.join(", ")}.`,
    );
}

function joinLegends(a: Legend, b: Legend): Legend {
  const words = uniqueBy([...a.words, ...b.words], (line) => line.words);
  return { notes: unique([...a.notes, ...b.notes]), words, terms: [...a.terms, ...b.terms] };
}

/** Moves a skill's instructions into a subagent, so that they can only be followed under its limits. */
function fork(skill: Skill, base: Skill | undefined, limits: Pick<Skill, "tools" | "disallowedTools">): [Skill, Skill] {
  const id = idOf(`${skill.id}-runner`);
  const lead: Segment[] = base ? [...base.body, text("\n\n")] : [];
  const description = `Carries out the skill ${skill.id}. Start it only when that skill says so.`;
  const own = {
    id,
    name: id,
    description,
    whenToUse: undefined,
    kind: "agent" as const,
    extras: {},
    resources: [],
    runs: skill.id,
  };
  const reached = uniqueBy([...skill.reached, ...(base?.reached ?? [])], ({ path }) => path);
  const agent: Skill = {
    ...skill,
    ...own,
    ...limits,
    reached,
    model: skill.model ?? base?.model,
    body: [...lead, ...skill.body],
    written: { stem: id },
    legend: skill.legend && base?.legend ? joinLegends(skill.legend, base.legend) : (skill.legend ?? base?.legend),
    preloaded: base?.preloaded,
  };
  const body: Segment[] = [
    text(delegate({ id })),
    { kind: "input" },
    text("\n\nThe skill's folder: "),
    { kind: "skillDir", path: "" },
  ];
  return [
    {
      ...skill,
      body,
      reached,
      orchestration: undefined,
      inputVariables: undefined,
      legend: undefined,
      model: undefined,
      effort: undefined,
    },
    agent,
  ];
}

/** A guard that cannot wait for its skill runs for the whole session. Returns undefined if the skill is left out. */
function guardsOf(draft: Draft, skill: Skill, { hooks: tables, agentHooks }: Abilities): Hook[] | undefined {
  if (skill.hooks.length === 0) return [];
  const guards = skill.hooks.filter(({ event }) => event === "PreToolUse");
  const isEnforceable = guards.every((hook) => tables && typeof bridgedHook(hook, tables) !== "string");
  if (!isEnforceable) return draft.waives(skill, "hooks", "Its guard hook cannot run here.") ? [] : undefined;
  if (guards.length > 0 && draft.isWaived(skill)) return [];
  const isScoped = agentHooks && skill.kind === "agent";
  if (guards.length > 0 && !isScoped)
    draft.reportOn(
      skill,
      "hooks",
      "emulated",
      `A hook cannot wait for its skill here, so the guard of ${skill.id} runs for the whole session.`,
      {
        severity: "warning",
        hook: "PreToolUse",
        hint: "To build it without its hooks, list it under providers.<target>.unrestricted in skillc.yaml.",
      },
    );
  if (guards.length < skill.hooks.length)
    draft.reportOn(
      skill,
      "hooks",
      "not-supported",
      "Its hooks other than PreToolUse are left out, as they would run for the whole session.",
    );
  return isScoped ? guards.map((hook) => ({ ...hook, agent: skill.id })) : guards;
}

/** The package with each restriction in a form that the client has. */
export function applyRestrictions(draft: Draft, pkg: Package, abilities: Abilities): Package {
  const result: Package = { ...pkg, skills: [], agents: [], hooks: [...pkg.hooks] };
  const admit = (list: Skill[], skill: Skill, runner?: Skill): void => {
    const guards = guardsOf(draft, skill, abilities);
    if (!guards) return;
    result.hooks.push(...guards);
    list.push(skill);
    if (runner) result.agents.push(runner);
  };
  for (const agent of pkg.agents) {
    if (abilities.agents) admit(result.agents, agent);
    else draft.reportOn(agent, "", "not-supported", `This output cannot hold subagents, so ${agent.id} is left out.`);
  }
  for (const skill of pkg.skills) {
    if (
      skill.disableModelInvocation &&
      !abilities.userOnly &&
      !draft.waives(skill, "disableModelInvocation", "A skill cannot be kept from the model here.")
    )
      continue;
    const isFork = skill.context === "fork";
    const name = isFork ? skill.agent?.split(":").at(-1)?.toLowerCase() : undefined;
    const named = isFork ? skill.forkBase : undefined;
    const base = named && (pkg.agents.find(({ file }) => file === named.file) ?? named);
    const limit = base && toolLimitOf(base);
    const disallowedTools = [
      ...(skill.disallowedTools ?? []),
      ...(limit?.deny ?? []),
      ...(name && !base && READING_AGENTS.includes(name) ? WRITING_TOOLS : []),
    ];
    const isLimited = disallowedTools.length > 0 || limit !== undefined;
    const field = skill.disallowedTools ? "disallowedTools" : "context";
    // The model can start any subagent, so a skill that it must not see cannot become one.
    const canFork = abilities.agents && !skill.disableModelInvocation && skill.type !== "native";
    if ((isFork || isLimited) && canFork && !draft.isWaived(skill)) {
      draft.reportFeature(field === "context" ? "fork" : "disallowedTools", {
        file: skill.file,
        line: skill.lines[field],
        skill: skill.id,
      });
      admit(result.skills, ...fork(skill, base, { tools: limit?.allow, disallowedTools }));
    } else if (!isLimited || draft.waives(skill, field, "Its tools cannot be limited here.")) {
      if (isFork)
        draft.reportOn(
          skill,
          "context",
          "not-supported",
          "The skill runs in the main conversation, not in a subagent.",
        );
      admit(result.skills, skill);
    }
  }
  return result;
}
