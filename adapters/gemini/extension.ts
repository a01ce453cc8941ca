// The extensions that skillc writes.
import type { Draft } from "../../src/emit/draft.ts";
import { hooksObject } from "../../src/emit/hooks.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { NativeParts } from "../../src/model/package.ts";
import { unique } from "../../src/util/collections.ts";
import { nativePartsOf } from "../../src/util/variants.ts";
import { listingOf, type OutputPaths } from "./paths.ts";

/** The manifest keys of several extensions as one. Lists add up, so that no exclusion is lost. */
function mergedFields(all: NativeParts[]): Record<string, unknown> {
  const merged: Record<string, unknown> = {};
  for (const [key, value] of all.flatMap(({ fields }) => Object.entries(fields))) {
    const earlier = merged[key];
    merged[key] = Array.isArray(earlier) && Array.isArray(value) ? unique([...earlier, ...value]) : (earlier ?? value);
  }
  return merged;
}

/** An extension is one folder, so all packages share its manifest and its hooks file. */
export function addPublishedExtension(draft: Draft, outputs: PackageOutput[], { contextFile }: OutputPaths): void {
  const { name, version, description } = draft.request.metadata;
  draft.plan.packages.push(...outputs.map(({ pkg }) => pkg.name));
  const hooks = outputs.flatMap((output) => output.hooks);
  const servers = outputs.flatMap((output) => output.servers);
  const listing = listingOf(draft.request);
  const manifest = {
    name,
    version,
    description,
    ...listing,
    contextFileName: listing.contextFileName === undefined ? undefined : contextFile,
    mcpServers: servers.length > 0 ? Object.fromEntries(servers) : undefined,
    ...mergedFields(outputs.map(({ pkg }) => nativePartsOf(pkg, draft.target))),
  };
  draft.file("gemini-extension.json", printJson(manifest), "");
  if (hooks.length > 0) draft.file("hooks/hooks.json", printJson({ hooks: hooksObject(hooks) }), "");
  for (const { pkg } of outputs) {
    const prefix = outputs.length > 1 ? `policies/${pkg.name}-` : "policies/";
    const { files } = nativePartsOf(pkg, draft.target);
    draft.copy(
      "",
      files.map((file) => ({ ...file, path: file.path.replace("policies/", prefix) })),
      pkg.folder,
    );
  }
}

function reportProjectLimits(draft: Draft, { pkg }: PackageOutput, hasGuards: boolean): void {
  draft.reportNative(pkg, nativePartsOf(pkg, draft.target));
  if (pkg.agents.length > 0)
    draft.plan.advice.push(
      "Gemini CLI offers a project's subagent only once you have acknowledged it. Start `gemini` in a terminal and do so, or install with --global.",
    );
  const message =
    "Gemini CLI runs a project's hooks only when it starts in the project's own folder, and you trust that folder.";
  if (hasGuards)
    draft.report("guard-off", message, { hint: "Start it in the project's folder, or install with --global." });
}

/**
 * An extension beside the loose files, for what only an extension can hold: its policies and manifest keys, and guards
 * that always run. In a folder that the user distrusts, Gemini loads skills and runs no hook of its settings. It does run
 * those of an extension, and it runs a command that stands in both only once.
 */
export function addCompanionExtension(draft: Draft, output: PackageOutput, paths: OutputPaths): void {
  const { layout } = draft.request;
  const { pkg, hooks } = output;
  const guards = hooks.filter(({ event }) => event === "BeforeTool");
  if (layout === "project") {
    reportProjectLimits(draft, output, guards.length > 0);
    return;
  }
  const { fields: given, files } = nativePartsOf(pkg, draft.target);
  // Gemini asks for an extension's settings only as it installs one.
  const { settings, ...fields } = given;
  if (settings) draft.reportNative(pkg, { fields: { settings }, files: [] });
  if (guards.length + files.length + Object.keys(fields).length === 0) return;
  const name = `skillc-${pkg.name}-${layout === "session" ? "session-" : ""}guards`;
  const folder = `${paths.prefix}extensions/${name}`;
  const owner = guards[0]?.owner ?? pkg.folder;
  draft.file(`${folder}/gemini-extension.json`, printJson({ name, version: "1.0.0", ...fields }), owner);
  if (guards.length > 0) draft.file(`${folder}/hooks/hooks.json`, printJson({ hooks: hooksObject(guards) }), owner);
  draft.copy(folder, files, owner);
}
