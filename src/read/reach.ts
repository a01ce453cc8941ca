// Finds the files that bodies, hooks and servers reach through the package's folder. Only those ship.
import { mapValues, unique, uniqueBy } from "../model/collections.ts";
import type { Package, Resource, Segment, Skill } from "../model/package.ts";
import { below, child, isWithin, lineage, parentOf } from "../model/paths.ts";
import { mapSkillText, packagePathsIn, segmentsOf, text } from "../model/segments.ts";
import type { Node, SourceTree } from "./tree.ts";

const COMPONENTS = new Set(["skills", "commands", "agents"]);
const AUTHORS_OWN = /^(\..*|evals|skillc\.(ya?ml|lock))$/;

class Reach {
  private readonly tree: SourceTree;
  private readonly home: string;
  private readonly skillFolders: Set<string>;

  constructor(tree: SourceTree, home: string, skillFolders: Set<string>) {
    this.tree = tree;
    this.home = home;
    this.skillFolders = skillFolders;
  }

  /** The whole package, or only what is not a skill, a command or a subagent. */
  everything(withComponents: boolean): Node[] {
    const keep = (node: Node): boolean => {
      if (!withComponents && this.skillFolders.has(node.path)) return false;
      if (node.name === "evals" && this.skillFolders.has(parentOf(node.path))) return false;
      return (
        parentOf(node.path) !== this.home ||
        !(AUTHORS_OWN.test(node.name) || (!withComponents && COMPONENTS.has(node.name)))
      );
    };
    return this.tree.files(this.tree.find(this.home) as Node, keep);
  }

  /** A file seldom works alone, so the skill or the top-level folder that holds it comes along. */
  around(path: string): Node[] {
    if (path === "") return this.everything(false);
    const steps = lineage(child(this.home, path)).filter((step) => step !== this.home && isWithin(this.home, step));
    const top = steps.at(-1) as string;
    const isSingledOut = COMPONENTS.has(below(this.home, top)) || below(this.home, top).startsWith(".");
    const unit =
      steps.find((step) => this.skillFolders.has(step)) ??
      (isSingledOut ? steps.slice(0, -1).find((step) => this.tree.find(step)) : top);
    const node = this.tree.find(unit ?? steps[0] ?? top);
    return node ? this.tree.files(node, ({ name }) => name !== "evals") : [];
  }

  ship(files: Node[]): Resource[] {
    return this.tree.ship(
      uniqueBy(files, (file) => file.path),
      this.home,
    );
  }

  /** A link to another skill stays a link. One to another file of the package goes through the package's folder. */
  private resolve(segment: Segment, skill: Skill): Segment | Segment[] {
    const through = (path: string, written: string): Segment[] => [
      { kind: "packageDir", path: below(this.home, path) },
      text(written),
    ];
    if (segment.kind === "skillDir" && skill.folder === undefined) {
      const folder = parentOf(skill.file);
      return through(child(folder, segment.path), folder === this.home ? "" : `/${below(this.home, folder)}`);
    }
    if (segment.kind !== "link") return segment;
    const node = this.tree.find(segment.path);
    if (node && skill.folder && lineage(segment.path).some((folder) => folder !== "" && this.skillFolders.has(folder)))
      return segment;
    const isInPackage = node && !node.isFolder && isWithin(this.home, segment.path);
    return isInPackage ? through(segment.path, `/${below(this.home, segment.path)}`) : text(segment.text);
  }

  skill(given: Skill): Skill {
    const skill = mapSkillText(given, (segment) => this.resolve(segment, given));
    const inText = segmentsOf(skill).flatMap((segment) => (segment.kind === "packageDir" ? segment.path : []));
    const paths = unique([...inText, ...(skill.allowedTools ?? []).flatMap(packagePathsIn)]);
    if (paths.length + Object.keys(skill.variants).length === 0) return skill;
    const variants = mapValues(skill.variants, (variant) => this.skill(variant));
    return { ...skill, variants, reached: this.ship(paths.flatMap((path) => this.around(path))) };
  }
}

export function withReachedFiles(tree: SourceTree, given: Package, skillFolders: Set<string>): Package {
  const reach = new Reach(tree, given.folder, skillFolders);
  const hooks = [
    ...given.hooks,
    ...[...given.skills, ...given.agents]
      .flatMap((skill) => [skill, ...Object.values(skill.variants)])
      .flatMap((skill) => skill.hooks),
  ];
  const programs = [
    ...hooks.map(({ handler }) => handler),
    ...given.servers.map(({ config }) => config),
    given.foreign.fields,
  ];
  const paths = unique(programs.flatMap((program) => packagePathsIn(JSON.stringify(program).replaceAll('\\"', '"'))));
  // Code can open any file of its package, so it gets them all.
  const files =
    paths.length > 0 ? [...reach.everything(true), ...paths.filter(Boolean).flatMap((path) => reach.around(path))] : [];
  return {
    ...given,
    skills: given.skills.map((skill) => reach.skill(skill)),
    agents: given.agents.map((agent) => reach.skill(agent)),
    files: reach.ship(files),
  };
}
