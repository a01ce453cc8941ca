// The fourth stage: the model as one target sees it, filtered, overridden, and with names and links that hold in its output.

import { mapSkillText } from "../body/segments.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Package, Source } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { fingerprint, namesOf, renamed } from "../normalize/duplicates.ts";
import { groupBy, unique } from "../util/collections.ts";
import { idOf } from "../util/ids.ts";
import { below, isPortableName, isWithin } from "../util/paths.ts";
import { linker, type SkillFolders } from "./links.ts";
import { partsFor, withOwnParts } from "./scope.ts";

/** The skill as a target gets it, or undefined if it is not for that target. */
export function variantFor(skill: Skill, target: string): Skill | undefined {
  const variant = skill.variants[target] ?? skill;
  return variant.enabled && (!variant.providers || variant.providers.includes(target)) ? variant : undefined;
}

/** In one namespace, a name that several packages use gets each package's name in front. */
function shareNamespace(skills: Skill[], target: string, diagnostics: Diagnostic[]): Skill[] {
  const claims = groupBy(
    skills.flatMap((skill) => namesOf(skill).map((name) => ({ name, skill }))),
    ({ name }) => name,
  );
  const replacements = new Map<Skill, Skill[]>();
  for (const [name, claimants] of claims) {
    if (claimants.length === 1) continue;
    const rivals = claimants.map(({ skill }) => skill);
    const isOneSkill =
      rivals.every((skill) => skill.file === rivals[0]?.file) && unique(rivals.map(fingerprint)).length === 1;
    for (const [index, skill] of rivals.entries()) {
      if (replacements.has(skill)) continue;
      const id = idOf(`${skill.package}-${skill.id}`);
      const slash = skill.slash && (skill.slash === skill.id ? id : idOf(`${skill.package}-${skill.slash}`));
      replacements.set(
        skill,
        isOneSkill ? (index === 0 ? [skill] : []) : [{ ...renamed(skill, id, slash), sourceId: skill.id }],
      );
      if (!isOneSkill)
        diagnostics.push(
          diagnostic("id-prefixed", `Another package also has "${name}", so this one is "${id}".`, {
            file: skill.file,
            skill: id,
            target,
          }),
        );
    }
  }
  return skills.flatMap((skill) => replacements.get(skill) ?? skill);
}

/** In a package of a client's own format, each skill keeps the name of its folder, unless that is unsafe or taken. */
function withFolderNames(skills: Skill[], packages: Package[], isNamespaced: boolean): Skill[] {
  const homes = new Set(packages.map(({ folder }) => folder));
  const plain = new Set(packages.flatMap(({ name, origin }) => (origin === "folder" ? name : [])));
  const keyOf = (skill: Skill, name: string): string =>
    `${isNamespaced ? skill.package : ""} ${name.toLowerCase().replaceAll(".", "-")}`;
  const taken = new Set(skills.flatMap((skill) => namesOf(skill).map((name) => keyOf(skill, name))));
  return skills.map((skill) => {
    const {
      folder,
      slash,
      sourceId,
      id,
      written: { stem },
    } = skill;
    // A package's own folder has another name in each clone.
    const hasOwnFolder = folder !== undefined && !homes.has(folder) && !plain.has(skill.package);
    const isSafe = /^\w[\w.-]{0,63}$/.test(stem) && isPortableName(stem);
    if (stem === id || !hasOwnFolder || !isSafe || slash || sourceId) return skill;
    const key = keyOf(skill, stem);
    if (taken.has(key) && key !== keyOf(skill, id)) return skill;
    taken.add(key);
    return { ...skill, folderName: stem };
  });
}

/** A package's files, without those of the skills that the target does not get. */
function withoutUnbuilt(files: Resource[], from: Package, target: string): Resource[] {
  const unbuilt = [...from.skills, ...from.agents].filter((skill) => !variantFor(skill, target));
  const paths = unbuilt.map((skill) => below(from.folder, skill.folder || skill.file));
  return paths.length === 0 ? files : files.filter((file) => !paths.some((path) => isWithin(path, file.path)));
}

export interface Namespaces extends SkillFolders {
  /** The client knows a skill by its folder too, so that keeps its name. */
  keepsWrittenNames?: boolean;
  /** Servers have one namespace even where skills do not. */
  sharesServerNames?: boolean;
}

export interface TargetView extends Pick<Source, "packages" | "metadata" | "isCollection"> {
  diagnostics: Diagnostic[];
}

export function resolveFor(source: Source, target: string, namespaces: Namespaces): TargetView {
  const diagnostics: Diagnostic[] = [];
  const scoped = source.packages.map((pkg) => withOwnParts(pkg, target, diagnostics));
  const { metadata, isCollection } = source;
  return { packages: packagesFor(scoped, target, namespaces, diagnostics), metadata, isCollection, diagnostics };
}

function packagesFor(
  packages: Package[],
  target: string,
  namespaces: Namespaces,
  diagnostics: Diagnostic[],
): Package[] {
  const { isNamespaced = false, sharesServerNames, keepsWrittenNames } = namespaces;
  const choose = (key: "skills" | "agents"): Skill[] => {
    const chosen = packages.flatMap((pkg) => pkg[key].flatMap((skill) => variantFor(skill, target) ?? []));
    return isNamespaced ? chosen : shareNamespace(chosen, target, diagnostics);
  };
  const skills = keepsWrittenNames ? withFolderNames(choose("skills"), packages, isNamespaced) : choose("skills");
  const withLinks = linker(skills, namespaces, target, diagnostics);
  const byPackage = (all: Skill[]): Map<string, Skill[]> =>
    groupBy(
      all.map((skill) => withLinks(mapSkillText(skill, (segment) => partsFor(segment, target)))),
      (skill) => skill.package,
    );
  const [ownSkills, ownAgents] = [byPackage(skills), byPackage(choose("agents"))];
  const serverNames = groupBy(
    packages.flatMap(({ servers }) => servers),
    ({ name }) => name,
  );
  return packages.map((pkg) => {
    const servers = pkg.servers.map((server) => {
      if ((isNamespaced && !sharesServerNames) || serverNames.get(server.name)?.length === 1) return server;
      const id = `${pkg.name}-${server.name}`;
      diagnostics.push(
        diagnostic("id-prefixed", `Another package also has the server "${server.name}", so this one is "${id}".`, {
          file: server.file,
          target,
        }),
      );
      return { ...server, id };
    });
    const pruned = (skill: Skill): Skill =>
      skill.reached.length > 0 ? { ...skill, reached: withoutUnbuilt(skill.reached, pkg, target) } : skill;
    return {
      ...pkg,
      servers,
      skills: (ownSkills.get(pkg.name) ?? []).map(pruned),
      agents: (ownAgents.get(pkg.name) ?? []).map(pruned),
      files: withoutUnbuilt(pkg.files, pkg, target),
    };
  });
}
