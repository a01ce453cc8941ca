import { Draft } from "../../src/adapt/draft.ts";
import type { Compiler, PlanRequest } from "../../src/model/adapter.ts";
import type { Plan } from "../../src/model/plan.ts";
import { placeOf } from "./place.ts";
import { addSkills } from "./skills.ts";
import { SUPPORT } from "./support.ts";

function plan(request: PlanRequest): Plan {
  const draft = new Draft("gemini", SUPPORT, request);
  const place = placeOf(request);
  addSkills(
    draft,
    request.packages.flatMap((one) => one.skills),
    place,
  );
  for (const one of request.packages) draft.reportForeign(one);
  return draft.plan;
}

export const compiler: Compiler = {
  support: SUPPORT,
  isNamespaced: () => false,
  plan,
  usage: (root) => ({ env: { GEMINI_CLI_HOME: root }, command: ["gemini"] }),
};
