// The differences between a source and its output that skillc makes on purpose. Any other fails `verify`.
import { patternsOf } from "../../files/ignored.ts";
import type { Code } from "../../model/catalogue.ts";
import type { Env } from "../../model/client.ts";
import type { Offer } from "../../model/offers.ts";
import type { Package, Source } from "../../model/package.ts";
import type { Plan } from "../../model/plan.ts";
import type { Skill } from "../../model/skill.ts";
import type { Loaded } from "../../pipeline.ts";
import { hasConfig } from "../../read/config.ts";
import { stemOf } from "../../read/discover.ts";
import { installedIn } from "../../read/installed.ts";
import { variantFor } from "../../resolve/target.ts";
import { groupBy, unique } from "../../util/collections.ts";
import { below, lineage, nameOf, parentOf } from "../../util/paths.ts";
import type { Explain } from "./differences.ts";
import type { OwnSource } from "./own-sources.ts";
import type { Difference } from "./types.ts";

export interface Compared {
  target: string;
  /** For git. */
  env: Env;
  /** The whole source, and the part of it that the user selected. */
  loaded: Loaded;
  selected: Source;
  own: OwnSource;
  plan: Plan;
  /** The source's files that the client was given. */
  files: string[];
  fromSource: Offer[];
  fromOutput: Offer[];
}

/** A name in a form that is the same however a client spells it. */
function keyOf(name: string): string {
  return name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-");
}

