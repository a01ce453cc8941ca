// Ties each text of a package to what it names: skills, subagents, servers and files. Markdown references count as texts.
import { isInCodeSpan, languageFinder } from "../body/code.ts";
import { mapHandler, PACKAGE_DIR, packagePathsIn, SKILL_DIR } from "../body/commands.ts";
import { linksIn, linkTarget } from "../body/parse.ts";
import { allSegments, joinedText, mapLists, mapSegments, mapTexts, segmentsOf, text } from "../body/segments.ts";
import type { WordFinder } from "../body/words.ts";
import type { SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import type { Instructions, Package } from "../model/package.ts";
import type { Hook } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import type { Segment } from "../model/segment.ts";
import type { Skill } from "../model/skill.ts";
import { mapValues, unique } from "../util/collections.ts";
import { splitList } from "../util/lists.ts";
import { below, child, isWithin, nameOf, parentOf } from "../util/paths.ts";
import { isInternal } from "../util/variants.ts";
import { type Mention, mentionedNames, nameSegment, withoutProgramWords } from "./mentioned-names.ts";
import { mentionedPaths, type TextPlace } from "./mentioned-paths.ts";
import type { NameIndex } from "./name-index.ts";
import { programTexts } from "./needs.ts";
import { Reach } from "./reach.ts";
import { Routes } from "./routes.ts";
import { leavingScripts, levelsClimbed, neighbourFiles, packagePathsNamed, scriptsAmong } from "./script-needs.ts";

export interface TextContext {
  tree: SourceTree;
  index: NameIndex;
  findWords: WordFinder;
  skillFolders: Set<string>;
  diagnostics: Diagnostic[];
}

/** Assets and templates are material for what a skill makes, and no instructions. */
const REFERENCE = /^(?!(.*\/)?(assets|templates?)\/).*\.md$/i;

/** The text with each mention in its place. Of two that overlap, the first counts. */
function spliced(source: string, mentions: Mention<Segment | Segment[]>[]): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  for (const { start, end, value } of mentions.sort((a, b) => a.start - b.start)) {
    if (start < done) continue;
    if (start > done) segments.push(text(source.slice(done, start)));
    segments.push(...[value].flat());
    done = end;
  }
  return done < source.length ? [...segments, text(source.slice(done))] : segments;
}

function packagePathsOf(segments: Segment[]): string[] {
  return segments.flatMap((segment) => (segment.kind === "packageDir" ? segment.path : []));
}

class Texts {
  private readonly context: TextContext;
  private readonly pkg: Package;
  private readonly reach: Reach;
  private readonly routes: Routes;
  private readonly stored = new Map<string, Resource>();

  constructor(context: TextContext, pkg: Package) {
    this.context = context;
    this.pkg = pkg;
    this.reach = new Reach(context.tree, pkg, context.skillFolders);
    this.routes = new Routes(context.tree, context.index, pkg, this.reach);
  }

  /** `own` is the folder of the skill whose output holds the text. A file among those of the package has none. */
  private mentions(source: string, place: TextPlace, own: string | undefined, unresolved: string[]): Segment[] {
    const paths = mentionedPaths(source, place, unresolved).map((mention) => ({
      ...mention,
      value: this.routes.absolute(mention.value, source.slice(mention.start, mention.end), own),
    }));
    const names = mentionedNames(source, place.index, this.pkg.name);
    return spliced(source, [...paths, ...withoutProgramWords(names, source, place.whole)]);
  }

  /** A placeholder whose path leaves its folder, or that of a lone file, goes to where that path leads. */
  private rerouted(segments: Segment[], { file, folder }: TextPlace): Segment[] {
    const result = [...segments];
    return result.flatMap((_, position) => {
      const [segment, next] = [result[position] as Segment, result[position + 1]];
      if (segment.kind !== "skillDir" && segment.kind !== "packageDir") return segment;
      const root = segment.kind === "packageDir" ? this.pkg.folder : (folder ?? parentOf(file));
      const target = linkTarget(root, segment.path);
      const leaves = segment.kind === "packageDir" ? !this.routes.isInPackage(target) : !isWithin(root, target);
      if (
        leaves &&
        this.context.tree.find(target) &&
        next?.kind === "text" &&
        next.text.startsWith(`/${segment.path}`)
      ) {
        result[position + 1] = text(next.text.slice(segment.path.length + 1));
        return this.routes.absolute(target, segment.path, folder);
      }
      if (segment.kind === "packageDir" || folder !== undefined) return segment;
      const path = below(this.pkg.folder, root);
      return [
        { kind: "packageDir", path: child(path, segment.path), inCode: segment.inCode },
        text(path && `/${path}`),
      ];
    });
  }

