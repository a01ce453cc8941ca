// What a package costs in context, at each level of disclosure.
import { filesOf, printInstructions } from "../../emit/instructions.ts";
import type { Target } from "../../emit/target.ts";
import type { Listing } from "../../model/adapter.ts";
import { type Diagnostic, diagnostic } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import { type Exposure, givenText, type Plan } from "../../model/plan.ts";
import type { Resource } from "../../model/resource.ts";
import { withOwnParts } from "../../resolve/scope.ts";
import { groupBy } from "../../util/collections.ts";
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
  /** The always-on text of each package that has some. */
  instructions: (Levels & { package: string })[];
  /**
   * The listing against the client's budget, in the client's own unit. `used` includes the client's own skills. Where
   * packages are installed one by one, this is the longest listing, and `package` says whose it is.
   */
  listing?: { used: number; budget: number; unit: string; isOver: boolean; package?: string };
}

function tokensInFiles(files: Resource[]): number {
  return files
    .filter(({ path }) => !/\.(png|jpe?g|gif|webp|ico|pdf|zip|gz|[ot]tf|woff2?|mp[34]|bin|wasm)$/i.test(path))
    .reduce((sum, { size }) => sum + tokensInBytes(size), 0);
}

function instructionCosts({ packages }: Source, target: string): TargetCost["instructions"] {
  return packages.flatMap((pkg) => {
    const { instructions } = withOwnParts(pkg, target, []);
    if (instructions.length === 0) return [];
    const always = estimateTokens(printInstructions(instructions, pkg.name));
    return { package: pkg.name, always, onActivation: 0, onDemand: tokensInFiles(filesOf(instructions)) };
  });
}

/** One listing for all the skills, or one for each package. */
function measureListings(
  exposures: Exposure[],
  { entry, budget }: Listing,
  isByPackage: boolean,
): NonNullable<TargetCost["listing"]>[] {
  if (!budget) return [];
  const { size, unit, taken, measure } = budget;
  const listed = exposures.filter(({ listing }) => listing === "description");
  const groups: [string | undefined, Exposure[]][] =
    isByPackage && listed.length > 0 ? [...groupBy(listed, ({ skill }) => skill.package)] : [[undefined, listed]];
  return groups.map(([name, group]) => {
    const used = group.reduce((sum, exposure) => sum + measure(entry(exposure)), taken);
    return { used, budget: size, unit, isOver: used > size, package: name };
  });
}

export function costOf(source: Source, target: Target, plan: Plan): { cost: TargetCost; diagnostics: Diagnostic[] } {
  const textOf = givenText(plan);
  const exposures = plan.exposed.filter(({ skill }) => skill.kind !== "agent");
  const skills = exposures.map((exposure) => {
    const { id, resources, reached } = exposure.skill;
    const whole = estimateTokens(textOf(exposure));
    return {
      id,
      package: exposure.skill.package,
      always: { description: estimateTokens(target.listing.entry(exposure)), text: whole, hidden: 0 }[exposure.listing],
      onActivation: exposure.listing === "text" ? 0 : whole,
      onDemand: tokensInFiles([...resources, ...reached]),
    };
  });
  const instructions = instructionCosts(source, target.id);
  const total = (level: keyof Levels): number =>
    [...skills, ...instructions].reduce((sum, item) => sum + item[level], 0);
  // A client that has a plugin for each package lets its user install them one by one.
  const isByPackage = source.isCollection && target.layouts.plugin.isNamespaced === true;
  const listings = measureListings(exposures, target.listing, isByPackage).sort((a, b) => b.used - a.used);
  return {
    cost: {
      target: target.id,
      skills,
      instructions,
      always: total("always"),
      onActivation: total("onActivation"),
      onDemand: total("onDemand"),
      listing: listings[0],
    },
    diagnostics: listings
      .filter(({ isOver }) => isOver)
      .map(({ used, budget, unit, package: name }) => {
        const size = `about ${count(used, unit)} of ${count(budget, unit)} ${target.listing.budget?.note}`;
        const message = `The listing${name ? ` of ${name} alone` : ""} takes ${size}, so descriptions will be cut.`;
        return diagnostic("description-cut", message, { target: target.id });
      }),
  };
}
