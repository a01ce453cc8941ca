// What a package costs in context, at each level of disclosure.
import type { Listing } from "../../model/adapter.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import { givenText, type Plan } from "../../model/plan.ts";
import { estimateTokens, tokensInBytes } from "../../util/tokens.ts";
import { count } from "../../util/wording.ts";

/** Estimated tokens. */
export interface Levels {
  /** In every request. */
  always: number;
  /** When the skill is used. */
  onActivation: number;
  /** If all of its files are read. */
  onDemand: number;
}

export interface TargetCost extends Levels {
  target: string;
  skills: (Levels & { id: string; package: string })[];
  /** The listing against the client's budget, in the client's own unit. `used` includes the client's own skills. */
  listing?: { used: number; budget: number; unit: string; isOver: boolean };
}

export function costOf(target: string, plan: Plan, listing: Listing): { cost: TargetCost; diagnostics: Diagnostic[] } {
  const textOf = givenText(plan);
  const exposures = plan.exposed.filter(({ skill }) => skill.kind !== "agent");
  const skills = exposures.map((exposure) => {
    const { id, resources, reached } = exposure.skill;
    const whole = estimateTokens(textOf(exposure));
    const readable = [...resources, ...reached].filter(
      ({ path }) => !/\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|[ot]tf|woff2?|mp[34]|bin|wasm)$/i.test(path),
    );
    return {
      id,
      package: exposure.skill.package,
      always: { description: estimateTokens(listing.entry(exposure)), text: whole, hidden: 0 }[exposure.listing],
      onActivation: exposure.listing === "text" ? 0 : whole,
      onDemand: readable.reduce((sum, { size }) => sum + tokensInBytes(size), 0),
    };
  });
  const total = (level: keyof Levels): number => skills.reduce((sum, skill) => sum + skill[level], 0);
  const cost: TargetCost = {
    target,
    skills,
    always: total("always"),
    onActivation: total("onActivation"),
    onDemand: total("onDemand"),
  };
  if (!listing.budget) return { cost, diagnostics: [] };

  const { size, unit, taken, measure, note } = listing.budget;
  const used = exposures
    .filter((exposure) => exposure.listing === "description")
    .reduce((sum, exposure) => sum + measure(listing.entry(exposure)), taken);
  const message = `The listing takes about ${count(used, unit)} of ${count(size, unit)} ${note}, so descriptions will be cut.`;
  return {
    cost: { ...cost, listing: { used, budget: size, unit, isOver: used > size } },
    diagnostics: used > size ? [diagnostic("description-cut", message, { target })] : [],
  };
}
