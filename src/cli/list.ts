import { type ListResult, list } from "../features/list/index.ts";
import { fail } from "../model/diagnostic.ts";
import { harmless, oneLine, shorten } from "../util/wording.ts";
import type { Flags } from "./flags.ts";
import { finish } from "./report.ts";
import { paint, table } from "./terminal.ts";

function summarize({ skills, agents, hooks, servers }: ListResult): string {
  const isCollection = new Set([...skills, ...agents, ...hooks, ...servers].map((item) => item.package)).size > 1;
  const name = (item: { package: string }, id: string): string => harmless(isCollection ? `${item.package}/${id}` : id);
  const rows = [
    ...[...skills, ...agents].map((skill) => [
      name(skill, skill.id),
      skill.kind,
      skill.providers.join(",") || "none",
      harmless(shorten(oneLine(skill.description), 60)),
    ]),
    ...hooks.map((hook) => [name(hook, hook.event), "hook", "", harmless(hook.matcher ?? "")]),
    ...servers.map((server) => [name(server, server.name), "server"]),
  ];
  return rows.length === 0 ? "" : table([["NAME", "KIND", "TARGETS", "DESCRIPTION"].map(paint.dim), ...rows]);
}

function summarizeFiles({ files = [] }: ListResult): string {
  const totals = ["compiled", "shipped", "skipped"].map(
    (fate) => `${files.filter((file) => file.fate === fate).length} ${fate}`,
  );
  // Paths differ too much in length for a third column.
  const lines = files.map(
    ({ path, fate, targets = [], reason = targets.join(",") }) =>
      `${fate.padEnd(10)}${harmless(path)}  ${paint.dim(harmless(oneLine(reason)))}`,
  );
  return files.length === 0 ? "" : [...lines, totals.join(", ")].join("\n");
}

async function runInstalled(flags: Flags): Promise<number> {
  const { listInstalled } = await import("../features/install/index.ts");
  const result = await listInstalled({ global: flags.has("global") });
  const rows = result.packages.map(({ name, source, commit, version, targets, files }) => [
    name,
    targets.join(","),
    String(files),
    version ?? commit?.slice(0, 8) ?? "",
    harmless(source),
  ]);
  return finish(result, flags, () =>
    rows.length > 0
      ? table([["PACKAGE", "TARGETS", "FILES", "PINNED", "SOURCE"].map(paint.dim), ...rows])
      : result.ok
        ? "Nothing is installed here."
        : "",
  );
}

export async function run(flags: Flags): Promise<number> {
  const files = flags.has("files");
  if (files && flags.has("installed")) fail("invalid-option", "--files and --installed do not go together.");
  if (flags.has("installed")) return runInstalled(flags);
  const result = await list({ source: flags.words[0], targets: flags.targets().targets, files });
  return finish(result, flags, () => (files ? summarizeFiles(result) : summarize(result)));
}
