import { Draft } from "../../src/emit/draft.ts";
import { addHomeGitignore } from "../../src/emit/home.ts";
import { addHookEntries, type HookGroup, hooksObject } from "../../src/emit/hooks.ts";
import { printJson } from "../../src/emit/print.ts";
import { applyRestrictions } from "../../src/emit/restrictions.ts";
import type { Compiler, PlanRequest } from "../../src/model/adapter.ts";
import type { Plan } from "../../src/model/plan.ts";
import { nameOf } from "../../src/util/paths.ts";
import { addAgent } from "./agents.ts";
import { placeOf } from "./place.ts";
import { programsOf } from "./programs.ts";
import { addSkills } from "./skills.ts";
import { SUPPORT } from "./support.ts";
import { HOOKS } from "./tools.ts";

/** An extension is one folder, so all packages share its manifest and its hooks file. */
function addExtension(draft: Draft, programs: ReturnType<typeof programsOf>[]): void {
  const { name, version, description } = draft.request.metadata;
  draft.plan.packages.push(...draft.request.packages.map((one) => one.name));
  const groups = programs.flatMap((one) => one.groups);
  const servers = programs.flatMap((one) => one.servers);
  draft.file(
    "gemini-extension.json",
    printJson({ name, version, description, mcpServers: servers.length > 0 ? Object.fromEntries(servers) : undefined }),
    "",
  );
  if (groups.length > 0) draft.file("hooks/hooks.json", printJson({ hooks: hooksObject(groups) }), "");
}

/**
 * In a folder that the user distrusts, Gemini loads skills and runs no hook of its settings. It does run those of an
 * extension, and it runs a command that stands in both only once.
 */
function addGuardExtension(draft: Draft, folder: string, groups: HookGroup[]): void {
  const guards = groups.filter(({ event }) => event === "BeforeTool");
  const [first] = guards;
  if (!first) return;
  if (draft.request.layout === "project") {
    const message =
      "Gemini CLI runs a project's hooks only when it starts in the project's own folder, and you trust that folder.";
    draft.report("guard-off", message, { hint: "Start it in the project's folder, or install with --global." });
    return;
  }
  draft.file(`${folder}/gemini-extension.json`, printJson({ name: nameOf(folder), version: "1.0.0" }), first.owner);
  draft.file(`${folder}/hooks/hooks.json`, printJson({ hooks: hooksObject(guards) }), first.owner);
}

function plan(request: PlanRequest): Plan {
  const draft = new Draft("gemini", SUPPORT, request);
  const place = placeOf(request);
  const packages = request.packages.map((one) =>
    applyRestrictions(draft, one, { agents: true, hooks: HOOKS, userOnly: true }),
  );
  addSkills(
    draft,
    packages.flatMap((one) => one.skills),
    place,
  );
  const programs = packages.map((one) => {
    for (const agent of one.agents) addAgent(draft, agent, one, place);
    draft.reportForeign(one);
    return { ...programsOf(draft, one, place), owner: one.folder, name: one.name };
  });
  const path = `${place.prefix}settings.json`;
  if (request.layout === "plugin") addExtension(draft, programs);
  else {
    for (const { groups, servers, owner, name: packageName } of programs) {
      addHookEntries(draft, path, groups);
      const name = `skillc-${packageName}-${request.layout === "session" ? "session-" : ""}guards`;
      addGuardExtension(draft, `${place.prefix}extensions/${name}`, groups);
      for (const [id, value] of servers)
        draft.plan.entries.push({ kind: "key", path, at: ["mcpServers", id], value, owner });
    }
  }
  if (request.layout === "build")
    addHomeGitignore(
      draft,
      ["agents", "commands", "extensions/skillc-*", "settings.json", "skillc", "skills"].map(
        (name) => place.prefix + name,
      ),
    );
  return draft.plan;
}

export const compiler: Compiler = {
  support: SUPPORT,
  listing: {
    entry: ({ name, description, path }) =>
      `<skill><name>${name}</name><description>${description}</description><location>${path}</location></skill>`,
  },
  isNamespaced: () => false,
  plan,
  installCommands: ({ location, branch }) => [
    ["gemini", "extensions", "install", location, ...(branch ? ["--ref", branch] : [])],
  ],
  usage: (root) => ({ env: { GEMINI_CLI_HOME: root }, command: ["gemini"] }),
};
