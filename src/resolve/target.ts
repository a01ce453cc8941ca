// The fourth stage: the model as one target sees it, filtered, overridden, and with names and links that hold in its output.

import { posix } from "node:path";
import { linkTarget, RELATIVE_LINK } from "../body/parse.ts";
import { mapSkillText, text } from "../body/segments.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import type { Package, Source } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Skill } from "../model/skill.ts";
import { fingerprint, namesOf, renamed } from "../normalize/duplicates.ts";
import { groupBy, unique } from "../util/collections.ts";
import { hashesOf } from "../util/hash.ts";
import { idOf } from "../util/ids.ts";
import { below, child, isWithin, lineage, parentOf } from "../util/paths.ts";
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

/** Gives the link that leads, in the output, to a path of the source that lies in a skill's folder. */
type Relink = (from: Skill, subfolder: string, path: string) => string | undefined;

function relinker(skills: Skill[], isNamespaced: boolean): Relink {
  const byFolder = new Map(skills.flatMap((skill) => (skill.folder ? [[skill.folder, skill] as const] : [])));
  const outputOf = (skill: Skill): string => (isNamespaced ? `/${skill.package}/skills/${skill.id}` : `/${skill.id}`);
  return (from, subfolder, path) => {
    const to = lineage(path)
      .map((folder) => byFolder.get(folder))
      .find(Boolean);
    if (!to?.folder) return undefined;
    const inside = path === to.file ? "SKILL.md" : below(to.folder, path);
    return posix.relative(`${outputOf(from)}/${subfolder}`, `${outputOf(to)}/${inside}`).replaceAll(" ", "%20") || ".";
  };
}

function keepSlash(link: string, written: string): string {
  return written.endsWith("/") ? `${link}/` : link;
}

function relinkResource(resource: Resource, skill: Skill, relink: Relink): Resource {
  if (!resource.bytes || !resource.mayLink) return resource;
  const bytes = Buffer.from(resource.bytes.buffer, resource.bytes.byteOffset, resource.bytes.length);
  const before = bytes.toString();
  const subfolder = parentOf(resource.path);
  const after = before.replace(RELATIVE_LINK, (link) => {
    const staysInside = !linkTarget(subfolder, link).startsWith("..");
    const moved = staysInside
      ? undefined
      : relink(skill, subfolder, linkTarget(child(skill.folder ?? "", subfolder), link));
    return moved ? keepSlash(moved, link) : link;
  });
  if (after === before || !bytes.equals(Buffer.from(before))) return resource;
  const content = Buffer.from(after);
  return { ...resource, bytes: content, size: content.length, ...hashesOf(content) };
}

function finish(skill: Skill, target: string, relink: Relink, diagnostics: Diagnostic[]): Skill {
  const finished = mapSkillText(skill, (segment) => partsFor(segment, target));
  const linked = mapSkillText(finished, (segment) => {
    if (segment.kind !== "link") return segment;
    const link = relink(skill, "", segment.path);
    if (!link)
      diagnostics.push(
        diagnostic("link-unbuilt", `${segment.text} leads into a skill that is not built here.`, {
          file: skill.file,
          skill: skill.id,
          target,
        }),
      );
    return text(link ? keepSlash(link, segment.text) : segment.text);
  });
  if (!skill.resources.some(({ mayLink }) => mayLink)) return linked;
  return { ...linked, resources: skill.resources.map((resource) => relinkResource(resource, skill, relink)) };
}

/** A package's files, without those of the skills that the target does not get. */
function withoutUnbuilt(files: Resource[], from: Package, target: string): Resource[] {
  const unbuilt = [...from.skills, ...from.agents].filter((skill) => !variantFor(skill, target));
  const paths = unbuilt.map((skill) => below(from.folder, skill.folder || skill.file));
  return paths.length === 0 ? files : files.filter((file) => !paths.some((path) => isWithin(path, file.path)));
}

export interface Namespaces {
  /** Each package has a namespace of its own. */
  isNamespaced?: boolean;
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
  { isNamespaced = false, sharesServerNames }: Namespaces,
  diagnostics: Diagnostic[],
): Package[] {
  const choose = (key: "skills" | "agents"): Skill[] => {
    const chosen = packages.flatMap((pkg) => pkg[key].flatMap((skill) => variantFor(skill, target) ?? []));
    return isNamespaced ? chosen : shareNamespace(chosen, target, diagnostics);
  };
  const skills = choose("skills");
  const relink = relinker(skills, isNamespaced);
  const byPackage = (all: Skill[]): Map<string, Skill[]> =>
    groupBy(
      all.map((skill) => finish(skill, target, relink, diagnostics)),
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
