// Which files of a source reach an output. It is read off the plans, so it cannot differ from what a build writes.
import type { Node, SourceTree } from "../../files/tree.ts";
import type { Package, Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import type { Scoped } from "../../model/programs.ts";
import { isFor } from "../../resolve/scope.ts";
import { groupBy } from "../../util/collections.ts";
import { joined } from "../../util/content.ts";
import { child, parentOf } from "../../util/paths.ts";
import { nativePartsOf } from "../../util/variants.ts";

/** The files of a package's hooks, servers and instructions that a plan holds. `settings` is the text of its settings. */
function programFiles(pkg: Package, target: string, plan: Plan, settings: () => string): string[] {
  const own = <T extends Scoped>(parts: T[]): T[] => parts.filter((part) => isFor(part, target));
  const isRefused = (file: string): boolean =>
    plan.diagnostics.some((found) => found.code === "not-supported" && found.file === file);
  return [
    ...own(pkg.hooks).filter(({ event, native }) => settings().includes(`"${native?.event ?? event}"`)),
    ...own(pkg.servers).filter(({ name }) => settings().includes(`${name}"`)),
    ...own(pkg.instructions).filter(({ file }) => !isRefused(file)),
  ].map(({ file }) => file);
}

/** The paths of the source files that a plan's generated files and settings are made from. */
function compiledFiles({ packages, manifests }: Source, target: string, plan: Plan): Set<string> {
  const generated = plan.files.flatMap((file) => ("content" in file ? file : []));
  const generatedPaths = new Set(generated.map(({ path }) => path));
  const files = groupBy(generated, ({ owner }) => owner);
  const entries = groupBy(plan.entries, ({ owner }) => owner);
  const settingsOf = ({ folder }: Package): (() => string) => {
    let text: string | undefined;
    const ofOwner = (owner: string): string[] => [
      ...(files.get(owner) ?? []).flatMap(({ path, content }) => (path.endsWith(".json") ? joined(content) : [])),
      JSON.stringify(entries.get(owner) ?? []),
    ];
    return () => (text ??= [folder, ""].flatMap(ofOwner).join());
  };
  return new Set([
    ...manifests,
    ...files.keys(),
    ...entries.keys(),
    ...plan.exposed.flatMap(({ skill, path }) => [
      skill.file,
      // An adapter may merge a resource with fields of the header.
      ...skill.resources.flatMap((resource) =>
        generatedPaths.has(child(parentOf(path), resource.path)) ? child(skill.folder ?? "", resource.path) : [],
      ),
    ]),
    ...packages.flatMap((pkg) => [
      ...programFiles(pkg, target, plan, settingsOf(pkg)),
      ...(nativePartsOf(pkg, target).readFrom ?? []),
    ]),
  ]);
}

function addTarget(targets: Map<string, string[]>, key: string, target: string): void {
  const known = targets.get(key);
  if (!known) targets.set(key, [target]);
  else if (known.at(-1) !== target) known.push(target);
}

/** It keeps only paths, so that a build need not hold on to a plan. */
export class Fates {
  private readonly source: Source;
  private readonly tree: SourceTree;
  /** Both are by real path, so a file and a link to it have one fate. */
  private readonly compiled = new Map<string, string[]>();
  private readonly shipped = new Map<string, string[]>();

  constructor(source: Source, tree: SourceTree) {
    this.source = source;
    this.tree = tree;
  }

  add(target: string, plan: Plan): void {
    for (const path of compiledFiles(this.source, target, plan)) {
      const node = this.tree.find(path);
      if (node && !node.isFolder) addTarget(this.compiled, node.real, target);
    }
    for (const file of plan.files) if ("copy" in file) addTarget(this.shipped, file.copy.from, target);
  }

  /** Undefined if the file is skipped. */
  of({ real }: Node): { fate: "compiled" | "shipped"; targets: string[] } | undefined {
    const [compiled, shipped] = [this.compiled.get(real), this.shipped.get(real)];
    return compiled ? { fate: "compiled", targets: compiled } : shipped && { fate: "shipped", targets: shipped };
  }
}
