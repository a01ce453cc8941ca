// Gives each text the names that its target really uses, and a legend for what cannot be rewritten.
import { PACKAGE_DIR, SKILL_DIR } from "../body/commands.ts";
import { printFile } from "../body/print.ts";
import { allSegments, joinedText, mapSegments, mapTexts, segmentsOf, text } from "../body/segments.ts";
import { DATA_FOLDER } from "../bridge/data-folder.ts";
import type { Position } from "../model/diagnostic.ts";
import type { Instructions, Package } from "../model/package.ts";
import type { Resource } from "../model/resource.ts";
import type { Legend, NameSegment, Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { unique } from "../util/collections.ts";
import { hashesOf } from "../util/hash.ts";
import { writtenNames } from "../util/item-names.ts";
import { child } from "../util/paths.ts";
import { escapeRegExp } from "../util/text.ts";
import { nativePartsOf } from "../util/variants.ts";
import type { Draft } from "./draft.ts";
import type { Target } from "./target.ts";
import { explainWords, type Words } from "./vocabulary.ts";

/** A name in a text, which has to be in the output. */
export interface UsedName {
  name: NameSegment;
  place: Position;
}

export function keyOf(kind: string, owner: string, id: string): string {
  return `${kind === "command" ? "skill" : kind} ${owner} ${id}`;
}

/** One skill, subagent or instructions file while it is translated. */
interface Subject {
  pkg: Package;
  place: Position;
  notes: string[];
}

/** A skill whose scripts need the package around them is used from its copy among the package's files. */
function withScriptsInPackage(skill: Skill): Skill {
  const { scriptsFolder: folder } = skill;
  if (folder === undefined) return skill;
  const moved = (segments: Segment[]): Segment[] =>
    mapSegments(segments, (segment) =>
      segment.kind === "skillDir" && !segment.path.startsWith("..")
        ? [{ ...segment, kind: "packageDir", path: child(folder, segment.path) }, text(`/${folder}`)]
        : segment,
    );
  return {
    ...mapTexts(skill, moved),
    allowedTools: skill.allowedTools?.map((entry) => entry.replaceAll(SKILL_DIR, () => `${PACKAGE_DIR}/${folder}`)),
    resources: skill.resources.map((file) => (file.body ? { ...file, body: moved(file.body) } : file)),
  };
}

/** In a subagent's text, nothing else says where a skill lies. */
function withBaseFolder(skill: Skill): Skill {
  const lead: Segment[] = [text("Relative paths start at "), { kind: "skillDir", path: "" }, text(".\n\n")];
  return skill.resources.length > 0 || skill.linksTo?.length ? { ...skill, body: [...lead, ...skill.body] } : skill;
}

export class Translation {
  readonly usedNames: UsedName[] = [];
  private readonly draft: Draft;
  private readonly target: Target;
  private readonly words: Words;
  private readonly items = new Map<string, [Skill, Package]>();

  constructor(draft: Draft, target: Target, words: Words) {
    this.draft = draft;
    this.target = target;
    this.words = words;
    for (const pkg of draft.request.packages)
      for (const item of [...pkg.skills, ...pkg.agents])
        this.items.set(keyOf(item.kind, pkg.name, item.sourceId ?? item.id), [item, pkg]);
  }

  private itemOf({ of, package: owner, id }: NameSegment): [Skill, Package] | undefined {
    return this.items.get(keyOf(of, owner, id));
  }

  private serverPrefix({ package: owner, id, text: written }: NameSegment): string {
    const pkg = this.draft.request.packages.find(({ name }) => name === owner);
    const server = pkg?.servers.find(({ name }) => name === id);
    return (pkg && server && this.target.naming.serverTools?.(server, pkg, this.draft)) ?? written;
  }

  /** Whether the output has the parts of a package that only its own client can load. */
  private hasNativeParts(owner: string): boolean {
    const { request, target } = this.draft;
    const pkg = request.packages.find(({ name }) => name === owner);
    const isPlugin = this.target.layouts[request.layout].isNamespaced === true;
    return isPlugin && pkg !== undefined && nativePartsOf(pkg, target).files.length > 0;
  }

  private nameIn(name: NameSegment, { place, notes }: Subject): string {
    const {
      draft,
      target: { naming },
    } = this;
    if (name.of === "native" && this.hasNativeParts(name.package)) return name.text;
    if (name.use !== "maybeTyped") this.usedNames.push({ name, place });
    if (name.of === "server") return this.serverPrefix(name);
    if (name.of === "native") {
      notes.push(`\`${name.text}\` does not exist here. Do its work yourself if the text says how, or tell the user.`);
      return name.text;
    }
    const found = this.itemOf(name);
    // What this output lacks may be installed by itself, and then has its plain id.
    if (!found) {
      const isPlain = name.use === "called" && !this.target.layouts[draft.request.layout].isNamespaced;
      return isPlain ? name.id : name.text;
    }
    const typed = name.of === "agent" ? "" : naming.typed(...found, draft);
    // Without its package in front, `/name` may as well be a path. So it is explained, and not rewritten.
    if (name.use === "maybeTyped") {
      const isSame = typed === name.text || typed === `/${found[1].name}:${name.text.slice(1)}`;
      if (!isSame) notes.push(`Where \`${name.text}\` is a command, the user types it as \`${typed}\`.`);
      return name.text;
    }
    if (name.use === "typed") return typed;
    if (name.of !== "command" || !naming.hidesCommands) return naming.called(...found, draft);
    if (found[0].file !== place.file)
      notes.push(`Only the user can start \`${typed}\`. Where it is needed, ask them to type it.`);
    return typed;
  }

  private segments(segments: Segment[], subject: Subject): Segment[] {
    const { hasDataFolder } = this.target.layouts[this.draft.request.layout];
    return mapSegments(segments, (segment) => {
      if (segment.kind === "name") return text(this.nameIn(segment, subject));
      if (segment.kind !== "context" || segment.name !== "dataDir" || hasDataFolder) return segment;
      const folder = `$HOME/${DATA_FOLDER}/${subject.pkg.name}`;
      subject.notes.push(
        `\`${folder}\` holds this package's lasting data. Create it if it is missing, and write $HOME out where no shell expands it.`,
      );
      return text(folder);
    });
  }

  /** A Markdown file with this target's names. A folder in it is a term of the legend. */
  private file(resource: Resource, subject: Subject): Resource {
    if (!resource.body) return resource;
    const bytes = Buffer.from(printFile(this.segments(resource.body, subject)));
    return { ...resource, bytes, size: bytes.length, ...hashesOf(bytes) };
  }

  /** A text may name an item of its package in any way. So where the output has renamed one, the legend says so. */
  private renamedIn(prose: string, renamed: [written: string, name: string][]): string[] {
    return renamed.flatMap(([written, name]) => {
      const word = /[-_]/.test(written)
        ? `(?<![\\w./:-])${escapeRegExp(written)}(?![\\w/-])`
        : `\`${escapeRegExp(written)}\` (skill|agent|subagent|command)|(skill|agent|command) \`${escapeRegExp(written)}\``;
      return prose.includes(written) && new RegExp(word).test(prose) ? `\`${written}\` is named \`${name}\` here.` : [];
    });
  }

  private legend(
    segments: Segment[],
    files: Resource[],
    { notes, place }: Subject,
    explains = true,
  ): Legend | undefined {
    const words = explains ? explainWords(this.draft, this.words, segments, files, place) : [];
    const terms = files.flatMap(({ body = [] }) =>
      body.filter(({ kind }) => kind === "skillDir" || kind === "packageDir"),
    );
    return notes.length + words.length + terms.length > 0 ? { notes: unique(notes), words, terms } : undefined;
  }

  /** The target's own header names the skills, or else their texts follow the subagent's. */
  private withPreloads(agent: Skill, preloads: Segment[], subject: Subject): Skill {
    const { skills: _, ...extras } = agent.extras;
    if (this.target.naming.preloadsSkills)
      return {
        ...agent,
        extras: { ...extras, skills: preloads.map((name) => joinedText(this.segments([name], subject))) },
      };
    const preloaded = preloads.flatMap((name) => {
      const [skill, pkg] = (name.kind === "name" && this.itemOf(name)) || [];
      if (skill && pkg) return skill.disableModelInvocation ? [] : withBaseFolder(this.skill(skill, pkg));
      subject.notes.push(
        `Before you start, load the skill \`${joinedText(this.segments([name], subject))}\`, if you have it.`,
      );
      return [];
    });
    return { ...agent, extras, preloaded };
  }

  private skill(original: Skill, pkg: Package, renamed: [string, string][] = []): Skill {
    const subject: Subject = { pkg, place: { file: original.file, skill: original.id }, notes: [] };
    const { holdsPackageFiles } = this.target.layouts[this.draft.request.layout];
    const given = holdsPackageFiles ? original : withScriptsInPackage(original);
    if (given !== original)
      subject.notes.push(
        `Run this skill's scripts from \`<package_dir>/${given.scriptsFolder}\`, as they need the files around it.`,
      );
    const written = segmentsOf(given);
    const others = renamed.filter(([name]) => !writtenNames(given).includes(name));
    if (others.length > 0)
      subject.notes.push(...this.renamedIn(joinedText(written.filter(({ kind }) => kind === "text")), others));
    let skill: Skill = {
      ...mapTexts(given, (segments) => this.segments(segments, subject)),
      description: given.descriptionParts
        ? joinedText(this.segments(given.descriptionParts, { ...subject, notes: [] }))
        : given.description,
      resources: given.resources.map((resource) => this.file(resource, subject)),
      reached: given.reached.map((resource) => this.file(resource, subject)),
    };
    if (given.preloads) skill = this.withPreloads(skill, given.preloads, subject);
    // Of the package's files, only those that the text names are sure to be read.
    const named = written.flatMap((segment) => (segment.kind === "packageDir" ? segment.path : []));
    const files = [...given.resources, ...given.reached.filter(({ path }) => named.includes(path))];
    skill.legend = this.legend(written, files, subject, given.skillcVocabulary);
    if (given !== original) skill.legend?.terms.push({ kind: "packageDir", path: "" });
    return skill;
  }

  private instructions(given: Instructions, pkg: Package): Instructions {
    const subject: Subject = { pkg, place: { file: given.file }, notes: [] };
    const [body, reached] = [
      this.segments(given.body, subject),
      given.reached.map((resource) => this.file(resource, subject)),
    ];
    return { ...given, body, reached, legend: this.legend(allSegments(given.body), [], subject) };
  }

  package(pkg: Package): Package {
    const renamed = [...pkg.skills, ...pkg.agents].flatMap((item) => {
      if (item.sourceId === undefined && (item.written.name ?? item.id) === item.id && item.written.stem === item.id)
        return [];
      const name = this.target.naming.called(item, pkg, this.draft);
      const lost = writtenNames(item).filter(
        (old) => old !== name && !name.endsWith(`:${old}`) && /^[\w-]+$/.test(old),
      );
      return this.target.layouts[this.draft.request.layout].keepsWrittenNames &&
        pkg.origin !== "folder" &&
        item.sourceId === undefined
        ? []
        : lost.map((old): [string, string] => [old, name]);
    });
    return {
      ...pkg,
      skills: pkg.skills.map((skill) => this.skill(skill, pkg, renamed)),
      agents: pkg.agents.map((agent) => this.skill(agent, pkg, renamed)),
      instructions: pkg.instructions.map((instructions) => this.instructions(instructions, pkg)),
      files: pkg.files.map((file) => this.file(file, { pkg, place: { file: pkg.folder }, notes: [] })),
    };
  }
}
