import { join } from "node:path";
import { Bridge } from "../../src/emit/bridge.ts";
import { Draft } from "../../src/emit/draft.ts";
import type { Compiler, PlanRequest } from "../../src/model/adapter.ts";
import type { Plan } from "../../src/model/plan.ts";
import { uniqueBy } from "../../src/util/collections.ts";
import { child } from "../../src/util/paths.ts";
import script from "./bridge.ts?bundle";
import { listing } from "./listing.ts";
import { addMarketplace, addPluginManifest } from "./manifests.ts";
import { isPluginLayout, type Place, placeOf } from "./place.ts";
import { addPrograms } from "./programs.ts";
import { addAgent, addSkill } from "./skills.ts";
import { SUPPORT } from "./support.ts";

/** A plugin loads these by their place, so only the compiled ones may be there. */
const COMPONENT =
  /^(SKILL\.md|skills\/[^/]+\/SKILL\.md|(commands|agents)\/.*\.md|hooks\/hooks\.json|\.mcp\.json|\.claude-plugin\/.*)$/i;

function addPackageFiles(draft: Draft, { package: one, plugin, root, filesFolder }: Place, taken: Set<string>): void {
  // In a project, each skill has a copy of what it names.
  const reached = [...(root ? one.skills : []), ...one.agents].flatMap((skill) => skill.reached);
  const files = uniqueBy([...one.files, ...reached, ...(plugin ? one.foreign.files : [])], ({ path }) => path);
  draft.copy(
    filesFolder,
    files.filter(({ path }) => !(plugin && COMPONENT.test(path)) && !taken.has(child(filesFolder, path))),
    one.folder,
  );
}

function plan(request: PlanRequest): Plan {
  const draft = new Draft("claude", SUPPORT, request);
  const places = request.packages.map((one) => placeOf(one, request));
  for (const place of places) {
    const start = draft.plan.files.length;
    const bridge = new Bridge(place.package, request);
    for (const skill of place.package.skills) addSkill(draft, skill, place, bridge);
    for (const agent of place.package.agents) addAgent(draft, agent, place, bridge);
    addPrograms(draft, place, bridge);
    bridge.ship(draft, "", script);
    if (place.plugin) addPluginManifest(draft, place);
    else draft.reportForeign(place.package);
    addPackageFiles(draft, place, new Set(draft.plan.files.slice(start).map(({ path }) => path)));
  }
  if (request.layout === "plugin" || (request.layout === "build" && request.isCollection))
    addMarketplace(draft, places);
  return draft.plan;
}

export const compiler: Compiler = {
  support: SUPPORT,
  listing,
  isNamespaced: isPluginLayout,
  plan,
  installCommands: ({ name, packages, location, branch }) => [
    ["claude", "plugin", "marketplace", "add", branch ? `${location}#${branch}` : location],
    ...packages.map((one) => ["claude", "plugin", "install", `${one}@${name}`]),
  ],
  usage: (root, isCollection) => ({
    env: {},
    command: ["claude", "--plugin-dir", isCollection ? join(root, "plugins") : root],
  }),
};