function withoutPlugin(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Where several items have one name, one that differs on purpose must not cover for another. */
function reasonForAll(reasons: (string | undefined)[]): string | undefined {
  return reasons.every(Boolean) ? reasons[0] : undefined;
}

function skillsOf({ packages }: Source): Skill[] {
  return packages.flatMap(({ skills, agents }) => [...skills, ...agents]);
}

/** Finds the skills, commands or subagents of the model that a client's name can stand for. */
function skillFinder({ loaded, own }: Compared): (offer: Offer) => Skill[] {
  const plugins = own.kind === "plugins" ? own.plugins : [];
  const folders = new Map(loaded.source.packages.map(({ name, folder }) => [name, folder]));
  const rows = skillsOf(loaded.source).flatMap((skill) => {
    const names = [skill.id, skill.name, skill.slash ?? skill.id, nameOf(skill.folder ?? stemOf(skill.file))];
    const pluginNames = plugins.flatMap(({ name, folder }) =>
      name && folder === folders.get(skill.package) ? name : [],
    );
    const qualified = [skill.package, ...pluginNames].flatMap((plugin) => names.map((name) => `${plugin}:${name}`));
    const converted = skill.kind === "command" ? own.format.convertedCommand?.(skill).name : undefined;
    return unique([...names, ...qualified, converted ?? skill.id].map(keyOf)).map((key) => ({ key, skill }));
  });
  const byKey = groupBy(rows, ({ key }) => key);
  return ({ kind, names }) =>
    (byKey.get(keyOf(names[0])) ?? [])
      .map(({ skill }) => skill)
      .filter((skill) => (skill.kind === "agent") === (kind === "subagent"));
}

/** Says why skillc reads no file of a name. The model has no such item, so only the paths of the source can tell. */
function unreadFinder({ loaded, files, env }: Compared): (name: string) => string | undefined {
  const { source, tree, isRemote } = loaded;
  const ignored = patternsOf(source.config.ignore ?? []);
  const clientFolder = source.packages.find(({ origin }) => origin === "client-folder")?.folder;
  const node = clientFolder === undefined ? undefined : tree.find(clientFolder);
  const installed = node ? installedIn(tree, node).files : new Set();
  const gitIgnored = new Set(
    (isRemote ? [] : (tree.files.gitIgnoredIn(source.root, env) ?? [])).map((path) => path.replace(/\/$/, "")),
  );
  const whyUnread = (file: string): string | undefined => {
    if (tree.find(file)) return undefined;
    if (ignored.ignores(file)) return "skillc.yaml lists it under `ignore`.";
    if (installed.has(below(clientFolder ?? "", file))) return "skillc installed it from another source.";
    return lineage(file).some((path) => gitIgnored.has(path)) ? "Git ignores it." : undefined;
  };
  const byName = groupBy(files, (file) =>
    keyOf(nameOf(file) === "SKILL.md" ? nameOf(parentOf(file)) : stemOf(nameOf(file))),
  );
  return (name) => reasonForAll((byName.get(keyOf(name.replace(/.*:/, ""))) ?? []).map(whyUnread));
}

export function explainer(compared: Compared): Explain {
  const { target, loaded, selected, own, plan, fromSource, fromOutput } = compared;
  const skillsNamed = skillFinder(compared);
  const whyUnread = unreadFinder(compared);
  const chosen = new Set(skillsOf(selected));
  const reported = groupBy([...loaded.diagnostics, ...plan.diagnostics], ({ code, file = "" }) => `${code} ${file}`);
  const messageOf = (code: Code, file: string): string | undefined => reported.get(`${code} ${file}`)?.[0].message;
  const packageOf = (skill: Skill): Package | undefined =>
    loaded.source.packages.find(({ name }) => name === skill.package);
  const folderOf = (skill: Skill): string => packageOf(skill)?.folder ?? "";
  const inlined = new Set(plan.exposed.flatMap(({ listing, skill }) => (listing === "text" ? skill.file : [])));
  const offered = { source: fromSource, output: fromOutput };
  const filesOffered = {
    source: new Set(fromSource.flatMap(skillsNamed).map(({ file }) => file)),
    output: new Set(fromOutput.flatMap(skillsNamed).map(({ file }) => file)),
  };

  const whyNotBuilt = (skill: Skill): string | undefined => {
    if (!chosen.has(skill)) return "It is not selected.";
    if (!(skill.variants[target] ?? skill).enabled) return "Its header has `enabled: false`.";
    if (!variantFor(skill, target)) return `Its \`compatibleProviders\` leave out ${target}.`;
    return filesOffered.output.has(skill.file) ? undefined : messageOf("left-out", skill.file);
  };

  /** The reason for a plugin's other name. The rest of each name must be the same on both sides. */
  const whyRenamed = (skill: Skill, { kind, names, onlyIn }: Difference): string | undefined => {
    const reason = loaded.source.config.name
      ? "skillc.yaml names the package."
      : reported.get(`reserved-name ${folderOf(skill)}`)?.find(({ message }) => message.includes(`"${skill.package}"`))
          ?.message;
    const others = reason ? offered[onlyIn === "source" ? "output" : "source"] : [];
    const hasCounterpart = (name: string): boolean =>
      others.some((other) => other.kind === kind && other.names.map(withoutPlugin).includes(withoutPlugin(name)));
    return names.every(hasCounterpart) ? reason : undefined;
  };

  /** Both sides have the item, in different forms. */
  const whyReshaped = (skill: Skill): string | undefined => {
    if (!filesOffered.output.has(skill.file) && !inlined.has(skill.file)) return undefined;
    if (inlined.has(skill.file))
      return "In inline mode, the model has its text in every request, and the user a command.";
    const renaming =
      messageOf("id-suffixed", skill.file) ??
      messageOf("command-renamed", skill.file) ??
      messageOf("generated-id", skill.file);
    if (renaming) return renaming;
    if (skill.variants[target]?.overrides.some((field) => /^(name|slashCommand|userInv|disableModel)/.test(field)))
      return `Its header changes this under \`providers.${target}\`.`;
    return skill.kind === "command" ? own.format.convertedCommand?.(skill).reason : undefined;
  };

  const whyLacking = (skill: Skill, { kind }: Difference): string | undefined =>
    kind === "skill" && skill.disableModelInvocation && filesOffered.output.has(skill.file)
      ? "Its header keeps it from the model, which the client ignores in the source."
      : undefined;

  const whyAdded = (skill: Skill, { kind }: Difference): string | undefined => {
    const isInSource = filesOffered.source.has(skill.file);
    if (isInSource && kind === "skill" && !skill.lines.description)
      return "It has no description, so the client hides it from the model. skillc takes one from its body.";
    if (isInSource && messageOf("header-repaired", skill.file))
      return "Its header is not valid YAML. skillc reads it all the same.";
    if (isInSource && kind === "command" && skill.lines.slashCommand) return "Its header has a `slashCommand`.";
    if (own.kind === "plugins" && packageOf(skill)?.origin === "folder")
      return "It is in a plain folder, beside the source's plugins.";
    if (own.kind === "plugins" && own.isPort) return "The source has it in another client's format.";
    // A SKILL.md that the manifests do not pick is one that its author left out.
    const isWanted = !skill.folder && (skill.file.endsWith(".json") || hasConfig(loaded.tree, folderOf(skill)));
    return isWanted && !isInSource ? "It is in skillc's own format, which the client does not load." : undefined;
  };

  /** skillc writes a `name` into each header, and a client may then also answer to it without the plugin's name. */
  const whyShortName = ({ names, onlyIn }: Difference, offer: Offer): string | undefined =>
    onlyIn === "output" && names.every((name) => name !== offer.names[0] && offer.names[0].endsWith(`:${name}`))
      ? "It is the short form of a name that both have."
      : undefined;

  // The client knows a renamed plugin by a name that the model does not have, so the plan says which skill is meant.
  const exposed = groupBy(plan.exposed, ({ name }) => name);
  const skillsInOutput = (offer: Offer): Skill[] =>
    offer.names.flatMap((name) => exposed.get(name) ?? []).map(({ skill }) => skill);

  return (difference, offer) => {
    const isLacking = difference.onlyIn === "source";
    const named = skillsNamed(offer);
    const skills = named.length > 0 || isLacking ? named : skillsInOutput(offer);
    if (skills.length === 0 && isLacking) return offer.names.map(whyUnread).find(Boolean);
    const reasons = skills.map(
      (skill) =>
        (isLacking ? whyNotBuilt(skill) : undefined) ??
        whyRenamed(skill, difference) ??
        whyReshaped(skill) ??
        (isLacking ? whyLacking : whyAdded)(skill, difference),
    );
    return reasonForAll(reasons) ?? whyShortName(difference, offer);
  };
}
