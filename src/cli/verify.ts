import { type VerifyResult, verify } from "../features/verify/index.ts";
import type { Comparison, Finding } from "../features/verify/types.ts";
import { OFFER_KINDS, type Offer } from "../model/offers.ts";
import { groupBy } from "../util/collections.ts";
import { count, harmless } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";
import { interruptible } from "./signals.ts";
import { ProgressLine, paint, table } from "./terminal.ts";

function mark(value: boolean | null): string {
  return value === null ? paint.dim("?") : value ? paint.green("✓") : paint.red("✗");
}

function cell({ loaded, description, invocable, intact }: Finding): string {
  const tint =
    description === "leaked" ? paint.red : description === "cut" || description === "missing" ? paint.yellow : String;
  return `${mark(loaded)} ${tint(description.padEnd(7))} ${mark(invocable)} ${mark(intact)}`;
}

/** The counts on both sides, and the differences that have a reason. The others are printed as errors. */
function describeComparison(target: string, { source, output, differences }: Comparison): string[] {
  const amount = (offers: Offer[], kind: Offer["kind"]): string =>
    `${offers.filter((offer) => offer.kind === kind).length}`;
  const rows = OFFER_KINDS.map((kind) => [`  ${kind}s`, amount(source, kind), amount(output, kind)]);
  const intended = groupBy(
    differences.filter(({ reason }) => reason),
    ({ reason = "" }) => reason,
  );
  return [
    table([[`${target.toUpperCase()} OFFERS`, "FROM THE SOURCE", "FROM THE OUTPUT"].map(paint.dim), ...rows]),
    ...[...intended].flatMap(([reason, group]) => [
      `  ${harmless(reason)}`,
      ...[...groupBy(group, ({ onlyIn, kind }) => `${kind}s only in the ${onlyIn}`)].map(([label, same]) =>
        paint.dim(`    ${label}: ${harmless(same.flatMap(({ names }) => names).join(", "))}`),
      ),
    ]),
  ];
}

function summarize({ clients, diagnostics }: VerifyResult): string {
  if (clients.length === 0) return "";
  const all = clients.flatMap(({ target, skills }) => skills.map((finding) => ({ target, finding })));
  // A target may have put its package's name before an id.
  const bySkill = groupBy(all, ({ finding }) => `${finding.path} ${finding.id.replace(`${finding.package}-`, "")}`);
  const rows = [...bySkill.values()].map((group) => [
    group[0].finding.id,
    ...clients.map(
      ({ target, status }) =>
        group.filter((row) => row.target === target).map(({ finding }) => cell(finding))[0] ??
        paint.dim(status === "skipped" ? "skipped" : "not built"),
    ),
  ]);
  const unchecked = diagnostics.filter(
    ({ code, target, severity }) => code === "not-checked" && !target && severity === "info",
  );
  return [
    ...(rows.length > 0
      ? [
          table([["SKILL", ...clients.map(({ target }) => target.toUpperCase())].map(paint.dim), ...rows]),
          paint.dim("Each cell: loaded, description, invocable, text intact. ? is not checked."),
        ]
      : []),
    ...clients.flatMap(({ target, comparison }) => (comparison ? describeComparison(target, comparison) : [])),
    ...(clients.some(({ comparison, status }) => comparison || status === "failed")
      ? []
      : [paint.dim("Not compared with the source, which is in the own format of no client that ran.")]),
    ...(unchecked.length > 0
      ? [
          `Not checked: the hooks, servers or snippets of ${count(groupBy(unchecked, ({ file }) => file).size, "file")} (--verbose names them).`,
        ]
      : []),
    clients
      .map(
        ({ target, status, skills }) =>
          `${target} ${status}${skills.length > 0 ? ` (${count(skills.length, "skill")})` : ""}`,
      )
      .join(", "),
  ].join("\n");
}

export function run(flags: Flags): Promise<number> {
  return interruptible(async (signal) => {
    const line = new ProgressLine();
    const onProgress = (checked: number): void => line.update(() => `Asking the clients: ${checked} checked`);
    const result = await verify({
      source: flags.words[0],
      ...flags.targets(),
      ...flags.selection(),
      signal,
      onProgress,
    });
    line.clear();
    return signal.aborted ? 1 : finish(result, flags, () => summarize(result));
  });
}