  private resolved(
    given: Segment[],
    file: string,
    folder: string | undefined,
    unresolved: string[],
    isStored = false,
  ): Segment[] {
    const { tree, index } = this.context;
    const place = { tree, index, pkg: this.pkg, file, folder, whole: joinedText(given) };
    const own = isStored ? undefined : folder;
    const withMentions = (segment: Segment): Segment | Segment[] =>
      segment.kind === "text" ? this.mentions(segment.text, place, own, unresolved) : segment;
    const withLinks = (segments: Segment[]): Segment[] => {
      const source = joinedText(segments);
      const languageAt = languageFinder(source);
      let end = 0;
      return segments.flatMap((segment) => {
        const start = end;
        end += joinedText([segment]).length;
        if (segment.kind !== "link" || segment.copy) return segment;
        if (!tree.find(segment.path) && !segment.path.startsWith("..") && tree.withholds(segment.path))
          unresolved.push(segment.text);
        // After a `cd`, a path starts elsewhere.
        if (/\bcd \S+ *(&&|;)[^\n]*$/.test(source.slice(Math.max(0, start - 200), start))) return text(segment.text);
        return this.routes.relative(
          segment,
          own,
          () => languageAt(start) ?? (isInCodeSpan(source, start) ? "" : undefined),
        );
      });
    };
    const isPlain = given.length === 1 && given[0]?.kind === "text";
    const routed = isPlain ? given : mapLists(given, (segments) => withLinks(this.rerouted(segments, place)));
    return mapSegments(mapSegments(routed, withMentions), (segment) => this.completed(segment));
  }

  private completed(segment: Segment): Segment {
    if (segment.kind === "link" && segment.copy)
      return { ...segment, copy: { ...segment.copy, files: segment.copy.files.map((file) => this.storedFile(file)) } };
    const isFile =
      segment.kind === "packageDir" &&
      this.context.tree.find(this.reach.sourcePathOf(segment.path))?.isFolder === false;
    return isFile ? { ...segment, isFile } : segment;
  }

