// Claude Code ignores a subagent's `permissionMode`, `mcpServers` and `hooks` in a plugin, and honours them in a
// `.claude` folder. A loose install keeps those that restrict, so that it grants no more than the plugin would.
import type { Draft } from "../../src/emit/draft.ts";
import type { Skill } from "../../src/model/skill.ts";
import type { PackagePaths } from "./paths.ts";

const RESTRICTING_MODES = ["plan", "dontask"];

export function withPluginRights(draft: Draft, agent: Skill, { plugin }: PackagePaths): Skill {
  const { mcpServers, ...extras } = agent.extras;
  const restricts = RESTRICTING_MODES.includes(agent.permissionMode?.toLowerCase() ?? "");
  const guards = agent.hooks.filter(({ event }) => event === "PreToolUse");
  const report = (fields: Record<string, unknown>, problem: (names: string) => string, hint: string): void => {
    const names = Object.keys(fields).filter((name) => fields[name]);
    if (names[0]) draft.reportOn(agent, names[0], "not-supported", problem(names.join(" and ")), { hint });
  };
  if (plugin) {
    report(
      { permissionMode: restricts, hooks: agent.hooks.length },
      (names) => `Claude Code ignores a subagent's ${names} in a plugin.`,
      "Limit it with `tools`, or move its hooks into hooks/hooks.json.",
    );
    return agent;
  }
  report(
    { permissionMode: agent.permissionMode && !restricts, mcpServers, hooks: guards.length < agent.hooks.length },
    (names) => `In a plugin, a subagent's ${names} would grant nothing, so this is left out. Its guards stay.`,
    "Grant it in your own settings, if you mean to.",
  );
  const hooks = guards.map((hook) => ({ ...hook, agent: agent.id }));
  return { ...agent, extras, hooks, permissionMode: restricts ? agent.permissionMode : undefined };
}
