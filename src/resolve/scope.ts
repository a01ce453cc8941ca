// The parts of a package that are for some clients only.
import { mapSegments } from "../body/segments.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Scoped } from "../model/programs.ts";
import type { Segment } from "../model/segment.ts";
import { uniqueBy } from "../util/collections.ts";

/** A segment, or what a `skillc:only` block holds for this target. */
export function partsFor(segment: Segment, target: string): Segment | Segment[] {
  if (segment.kind !== "only") return segment;
  return segment.providers.includes(target) || segment.providers.includes("all") ? segment.parts : [];
}

export function isFor({ onlyFor, notFor }: Scoped, target: string): boolean {
  return (onlyFor ?? target) === target && !notFor?.includes(target);
}

/** The package with the hooks, servers and instructions that are for this target. */
export function withOwnParts(pkg: Package, target: string, diagnostics: Diagnostic[]): Package {
  const isForTarget = (part: Scoped): boolean => isFor(part, target);
  const hooks = pkg.hooks.filter(isForTarget);
  const hasGuard = hooks.some(({ event }) => event === "PreToolUse");
  const replaced = [
    ...pkg.hooks.map((hook) => ({ ...hook, what: "hooks", isLostGuard: hook.event === "PreToolUse" && !hasGuard })),
    ...pkg.servers.map((server) => ({ ...server, what: "servers", isLostGuard: false })),
  ].filter(({ notFor }) => notFor?.includes(target));
  for (const { what, file, isLostGuard } of uniqueBy(
    replaced,
    (item) => `${item.file} ${item.what} ${item.isLostGuard}`,
  )) {
    const reason = `The package states its own ${what} for this client, so`;
    const hint = "Give this client a guard too, or take its own hooks out of the package.";
    diagnostics.push(
      isLostGuard
        ? diagnostic("guard-off", `${reason} this guard does not run there.`, { file, target, hint })
        : diagnostic("entry-skipped", `${reason} these are not built for it.`, { file, target, hint: undefined }),
    );
  }
  const instructions = pkg.instructions
    .filter(isForTarget)
    .map((item) => ({ ...item, body: mapSegments(item.body, (segment) => partsFor(segment, target)) }))
    .filter(({ body }) => body.some((segment) => segment.kind !== "text" || segment.text.trim() !== ""));
  return { ...pkg, hooks, servers: pkg.servers.filter(isForTarget), instructions };
}