  /** The package's paths that one of its files needs in turn: what a text names or links to, and what a script climbs to. */
  private neededBy(file: Resource): string[] {
    const { tree } = this.context;
    const source = this.reach.sourcePathOf(file.path);
    const [script] = scriptsAmong(tree, [file], () => source);
    if (script) return levelsClimbed(script) >= file.path.split("/").length - 1 ? this.reach.namedIn(script.code) : [];
    const markdown = REFERENCE.test(file.path) ? Buffer.from(file.bytes ?? []).toString() : "";
    const linked = (markdown.match(/(?<=\]\()\.\.\/[^()\s#]{1,300}\.md/g) ?? [])
      .map((link) => linkTarget(parentOf(source), link))
      .filter((path) => tree.find(path) && this.routes.isInPackage(path));
    return [...packagePathsOf(file.body ?? []), ...linked.map((path) => below(this.pkg.folder, path))];
  }

  /** A Markdown file with its mentions. `file` is its path in the source. */
  private parsed(resource: Resource, file: string, isStored: boolean): Resource {
    const { tree, index, findWords } = this.context;
    if (!REFERENCE.test(resource.path) || resource.size > LIMITS.documentBytes) return resource;
    const { buffer, byteOffset, length } = resource.bytes ?? tree.files.read(resource.from);
    const source = Buffer.from(buffer, byteOffset, length).toString();
    // A file that is not UTF-8 could not be written back as it was.
    if (source.includes("\uFFFD")) return resource;
    const folder = index.skillAt(file, this.pkg.name)?.folder ?? (isStored ? undefined : "");
    // The package's files keep their places, so the links among them hold.
    const body = this.resolved(isStored ? [text(source)] : linksIn(source, parentOf(file)), file, folder, [], isStored);
    const words = findWords(source, nameOf(file));
    const hasMentions = body.some(({ kind }) => kind !== "text");
    return hasMentions || words.length > 0 ? { ...resource, body: hasMentions ? body : undefined, words } : resource;
  }

  storedFile(resource: Resource): Resource {
    const known = this.stored.get(resource.path) ?? this.parsed(resource, this.reach.sourcePathOf(resource.path), true);
    this.stored.set(resource.path, known);
    return known;
  }

  /** The files that come with some paths of the package, and all that those need. */
  private reached(paths: string[]): Resource[] {
    const wanted = new Set(paths);
    const files = new Map<string, Resource>();
    for (const path of wanted) {
      for (const file of this.reach.filesFor(path).filter((resource) => !files.has(resource.path))) {
        const parsed = path === "" ? file : this.storedFile(file);
        files.set(file.path, parsed);
        for (const named of path === "" ? [] : this.neededBy(parsed)) wanted.add(named);
      }
    }
    return [...files.values()].map((file) => this.stored.get(file.path) ?? file);
  }

  instructions(given: Instructions): Instructions {
    const body = this.resolved(given.body, given.file, undefined, []);
    return { ...given, body, reached: this.reached(packagePathsOf(allSegments(body))) };
  }

  /** The skills that a subagent's header lists, to have their text from the start. */
  private preloads({ kind, extras: { skills } }: Skill): Segment[] | undefined {
    if (kind !== "agent" || !(typeof skills === "string" || Array.isArray(skills))) return undefined;
    return (typeof skills === "string" ? splitList(skills, true) : skills.map(String)).map((name) => {
      const skill = this.context.index.named(name, this.pkg.name).find((item) => item.kind !== "agent");
      return skill ? nameSegment(skill, name, "called") : text(name);
    });
  }

  /** A command line, or a tool's scope, with skillc's placeholder before each path into a skill. */
  private command(line: string, file: string, folder: string | undefined, own?: string): string {
    const { tree, index } = this.context;
    const mentions = mentionedPaths(line, { tree, index, pkg: this.pkg, file, folder, whole: line }, []).map(
      (mention) => {
        const path = mention.value;
        const isOwn = own !== undefined && isWithin(own, path);
        const written = isOwn ? child(SKILL_DIR, below(own, path)) : child(PACKAGE_DIR, this.routes.storedPathOf(path));
        return { ...mention, value: text(written) };
      },
    );
    return joinedText(spliced(line, mentions));
  }

  /** A guard that names its script by where the author has the skill installed would fail everywhere else. */
  hooks(hooks: Hook[], folder?: string): Hook[] {
    return hooks.map((hook) => {
      const inPackage = (line: string): string =>
        /\.[a-z]+\/skills\//.test(line) ? this.command(line, hook.file, folder) : line;
      return hook.native ? hook : { ...hook, handler: mapHandler(hook.handler, inPackage) };
    });
  }

  /** A path that stays as it is. It is a warning if the author has that file. */
  private reportUnresolved({ file, id }: Skill, word: string): void {
    const isWithheld =
      word.startsWith(".") &&
      [linkTarget(parentOf(file), word), word].some((path) => this.context.tree.withholds(path));
    const message = isWithheld
      ? `${word} does not ship, so the path leads nowhere.`
      : `${word} leads to nothing in the source, so it stays as it is.`;
    this.context.diagnostics.push(
      diagnostic("untranslated", message, { file, skill: id, word, severity: isWithheld ? "warning" : "info" }),
    );
  }

  skill(given: Skill): Skill {
    const { file, folder, description } = given;
    const allowedTools = given.allowedTools?.map((entry) => this.command(entry, file, folder, folder));
    const unresolved: string[] = [];
    const skill = mapTexts(given, (segments) => this.resolved(segments, file, folder, unresolved));
    for (const word of unique(unresolved)) this.reportUnresolved(given, word);
    const resources = given.resources.map((resource) =>
      this.parsed(resource, child(folder ?? "", resource.path), false),
    );
    const inFiles = resources.flatMap(({ body = [] }) => body);
    const scripts = leavingScripts(this.context.tree, given);
    const isInside = scripts.length > 0 && folder !== this.pkg.folder && isWithin(this.pkg.folder, folder ?? "");
    const forScripts = isInside ? packagePathsNamed(this.reach, this.pkg, given, scripts) : [];
    const scriptsFolder = forScripts.length > 0 ? below(this.pkg.folder, folder ?? "") : undefined;
    const paths = [
      ...(scriptsFolder ? [scriptsFolder, ...forScripts] : []),
      ...packagePathsOf([...segmentsOf(skill), ...inFiles]),
      ...(allowedTools ?? []).flatMap(packagePathsIn),
    ];
    const names = mentionedNames(description, this.context.index, this.pkg.name).filter(
      ({ value }) => value.use !== "maybeTyped",
    );
    return {
      ...skill,
      allowedTools,
      hooks: this.hooks(given.hooks, folder),
      descriptionParts: names.length > 0 ? spliced(description, names) : undefined,
      neighbours: scripts.length > 0 ? neighbourFiles(this.context.index, given, scripts) : undefined,
      scriptsFolder,
      preloads: this.preloads(given),
      resources,
      reached: paths.length > 0 ? this.reached(paths) : [],
      variants: mapValues(skill.variants, (variant) => this.skill(variant)),
    };
  }
}

/** `withProgramFiles` adds the files for hooks and servers, once their commands name those files rightly. */
export function withResolvedTexts(
  context: TextContext,
  given: Package,
  withProgramFiles: (pkg: Package) => Package,
): Package {
  const texts = new Texts(context, given);
  const pkg = withProgramFiles({
    ...given,
    skills: given.skills.map((skill) => texts.skill(skill)),
    agents: given.agents.map((agent) => texts.skill(agent)),
    hooks: texts.hooks(given.hooks),
    instructions: given.instructions.map((instructions) => texts.instructions(instructions)),
  });
  const programText = pkg.files.length > 0 ? programTexts(context.tree, pkg).join() : "";
  const files = pkg.files.flatMap((file) => {
    const skill = context.index.skillAt(child(pkg.folder, file.path), pkg.name);
    if (skill && isInternal(skill) && !programText.includes(nameOf(skill.folder ?? ""))) return [];
    // A hook may hand one of the package's skills to the model.
    return skill ? texts.storedFile(file) : file;
  });
  return { ...pkg, files };
}
