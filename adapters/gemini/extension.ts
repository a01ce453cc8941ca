// The extensions that skillc writes.
import type { Draft } from "../../src/emit/draft.ts";
import { hooksObject } from "../../src/emit/hooks.ts";
import { printJson } from "../../src/emit/print.ts";
import type { PackageOutput } from "../../src/emit/target.ts";
import type { Place } from "./place.ts";

/** An extension is one folder, so all packages share its manifest and its hooks file. */
export function addPublishedExtension(draft: Draft, outputs: PackageOutput[]): void {
  const { name, version, description } = draft.request.metadata;
  draft.plan.packages.push(...outputs.map(({ pkg }) => pkg.name));
  const hooks = outputs.flatMap((output) => output.hooks);
  const servers = outputs.flatMap((output) => output.servers);
  const mcpServers = servers.length > 0 ? Object.fromEntries(servers) : undefined;
  draft.file("gemini-extension.json", printJson({ name, version, description, mcpServers }), "");
  if (hooks.length > 0) draft.file("hooks/hooks.json", printJson({ hooks: hooksObject(hooks) }), "");
}

/**
 * In a folder that the user distrusts, Gemini loads skills and runs no hook of its settings. It does run those of an
 * extension, and it runs a command that stands in both only once.
 */
export function addGuardExtension(draft: Draft, { pkg, hooks }: PackageOutput, place: Place): void {
  const { layout } = draft.request;
  const guards = hooks.filter(({ event }) => event === "BeforeTool");
  const [first] = guards;
  if (!first) return;
  if (layout === "project") {
    const message =
      "Gemini CLI runs a project's hooks only when it starts in the project's own folder, and you trust that folder.";
    draft.report("guard-off", message, { hint: "Start it in the project's folder, or install with --global." });
    return;
  }
  const name = `skillc-${pkg.name}-${layout === "session" ? "session-" : ""}guards`;
  const folder = `${place.prefix}extensions/${name}`;
  draft.file(`${folder}/gemini-extension.json`, printJson({ name, version: "1.0.0" }), first.owner);
  draft.file(`${folder}/hooks/hooks.json`, printJson({ hooks: hooksObject(guards) }), first.owner);
}
