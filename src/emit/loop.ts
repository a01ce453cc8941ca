// The fifth stage: the one loop over packages and their parts that every target runs.

import type { Destination, PlanRequest } from "../model/adapter.ts";
import type { Feature } from "../model/features.ts";
import type { Package, ProviderSettings } from "../model/package.ts";
import { inOrder, type Plan } from "../model/plan.ts";
import type { TargetView } from "../resolve/target.ts";
import { unique } from "../util/collections.ts";
import { child, toSlashes } from "../util/paths.ts";
import { nativePartsOf } from "../util/variants.ts";
import { Bridge } from "./bridge.ts";
import { reportDeadNames, reportDeadPaths } from "./dead-ends.ts";
import { Draft } from "./draft.ts";
import { addHookEntries, hooksObject } from "./hooks.ts";
import { addNeighbours, addPackageFiles, packageFolderOf, withOwnCopies } from "./package-files.ts";
import { printJson } from "./print.ts";
import { withRunnablePrograms } from "./programs.ts";
import { applyRestrictions } from "./restrictions.ts";
import type { LayoutTable, PackageOutput, Printers, SettingsFile, Target } from "./target.ts";
import { Translation } from "./translate.ts";
import type { HookTranslators } from "./translated-hooks.ts";
import type { Words } from "./vocabulary.ts";
import { withoutWildcards } from "./wildcards.ts";

function addSettings(draft: Draft, table: LayoutTable, { pkg, folder, hooks, servers }: PackageOutput): void {
  const pathOf = ({ path }: SettingsFile): string =>
    child(folder, typeof path === "string" ? path : path(draft.request));
  const owner = pkg.folder;
  const { hookFields = {}, listing } = nativePartsOf(pkg, draft.target);
  if (table.hooks?.isShared) addHookEntries(draft, pathOf(table.hooks), hooks);
  else if (table.hooks && hooks.length + Object.keys(hookFields).length > 0)
    draft.file(
      pathOf(table.hooks),
      printJson({ ...listing?.hookFields, ...hookFields, hooks: hooksObject(hooks) }),
      owner,
    );
  if (!table.servers || servers.length === 0) return;
  const [path, { key, isShared }] = [pathOf(table.servers), table.servers];
  if (!isShared) draft.file(path, printJson({ [key]: Object.fromEntries(servers) }), owner);
  else
    for (const [name, value] of servers) draft.plan.entries.push({ kind: "key", path, at: [key, name], value, owner });
}

function emitPackage(draft: Draft, target: Target, printers: Printers, pkg: Package): PackageOutput {
  const { request, plan } = draft;
  const table = target.layouts[request.layout];
  const output: PackageOutput = {
    pkg,
    folder: table.folderOf?.(pkg, request) ?? "",
    bridge: new Bridge(pkg, request),
    hooks: [],
    servers: [],
    builtServers: [],
    firstFile: plan.files.length,
  };
  const reportMissing = (feature: Feature, items: { file: string }[]): void => {
    for (const file of unique(items.map((item) => item.file))) draft.reportFeature(feature, { file });
  };

  for (const skill of pkg.skills) printers.skill(skill, output);
  if (printers.hooks) output.hooks.push(...printers.hooks(pkg.hooks, output));
  else reportMissing("hooks", pkg.hooks);
  for (const agent of pkg.agents) {
    printers.agent?.(agent, output);
    draft.reportUncarried(agent);
  }
  if (!printers.server) reportMissing("servers", pkg.servers);
  for (const server of pkg.servers) {
    const entry = printers.server?.(server, output);
    if (!entry) continue;
    output.servers.push(entry);
    output.builtServers.push(server);
  }
  if (!printers.instructions) reportMissing("instructions", pkg.instructions);
  else if (pkg.instructions.length > 0) printers.instructions(pkg.instructions, output);

  addSettings(draft, table, output);
  const filesFolder = packageFolderOf(draft, table, output);
  if (target.bridgeScript) output.bridge.ship(draft, output.folder, target.bridgeScript, filesFolder);
  for (const parts of pkg.native)
    if ((parts.format !== target.id || !target.takesNativeParts) && !parts.isPort) draft.reportNative(pkg, parts);
  if (table.isNamespaced) addNeighbours(draft, output);
  if (!table.holdsPackageFiles) addPackageFiles(draft, filesFolder, output);
  printers.package?.(output);
  reportDeadPaths(draft, output, filesFolder);
  return output;
}

/** What the loop needs of the adapters, beyond the target. */
export interface Languages extends Words {
  translators: HookTranslators;
}

export async function emit(
  { packages, metadata, isCollection, diagnostics }: TargetView,
  target: Target,
  { root, ...destination }: Destination & { settings: ProviderSettings },
  { translators, ...words }: Languages,
): Promise<Plan> {
  const { layout } = destination;
  const staysInPlace = layout === "session" || layout === "user";
  const request: PlanRequest = {
    ...destination,
    packages,
    metadata,
    isCollection,
    root: root && staysInPlace ? toSlashes(root) : undefined,
  };
  const draft = new Draft(target.id, target.support, request);
  const table = target.layouts[layout];
  const { abilities } = table;
  const translation = new Translation(draft, target, words);
  request.packages = packages.map((pkg) => translation.package(withOwnCopies(pkg, table)));
  if (!table.holdsPackageFiles) request.packages = request.packages.map((pkg) => withoutWildcards(pkg, packages));
  request.packages = await withRunnablePrograms(draft, target, translators);
  const restricted = request.packages.map((pkg) => (abilities ? applyRestrictions(draft, pkg, abilities) : pkg));

  const printers = target.printers(draft, restricted);
  const outputs = restricted.map((pkg) => emitPackage(draft, target, printers, pkg));
  printers.finish?.(outputs);
  reportDeadNames(draft, translation.usedNames, outputs);
  const { plan } = draft;
  return { ...plan, entries: inOrder(plan.entries), diagnostics: [...diagnostics, ...plan.diagnostics] };
}
