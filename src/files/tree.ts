import { basename, join, relative, sep } from "node:path";
import type { Env } from "../model/client.ts";
import { type Diagnostic, diagnostic, fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import { BLOCK_MARKER, MANIFEST_FILE, MANIFEST_NAME, WORK_FOLDER } from "../model/plan.ts";
import type { Resource } from "../model/resource.ts";
import { below, child, isWithin, isWithinOnDisk, nameOf, parentOf, toSlashes } from "../util/paths.ts";
import { cleanText, decode } from "../util/text.ts";
import { count } from "../util/wording.ts";
import type { FileEntry, Files } from "./files.ts";
import { GitIgnores } from "./ignored.ts";
import { measure, Resources } from "./resources.ts";

export interface Node {
  name: string;
  /** From the source's root. */
  path: string;
  /** Absolute, with links resolved. */
  real: string;
  isFolder: boolean;
  /** Git ignores it. It is there for a session, or as a folder on the way to something that the config includes. */
  isIgnored?: boolean;
}

/** The names under which clients keep their own things, in a project or a home. */
export interface ClientNames {
  /** Files and folders of settings. They are the author's, and no part of a package. */
  settings: string[];
  /** The files of always-on text. They are no skills. */
  contextFiles: string[];
  /** Files that hold a login, in lower case. They never ship. */
  logins: string[];
}

export interface TreeOptions {
  files: Files;
  clientNames: ClientNames;
  exclusions?: Exclusion[];
  /** The paths of files that may be read, and are never copied. */
  unshipped?: string[];
  /** For git. Without it, nothing counts as ignored. */
  env?: Env;
  /** A session is private, so it has the files that git ignores. */
  keepsIgnored?: boolean;
}

/** A file or a folder that is on disk, and not in the view. */
export interface LeftOut {
  node: Node;
  reason: string;
  /** Its content is private or not the author's, so nothing looks inside. */
  isSealed?: boolean;
}

export interface Listing {
  /** What git ignores here, and is left out. */
  ignored: Node[];
  /** What is left out here for any other reason. */
  leftOut: LeftOut[];
  nodes: Map<string, Node>;
  diagnostics: Diagnostic[];
  /** It holds a manifest, so it is skillc's own output. */
  isOutput: boolean;
}

/** Says whether a path is left out. A folder's path ends in a slash. */
export type Exclusion = (path: string) => boolean;

const NEVER_READ = new Set([".git", "node_modules", "__pycache__", ".DS_Store", "Thumbs.db", "__MACOSX", WORK_FOLDER]);
/** The config is read wherever it is, as it says what else to read. */
const CONFIG_NAME = /^skillc\.ya?ml$/;

/** The view of a source that the rest of skillc gets: sorted, and without what must not ship. */
export class SourceTree {
  readonly root: Node;
  readonly files: Files;
  readonly clientNames: ClientNames;
  private readonly exclusions: { excludes: Exclusion; why?: Omit<LeftOut, "node"> }[];
  private readonly unshipped: string[];
  private readonly ignores: GitIgnores;
  readonly keepsIgnored: boolean;
  private readonly opened = new Set<string>();
  private readonly listings = new Map<string, Listing>();
  private readonly resources: Resources;
  private entries = 0;
  private folderLinks = 0;

  constructor(
    realRoot: string,
    { files, clientNames, exclusions = [], unshipped = [], env, keepsIgnored = false }: TreeOptions,
  ) {
    this.files = files;
    this.clientNames = clientNames;
    this.ignores = new GitIgnores(realRoot, env, files);
    this.resources = new Resources(files, this.ignores, clientNames.logins);
    this.keepsIgnored = keepsIgnored;
    this.root = { name: basename(realRoot), path: "", real: realRoot, isFolder: true };
    this.exclusions = exclusions.map((excludes) => ({ excludes }));
    this.unshipped = unshipped;
  }

  /** Adds a rule for what lies in a folder. Without `why`, what it names is no part of the source at all. */
  exclude(folder: string, excludes: Exclusion, why?: Omit<LeftOut, "node">): void {
    this.exclusions.push({ excludes, why });
    this.forget(folder);
  }

  /** Ships what these patterns name in a folder, whatever git or a file's name says. */
  include(folder: string, lines: string[]): void {
    this.ignores.include(folder, lines);
    this.forget(folder);
  }

  /** Lists a folder although it holds a manifest of skillc's. */
  open(folder: string): void {
    this.opened.add(folder);
    this.forget(folder);
  }

  private forget(folder: string): void {
    for (const path of this.listings.keys()) if (isWithin(folder, path)) this.listings.delete(path);
  }

  isIncluded(path: string): boolean {
    return this.ignores.isIncluded(path);
  }

  /** What git ignores in all that has been read so far. */
  get ignored(): Node[] {
    return [...this.listings].flatMap(([path, { isOutput, ignored }]) => (isOutput && path !== "" ? [] : ignored));
  }

  /** What was passed over in all that has been read so far. */
  get diagnostics(): Diagnostic[] {
    const read = [...this.listings].filter(([path, { isOutput }]) => !isOutput || path === "");
    return [...read.flatMap(([, { diagnostics }]) => diagnostics), ...this.resources.diagnostics];
  }

  find(path: string): Node | undefined {
    if (path === "") return this.root;
    if (path.length > 4096) return undefined;
    const parent = this.find(parentOf(path));
    return parent?.isFolder ? this.listing(parent).nodes.get(nameOf(path)) : undefined;
  }

  /** The first of some paths in a folder that is a file. */
  firstFile(folder: string, paths: string[]): string | undefined {
    return paths.map((path) => child(folder, path)).find((path) => this.find(path)?.isFolder === false);
  }

  /** Whether a file that is not in this view, or does not ship, is on disk all the same. */
  withholds(path: string): boolean {
    return this.files.stat(join(this.root.real, path))?.isFile() ?? false;
  }

  list(folder: Node): Node[] {
    const listing = this.listing(folder);
    return listing.isOutput && folder !== this.root ? [] : [...listing.nodes.values()];
  }

  /** What `list` does not give of a folder. */
  leftOutIn(folder: Node): LeftOut[] {
    const { isOutput, ignored, leftOut } = this.listing(folder);
    if (isOutput && folder !== this.root)
      return [{ node: folder, reason: "It is skillc's own output.", isSealed: true }];
    return [...leftOut, ...ignored.map((node) => ({ node, reason: "Git ignores it." }))];
  }

  /** Every file at or below a node. */
  filesIn(node: Node, keep: (node: Node) => boolean = () => true): Node[] {
    const found: Node[] = [];
    const visit = (next: Node): void => {
      if (next.isFolder) for (const entry of this.list(next).filter(keep)) visit(entry);
      else if (found.push(next) > LIMITS.filesPerSkill) {
        fail("limit-exceeded", `The folder holds more than ${count(LIMITS.filesPerSkill, "file")}.`, {
          file: node.path,
        });
      }
    };
    visit(node);
    return found;
  }

  text(file: Node): string {
    measure(this.files, file, LIMITS.documentBytes);
    const text = cleanText(decode(this.files.read(file.real), file.path));
    if (text.includes("\0"))
      fail("not-utf8", "The file holds NUL bytes, so it is not UTF-8 text.", { file: file.path, line: 1 });
    return text;
  }

  /** A text without the block that an install has added to it. */
  ownText(file: Node): string {
    const text = this.text(file);
    const [begin, end] = text.matchAll(BLOCK_MARKER);
    return (begin && end ? text.slice(0, begin.index) + text.slice(end.index + end[0].length) : text).trim();
  }

  /** The files as resources of `folder`, without those that hold secrets. */
  ship(files: Node[], folder: string): Resource[] {
    return files.flatMap((file) => {
      const resource = this.unshipped.includes(file.path) ? undefined : this.resources.of(file);
      return resource ? { ...resource, path: below(folder, file.path) } : [];
    });
  }

  /** Whether a file may hold a secret. If so, a diagnostic says that it is left out. */
  isSecret(file: Node): boolean {
    return this.resources.of(file) === undefined;
  }

  private listing(folder: Node): Listing {
    let listing = this.listings.get(folder.path);
    if (!listing) {
      listing = this.readFolder(folder);
      this.listings.set(folder.path, listing);
    }
    return listing;
  }

  private readFolder(folder: Node): Listing {
    if (folder.path.split("/").length > LIMITS.depth) {
      fail("limit-exceeded", `Folders are nested more than ${LIMITS.depth} deep.`, { file: folder.path });
    }
    const dirents = this.files.list(folder.real);
    this.entries += dirents.length;
    if (this.entries > LIMITS.entriesPerSource) {
      fail("limit-exceeded", `The source holds more than ${count(LIMITS.entriesPerSource, "file")}.`, {
        file: folder.path,
      });
    }
    const listing: Listing = {
      nodes: new Map(),
      ignored: [],
      leftOut: [],
      diagnostics: [],
      isOutput: !this.opened.has(folder.path) && dirents.some(({ name }) => name === MANIFEST_FILE),
    };
    for (const dirent of dirents) {
      const path = child(folder.path, dirent.name) + (dirent.isDirectory() ? "/" : "");
      const isIgnored = this.ignores.ignores(path) && !CONFIG_NAME.test(dirent.name);
      const node = this.toNode(folder, dirent, listing.leftOut, isIgnored ? [] : listing.diagnostics);
      if (!node) continue;
      if (!isIgnored) listing.nodes.set(node.name, node);
      else if (this.keepsIgnored || (node.isFolder && this.ignores.mayInclude(path)))
        listing.nodes.set(node.name, { ...node, isIgnored });
      else listing.ignored.push(node);
    }
    return listing;
  }

  private exclusionOf(path: string, isFolder: boolean): SourceTree["exclusions"][number] | undefined {
    return this.exclusions.find(({ excludes }) => excludes(isFolder ? `${path}/` : path));
  }

  private toNode(folder: Node, dirent: FileEntry, leftOut: LeftOut[], diagnostics: Diagnostic[]): Node | undefined {
    const { name } = dirent;
    const node = {
      name,
      path: child(folder.path, name),
      real: folder.real + sep + name,
      isFolder: dirent.isDirectory(),
    };
    const leaveOut = (why: Omit<LeftOut, "node"> | undefined): undefined => {
      if (why) leftOut.push({ node, ...why });
      return undefined;
    };
    if (NEVER_READ.has(name) || MANIFEST_NAME.test(name) || name.startsWith("._"))
      return leaveOut({ reason: `${name} never ships.`, isSealed: true });
    const exclusion = this.exclusionOf(node.path, node.isFolder);
    if (exclusion) return leaveOut(exclusion.why);
    if (!dirent.isSymbolicLink())
      return node.isFolder || dirent.isFile() ? node : leaveOut({ reason: "It is no regular file." });
    const followed = this.follow(node);
    if (typeof followed !== "string") {
      const ofFolder = this.exclusionOf(node.path, followed.isFolder);
      return ofFolder ? leaveOut(ofFolder.why) : followed;
    }
    const reason = `The link ${name} ${followed}, and is not shipped.`;
    diagnostics.push(diagnostic("link-skipped", reason, { file: node.path }));
    return leaveOut({ reason });
  }

  /** What a link leads to, or why it is not followed. */
  private follow(link: Node): Node | string {
    const real = this.files.resolveLink(link.real);
    const stats = this.files.stat(link.real);
    if (!real || !(stats?.isFile() || stats?.isDirectory())) return "leads to no file";
    // Links between folders can multiply a small tree without ever looping.
    if (stats.isDirectory() && ++this.folderLinks > LIMITS.folderLinks)
      fail("limit-exceeded", `Links lead to more than ${count(LIMITS.folderLinks, "folder")}.`);
    if (!isWithinOnDisk(this.root.real, real)) return "leaves the source";
    for (let path = link.path; path !== ""; ) {
      path = parentOf(path);
      if (isWithinOnDisk(real, this.find(path)?.real ?? join(this.root.real, path))) return "loops";
    }
    const inside = toSlashes(relative(this.root.real, real));
    const isLeftOut =
      inside.split("/").some((name) => NEVER_READ.has(name)) ||
      this.exclusionOf(inside, stats.isDirectory()) !== undefined ||
      (!this.keepsIgnored && this.ignores.ignores(stats.isDirectory() ? `${inside}/` : inside));
    return isLeftOut ? "leads to something that is left out" : { ...link, real, isFolder: stats.isDirectory() };
  }
}
