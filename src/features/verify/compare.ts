// Has a real client load a source in its own format, and then skillc's output, and compares what it offers from each.
import { basename, join, posix } from "node:path";
import type { Adapter } from "../../adapter.ts";
import { allEnded } from "../../launch/pool.ts";
import type { TargetOptions } from "../../model/adapter.ts";
import type { Client } from "../../model/client.ts";
import { type Diagnostic, diagnostic, explain, SkillcError } from "../../model/diagnostic.ts";
import type { InertCopy, Offered } from "../../model/offers.ts";
import type { Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import { type Loaded, planFor } from "../../pipeline.ts";
import { unique } from "../../util/collections.ts";
import { withScratch } from "../../write/scratch.ts";
import { write } from "../../write/writer.ts";
import { differencesOf, sortOffers } from "./differences.ts";
import { copyInert } from "./inert-copy.ts";
import type { OwnSource } from "./own-sources.ts";
import { findPlugins } from "./plugins.ts";
import { explainer } from "./reasons.ts";
import { clientRunner, type RunContext } from "./runner.ts";
import type { Comparison, Difference } from "./types.ts";

export interface CompareRequest extends RunContext {
  adapter: Adapter;
  client: Client;
  own: OwnSource;
  /** The whole source, and the part of it that the user selected. */
  loaded: Loaded;
  selected: Source;
  options: TargetOptions;
}

/** The paths of a project that its client's folder is loaded from. */
function projectParts({ adapter, own }: CompareRequest): string[] {
  return own.format.folderParts.map((part) => posix.join(adapter.folders.project, part));
}

function copySource(request: CompareRequest, root: string): { copy: InertCopy; files: string[] } {
  const { adapter, own, loaded } = request;
  const from = loaded.source.root;
  if (own.kind === "plugins") {
    const starts = own.plugins.map(({ folder }) => folder);
    return { copy: { root, plugins: own.plugins }, files: copyInert(from, starts, root, own.format) };
  }
  const files = own.isRoot
    ? copyInert(from, own.format.folderParts, join(root, adapter.folders.project), own.format)
    : copyInert(from, projectParts(request), root, own.format);
  return { copy: { root }, files };
}

/** Writes the output as a user would get it in the place of this source, and disarms it in the same way. */
async function copyOutput(request: CompareRequest, plan: Plan, built: string, root: string): Promise<InertCopy> {
  const { adapter, own } = request;
  const { format } = own;
  const files = plan.files.filter(({ path }) => path === format.marketplace || format.disarmerFor(basename(path)));
  const folder = own.kind === "plugins" ? built : join(built, adapter.folders.project);
  // Entries hold hooks, servers and always-on text, and no item.
  const written = await write([{ root: folder, plan: { ...plan, files, entries: [] } }]);
  if (written.diagnostics.length > 0) throw new SkillcError(written.diagnostics);
  copyInert(built, own.kind === "plugins" ? [""] : projectParts(request), root, format);
  return own.kind === "plugins" ? { root, plugins: findPlugins(built, format, [])?.plugins ?? [] } : { root };
}

function describe({ kind, names, onlyIn }: Difference): string {
  const item = `the ${kind} ${names.map((name) => `"${name}"`).join(" or ")}`;
  return onlyIn === "source"
    ? `The output lacks ${item}, which the client offers from the source.`
    : `The output adds ${item}, which the client does not offer from the source.`;
}

async function compareIn(
  scratch: string,
  request: CompareRequest,
): Promise<{ comparison: Comparison; diagnostics: Diagnostic[] }> {
  const { adapter, client, own, loaded, selected, options } = request;
  const layout = own.kind === "plugins" ? own.format.pluginLayout : "project";
  // A published plugin needs a version, which `publish` may take from a flag or a tag.
  const metadata = { ...selected.metadata, version: selected.metadata.version ?? "0.0.0" };
  const plan = await planFor({ ...selected, metadata }, adapter, { layout }, options);
  // A client names a plugin that has no manifest after its folder.
  const { copy, files } = copySource(request, join(scratch, "source", basename(loaded.source.root)));
  const outputCopy = await copyOutput(request, plan, join(scratch, "built"), join(scratch, "output"));
  const ask = async (inert: InertCopy): Promise<Offered> => {
    if (inert.plugins?.length === 0) return { offers: [], problems: [] };
    const { offers, problems } = await own.format.offers(inert, () => clientRunner(client, scratch, request));
    return { offers: sortOffers(offers), problems: unique(problems.map((text) => text.replaceAll(inert.root, "."))) };
  };
  const [source, output] = (await allEnded([ask(copy), ask(outputCopy)])) as [Offered, Offered];
  const reasons = explainer({
    ...request,
    target: adapter.id,
    plan,
    files,
    fromSource: source.offers,
    fromOutput: output.offers,
  });
  const differences = differencesOf(source.offers, output.offers, reasons);
  const remote = own.kind === "plugins" ? own.remote : [];
  return {
    comparison: { source: source.offers, output: output.offers, differences },
    diagnostics: [
      ...remote.map((name) =>
        diagnostic("not-checked", `The entry "${name}" is not in the source, so it is not compared.`, {
          hint: "Verify it as a source of its own.",
        }),
      ),
      ...source.problems.map((problem) => diagnostic("source-not-loaded", problem)),
      ...output.problems.map((problem) => diagnostic("client-failed", problem)),
      ...differences.flatMap((found) => (found.reason ? [] : diagnostic("source-differs", describe(found)))),
    ],
  };
}

export async function compareWithSource(
  request: CompareRequest,
): Promise<{ comparison?: Comparison; diagnostics: Diagnostic[] }> {
  const result = await withScratch((scratch) => compareIn(scratch, request)).catch((error: unknown) => ({
    diagnostics: explain(error),
  }));
  return { ...result, diagnostics: result.diagnostics.map((found) => ({ ...found, target: request.adapter.id })) };
}
