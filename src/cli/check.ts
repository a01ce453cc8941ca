import type { Levels, TargetCost } from "../features/check/cost.ts";
import { githubFormat, sarifFormat } from "../features/check/formats.ts";
import { type CheckResult, check } from "../features/check/index.ts";
import { unique } from "../util/collections.ts";
import { count, grouped } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { finish, printDiagnostics, statusOf, tally } from "./report.ts";
import { paint, print, table } from "./terminal.ts";

const BAR = 20;
const COSTLIEST = 5;

function bar(share: number): string {
  const filled = Math.min(BAR, Math.ceil(share * BAR));
  return (share > 1 ? paint.red : paint.green)("█".repeat(filled)) + paint.dim("░".repeat(BAR - filled));
}

function describeCost({ target, skills, instructions, listing, ...total }: TargetCost, all: boolean): string[][] {
  const levels = ({ always, onActivation, onDemand }: Levels): string[] =>
    [always, onActivation, onDemand].map((tokens) => grouped(tokens).padStart(9));
  const budget = listing
    ? `${bar(listing.used / listing.budget)} ${Math.round((100 * listing.used) / listing.budget)}% of ${count(listing.budget, listing.unit)}${listing.package ? `, for ${listing.package} alone` : ""}`
    : paint.dim("no fixed budget");
  const items = [...skills, ...instructions.map((text) => ({ ...text, id: `instructions of ${text.package}` }))];
  const sorted = items.toSorted((a, b) => b.always - a.always || b.onActivation - a.onActivation);
  const rows = (all ? sorted : sorted.slice(0, COSTLIEST)).map((skill) => [`  ${skill.id}`, ...levels(skill)]);
  return [
    [paint.bold(target), ...levels(total), budget],
    ...rows,
    ...(rows.length < items.length ? [[paint.dim(`  … and ${items.length - rows.length} more`)]] : []),
  ];
}

function summarize({ costs, diagnostics, fixed }: CheckResult, all: boolean): string {
  const head = ["Estimated tokens", "   ALWAYS", "   ON USE", "ON DEMAND", "LISTING, WITH THE CLIENT'S OWN SKILLS"].map(
    paint.dim,
  );
  const fixable = unique(
    diagnostics.filter(({ code }) => code === "header-repaired" || code === "stray-start").map(({ file }) => file),
  ).length;
  return [
    costs.length > 0 && table([head, ...costs.flatMap((cost) => describeCost(cost, all))]),
    fixed.length > 0 && `Fixed ${count(fixed.length, "file")}.`,
    fixable > 0 && `--fix can repair ${count(fixable, "file")}.`,
    tally(diagnostics, all) || "No findings.",
  ]
    .filter(Boolean)
    .join("\n");
}

export async function run(flags: Flags): Promise<number> {
  const format = flags.choice("format", ["text", "json", "github", "sarif"]) ?? "text";
  const result = await check({
    source: flags.words[0],
    ...flags.targets(),
    strict: flags.has("strict"),
    fix: flags.has("fix"),
  });
  if (flags.has("json")) return finish(result, flags);
  const all = flags.has("verbose");
  const { diagnostics, root = "." } = result;
  if (format === "text") printDiagnostics(result, { all, asResult: true });
  const annotated = diagnostics.filter(({ severity }) => all || severity !== "info");
  const printers = {
    text: () => summarize(result, all),
    json: () => JSON.stringify(result, null, 2),
    github: () => githubFormat(annotated, root, process.cwd()),
    sarif: () => sarifFormat(diagnostics, root, process.cwd()),
  };
  print(printers[format]());
  return statusOf(result);
}
