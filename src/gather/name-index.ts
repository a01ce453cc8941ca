// Looks up the skills, subagents and servers of a source by the names and paths that its texts use for them.
import type { Package } from "../model/package.ts";
import type { Server } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { groupBy } from "../util/collections.ts";
import { prefixOf, serverNamed, writtenNames } from "../util/item-names.ts";
import { nameOf, parentOf } from "../util/paths.ts";

/** The own package's item, or else the only one in the source. */
function nearest<T>(candidates: T[], isOwn: (candidate: T) => boolean): T[] {
  const own = candidates.filter(isOwn);
  return own.length > 0 ? own : candidates.length === 1 ? candidates : [];
}

export class NameIndex {
  private readonly packages: Map<string, Package>;
  private readonly byName: Map<string, { item: Skill }[]>;
  private readonly byFolder: Map<string, Skill[]>;
  private readonly byParent: Map<string, Skill[]>;

  constructor(packages: Package[]) {
    const items = packages.flatMap(({ skills, agents }) => [...skills, ...agents]);
    this.packages = new Map(packages.flatMap((pkg) => [prefixOf(pkg), pkg.name].map((name) => [name, pkg])));
    this.byName = groupBy(
      items.flatMap((item) => writtenNames(item).map((name) => ({ name, item }))),
      ({ name }) => name,
    );
    this.byFolder = groupBy(
      items.filter(({ folder }) => folder),
      ({ folder }) => folder as string,
    );
    this.byParent = groupBy(packages.length > 1 ? [...this.byFolder.values()].flat() : [], ({ folder = "" }) =>
      parentOf(folder),
    );
  }

  private all(name: string): Skill[] {
    return this.byName.get(name)?.map(({ item }) => item) ?? [];
  }

  /** The items that `name` or `package:name` can mean in a text of the package `from`. */
  named(name: string, from: string): Skill[] {
    const colon = name.indexOf(":");
    const owner = colon > 0 ? this.packages.get(name.slice(0, colon))?.name : undefined;
    const qualified = owner ? this.all(name.slice(colon + 1)).filter((item) => item.package === owner) : [];
    return qualified.length > 0 ? qualified : nearest(this.all(name), (item) => item.package === from);
  }

  /** The package that a prefix names, if a file that only its own client loads has this name, or states it in quotes. */
  withNativePart(prefix: string, name: string): string | undefined {
    const pkg = this.packages.get(prefix);
    const isNamed = ({ path, bytes }: Resource): boolean =>
      nameOf(path).startsWith(`${name}.`) ||
      ['"', "'"].some((quote) => Buffer.from(bytes ?? []).includes(quote + name + quote));
    return pkg?.native.some(({ files }) => files.some(isNamed)) ? pkg.name : undefined;
  }

  /** The skill whose folder holds a path. Several packages may have that skill. */
  skillAt(path: string, from: string): Skill | undefined {
    for (let folder = path; folder !== ""; folder = parentOf(folder)) {
      const skills = this.byFolder.get(folder);
      if (skills) return skills.find((skill) => skill.package === from) ?? skills[0];
    }
    return undefined;
  }

  /** The skills directly in a folder that a package does not have itself. */
  otherPackagesSkillsIn(parent: string, from: string): Skill[] {
    return (this.byParent.get(parent) ?? []).filter(
      (skill) =>
        skill.package !== from && skill.enabled && !skill.providers && this.skillAt(skill.folder ?? "", from) === skill,
    );
  }

  server(name: string, from: string): [Server, Package] | undefined {
    return serverNamed(name, from, this.packages.values());
  }
}
