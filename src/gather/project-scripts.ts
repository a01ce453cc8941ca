// The hooks and servers of a client's folder may run scripts from anywhere in the project. A copy of such a script ships.
// One that works only in its place stays there, and a guard then refuses calls in a project that lacks it.
import { PACKAGE_DIR } from "../body/commands.ts";
import { hasSecretName } from "../files/secrets.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic, probe } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import { type Hook, mustHold, type Server, type ServerConfig } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { staysBehind } from "../read/client-paths.ts";
import { readManifest } from "../read/manifests.ts";
import { unique, uniqueBy } from "../util/collections.ts";
import { generatedFile } from "../util/generated.ts";
import { below, child, isStateFile, isWithin, nameOf, parentOf } from "../util/paths.ts";
import { allVariants, mapHooks } from "../util/variants.ts";
import { isShellScript, withOwnData } from "./own-data.ts";
import { computedPathsIn, type ProjectPath, projectPathsIn } from "./project-paths.ts";
import {
  fileAt,
  importsIn,
  namedBy,
  OWN_PLACE,
  PROJECT_COPY,
  packageFilesIn,
  SCRIPT_ENDING,
  type Script,
  scriptsFrom,
} from "./script-files.ts";

/** A script that lists its own folder, or computes a name in it, may need any file there. */
const OPENS_ANY_NEIGHBOUR = [
  // `"$(dirname "$0")"/*.sh`, `"$HERE/$name"` and `Path(__file__).parent.glob(`
  new RegExp(
    String.raw`(${OWN_PLACE.source}|\$\{?(HERE|(SCRIPT_|HOOKS?_)?DIR)\b)[^/\n]{0,60}(/"?[*$]|\.(r?glob|iterdir)\()`,
  ),
  // `readdirSync(__dirname)`
  new RegExp(String.raw`(readdir|listdir|scandir)\w*\([^,\n]{0,40}(${OWN_PLACE.source})[^,\n]{0,20}$`, "m"),
  // `join(__dirname, name)` and `Path(__file__).parent / f"{name}.json"`
  /(__file__|__dirname)[^\n,/"']{0,30}[,/] ?(f["']\{|`\$|[a-z]\w*\s*[)+\n])/,
  // `require("./" + name)`
  /\b(require|import)\(["'`]\.\/(\$\{|["'] ?\+)/,
];
/** A script that goes up from its own folder to another takes that for the project. In a copy, it would be the package. */
const CLIMBS = new RegExp(
  `(${OWN_PLACE.source}|DIR\\b).{0,200}[/"']\\.\\./?["')\\s]|\\.parent\\.parent|\\.parents\\[|dirname\\(.{0,40}dirname\\(`,
);
/** What these run is defined in the project. */
const TASK_RUNNER = /(?<=^|[;&|(]\s*)((npm|pnpm|yarn)( -\S+)* run|make|just|task) [\w:-]+/;

type CommandLine = Pick<ServerConfig, "command" | "args">;

class ProjectScripts {
  /** The files to copy. */
  readonly copied: Node[] = [];
  /** The files of the client's folder that scripts read, and the new texts of those scripts by their paths in the package. */
  readonly ownData: Node[] = [];
  readonly rewritten = new Map<string, string>();
  private readonly tree: SourceTree;
  /** The client's folder. It is the source's root where the project around it is not read. */
  private readonly folder: string;

  /** The files that a text names. Each ships as it is written. */
  private readonly namedInTexts: Set<string>;

  constructor(tree: SourceTree, pkg: Package) {
    this.tree = tree;
    this.folder = pkg.folder;
    const texts = [...allVariants(pkg), ...pkg.instructions];
    this.namedInTexts = new Set(texts.flatMap(({ reached }) => reached.map(({ path }) => path)));
  }

  /** Where a path of the project lies in the source. Undefined if the source does not reach there. */
  private inSource(path: string): string | undefined {
    if (this.folder !== "") return child(parentOf(this.folder), path);
    return isWithin(this.tree.root.name, path) ? below(this.tree.root.name, path) : undefined;
  }

  /** A guard may name any client's settings, to protect them. They may hold tokens. */
  private isPrivate({ path, name }: Node): boolean {
    const parent = parentOf(path);
    const isInClientFolder = parent === this.folder || this.tree.clientNames.settings.includes(nameOf(parent));
    return isStateFile(path) || name === ".mcp.json" || (isInClientFolder && staysBehind(name));
  }

  private worksAsCopy(scripts: Script[]): boolean {
    const manifest = probe(() => readManifest(this.tree, child(parentOf(this.folder), "package.json")))?.data;
    const dependencies = Object.keys({ ...Object(manifest?.dependencies), ...Object(manifest?.devDependencies) });
    return scripts.every(
      ({ node, code }) =>
        !this.tree.isSecret(node) &&
        !OPENS_ANY_NEIGHBOUR.some((form) => form.test(code)) &&
        !(parentOf(node.path) === parentOf(this.folder) ? OWN_PLACE : CLIMBS).test(code) &&
        !importsIn(code).some((name) => dependencies.some((dependency) => isWithin(dependency, name))),
    );
  }

  /** A project's folder also holds private files. So only the scripts ship, and the folders that they name as their parts. */
  private copy(scripts: Script[]): void {
    const isWanted = (node: Node): boolean => !this.isPrivate(node) && !node.isIgnored;
    for (const script of scripts) {
      const { node, code } = script;
      const findsParts = OWN_PLACE.test(code) || /\b(require|import)\(/.test(code);
      const folders = (
        findsParts && !isWithin(parentOf(node.path), this.folder) ? namedBy(this.tree, script) : []
      ).filter(({ isFolder, path }) => isFolder && !isWithin(path, node.path));
      this.copied.push(node, ...folders.flatMap((folder) => this.tree.filesIn(folder, isWanted)));
    }
  }

  private scriptsOf(starts: Node[]): Script[] {
    return scriptsFrom(this.tree, starts).filter(({ node }) => !this.isPrivate(node));
  }

  /** Whether a program depends on a file where it lies in the project. */
  private isNeeded({ path, isRun, isRooted, isOptional, isPattern }: ProjectPath): boolean {
    const place = this.inSource(path);
    if (isOptional) return false;
    if (place === undefined) return isRun && (isRooted || SCRIPT_ENDING.test(path));
    const isOwnData = isWithin(this.folder, place) && !staysBehind(below(this.folder, place));
    const exists = this.tree.find(place)?.isFolder === false || this.tree.withholds(place);
    return exists && (isRun || (isRooted && !isPattern && (isOwnData || SCRIPT_ENDING.test(path))));
  }

  /** Whether the project has this file, and it is none that a guard would only name to protect it. */
  private isCommitted(path: string): boolean {
    const place = this.inSource(path);
    const node = place === undefined ? undefined : this.tree.find(place);
    return node?.isFolder === false && !this.isPrivate(node) && !hasSecretName(node.path, this.tree.clientNames.logins);
  }

  /** A guard that lacks a file may let every call through. So it needs each that it may read, in whichever way. */
  private neededByGuard(text: string, script?: Script): string[] {
    const named = projectPathsIn(text).filter(({ path, isRooted, isRun, isRead, isPattern, isOptional }) =>
      isOptional ? (isRun || isRead) && path.includes("/") : isRead || (isRooted && !isPattern),
    );
    const parts = script && OWN_PLACE.test(text) ? namedBy(this.tree, script).map(({ path }) => path) : [];
    const computed = computedPathsIn(text).filter((path) => !parts.some((part) => `/${part}`.endsWith(`/${path}`)));
    return [...named.map(({ path }) => path), ...computed].filter((path) => this.isCommitted(path));
  }

  /** A script that the command starts, with the data of the client's folder in the package. */
  private withShippedData(script: Script, line: string): Script {
    const { node, code } = script;
    const place = below(this.folder, node.path);
    // A script that is sourced cannot tell where it lies, and one of a skill lies in two places.
    const isStarted = line.includes(PACKAGE_DIR) && !/(^|[\s;&|])(\.|source) /.test(line);
    if (!code || !isStarted || line.includes(PROJECT_COPY) || isWithin("skills", place)) return script;
    if (this.namedInTexts.has(place)) return script;
    const text = this.tree.text(node);
    if (!isShellScript(node.name, text)) return script;
    const placeOf = (path: string): string | undefined => {
      const data = this.isCommitted(path) ? this.tree.find(this.inSource(path) as string) : undefined;
      if (!data || !isWithin(this.folder, data.path) || SCRIPT_ENDING.test(path) || this.tree.isSecret(data))
        return undefined;
      this.ownData.push(data);
      return below(this.folder, data.path);
    };
    const moved = withOwnData(code, place, placeOf);
    if (moved !== code) this.rewritten.set(place, withOwnData(text, place, placeOf));
    return { node, code: moved };
  }

  /** Points each script that a text runs at its copy. */
  private withCopies(text: string, lead: string): string {
    return projectPathsIn(text, lead).reduceRight((result, { start, pathStart, quote, isRun, isInSubfolder }) => {
      const rest = result.slice(pathStart).replace(/^\.\//, "");
      const node = fileAt(rest, (path) => this.tree.find(child(parentOf(this.folder), path)));
      const scripts = node && isRun && !isInSubfolder ? this.scriptsOf([node]) : [];
      if (scripts.length === 0 || !this.worksAsCopy(scripts)) return result;
      this.copy(scripts);
      return `${result.slice(0, start)}${PACKAGE_DIR}${quote}/${PROJECT_COPY}/${rest}`;
    }, text);
  }

  /** A script of the client's folder that reaches out of it by `../` finds those files only among the copies. */
  private withWayOut(text: string): string {
    const scripts = this.scriptsOf(packageFilesIn(this.tree, this.folder, text));
    if (scripts.every(({ node }) => isWithin(this.folder, node.path))) return text;
    this.copy(scripts);
    const [first, ...others] = text.split(PACKAGE_DIR);
    const moved = others.map((rest) => rest.replace(/^"?/, (quote) => `${quote}/${PROJECT_COPY}/${this.folder}`));
    return [first, ...moved].join(PACKAGE_DIR);
  }

  /** The command with its scripts in the package, and the files that it still needs from the project. */
  relocate({ command = "", args }: CommandLine, isGuard = false): { line: CommandLine; needed: string[] } {
    const given = [command, ...(args ?? [])];
    const words = given.map((word, index) =>
      this.folder === "" ? word : this.withCopies(this.withWayOut(word), [...given.slice(0, index), ""].join(" ")),
    );
    const line = words.join(" ");
    const starts = packageFilesIn(this.tree, this.folder, words.join("\n"));
    const scripts = this.scriptsOf(starts).map((script) =>
      starts.includes(script.node) ? this.withShippedData(script, line) : script,
    );
    const needed = [line, ...scripts.map(({ code }) => code)]
      .flatMap((text) => projectPathsIn(text))
      .flatMap((reference) => (this.isNeeded(reference) ? reference.path : []));
    if (isGuard)
      needed.push(...this.neededByGuard(line), ...scripts.flatMap((script) => this.neededByGuard(script.code, script)));
    return { line: { command: words[0], args: args && words.slice(1) }, needed: unique(needed) };
  }
}

/** `projectFiles` have their paths in the project. They have to ship in `PROJECT_COPY`. */
export function withProjectScripts(
  tree: SourceTree,
  pkg: Package,
  diagnostics: Diagnostic[],
): { pkg: Package; projectFiles: Resource[] } {
  const scripts = new ProjectScripts(tree, pkg);
  const report = (what: string, file: string, needed: string[], outcome: string): void => {
    const message = `${what} needs ${needed.join(" and ")} from the project itself. ${outcome}`;
    const hint = "A script ships if it is committed, imports no dependency, and finds its parts from its own folder.";
    if (needed.length > 0) diagnostics.push(diagnostic("script-missing", message, { file, hint }));
  };
  const onlyHere = "It works only in this project.";
  const inHook = (hook: Hook): Hook => {
    const { handler, file } = hook;
    if (handler.command === undefined) return hook;
    const { line, needed } = scripts.relocate(handler, mustHold(hook));
    const task = TASK_RUNNER.exec(handler.command)?.[0];
    const [what, isGuard] = [`The ${hook.native?.event ?? hook.event} hook`, mustHold(hook)];
    report(what, file, needed, isGuard ? "Wherever that is missing, it refuses the call." : onlyHere);
    if (task) report(what, file, [`\`${task}\``], isGuard ? "Wherever it fails, it refuses the call." : onlyHere);
    return {
      ...hook,
      handler: { ...handler, ...line, ...(task && isGuard && { onFailure: "block" }) },
      needs: isGuard && needed.length > 0 ? { projectFiles: needed } : undefined,
    };
  };
  const inServer = (server: Server): Server => {
    // Its relative paths start at another folder than the project's.
    if (server.config.command === undefined || server.cwd !== undefined) return server;
    const { line, needed } = scripts.relocate(server.config);
    report(`The server ${server.name}`, server.file, needed, onlyHere);
    return { ...server, config: { ...server.config, ...line } };
  };
  const relocated = { ...mapHooks(pkg, (hooks) => hooks.map(inHook)), servers: pkg.servers.map(inServer) };
  const nodes = uniqueBy(scripts.copied, ({ path }) => path);
  const projectFiles = tree.ship(nodes, parentOf(pkg.folder));
  if (projectFiles.length > 0) {
    const message = `Hooks or servers reach these files of the project, so they ship: ${projectFiles.map(({ path }) => path).join(", ")}.`;
    const hint = "If one is private, list it under `ignore` in skillc.yaml.";
    diagnostics.push(diagnostic("emulated", message, { severity: "warning", hint }));
  }
  const files = uniqueBy([...pkg.files, ...tree.ship(scripts.ownData, pkg.folder)], ({ path }) => path).map((file) => {
    const text = scripts.rewritten.get(file.path);
    return text === undefined ? file : { ...generatedFile(file.path, text), executable: file.executable };
  });
  return { pkg: { ...relocated, files }, projectFiles };
}
