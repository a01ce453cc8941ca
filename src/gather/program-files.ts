// What a package's hooks and servers need of its files, beyond the files themselves.

import { hyphenatedNamesIn, pluginServersIn, protocolWordsIn } from "../bridge/protocol-words.ts";
import { OPTION_VARIABLE_PREFIX } from "../bridge/variables.ts";
import type { Node, SourceTree } from "../files/tree.ts";
import { type Diagnostic, diagnostic, probe } from "../model/diagnostic.ts";
import type { Package } from "../model/package.ts";
import type { Hook, HookHandler, ServerConfig } from "../model/programs.ts";
import type { Resource } from "../model/resource.ts";
import { readManifest } from "../read/manifests.ts";
import { isRecord, unique } from "../util/collections.ts";
import { generatedFile } from "../util/generated.ts";
import { child, lineage, parentOf } from "../util/paths.ts";
import { mapHooks } from "../util/variants.ts";
import { withInheritedVariables } from "./inherited-variables.ts";
import { withProjectScripts } from "./project-scripts.ts";
import { PROJECT_COPY, sourcePathOf } from "./script-files.ts";

/** The files of the package whose path stands in a text, after a slash or alone in quotes. */
export function namedFiles(tree: SourceTree, folder: string, text: string): string[] {
  // What follows the project's or the home's folder is not the package's, even where the two are one.
  const own = text.replace(/(~|\{\{project_dir\}\}|\$\{?(\w*PROJECT_DIR|HOME|PWD)\}?)["']?\/\S*/g, "");
  const paths = own.match(/(?<=[}"')]\/|["'])[\p{L}\p{N}_.@+-][\p{L}\p{N}_./@+-]{0,1000}/gu) ?? [];
  return unique(paths).filter((path) => tree.find(sourcePathOf(folder, path))?.isFolder === false);
}

/** A hook's or a server's command, and the text of each file that it names. A program that is not text says nothing. */
export function textOfProgram(
  tree: SourceTree,
  folder: string,
  { command = "", args = [], env }: HookHandler | ServerConfig,
): string {
  const line = [command, ...args, ...Object.values(env ?? {})].join("\n");
  const scripts = namedFiles(tree, folder, line).map(
    (path) => probe(() => tree.text(tree.find(sourcePathOf(folder, path)) as Node)) ?? "",
  );
  return [line, ...scripts].join("\n");
}

/** Gives the programs of a client's folder what they had from the project around it, and from its settings. */
function withProjectParts(tree: SourceTree, given: Package, diagnostics: Diagnostic[]): Package {
  const { pkg, projectFiles } = withProjectScripts(tree, given, diagnostics);
  const copies = [...projectFiles, ...moduleScope(tree, parentOf(pkg.folder), projectFiles)].map((file) => ({
    ...file,
    path: child(PROJECT_COPY, file.path),
  }));
  return withInheritedVariables(tree, { ...pkg, files: [...pkg.files, ...copies] }, diagnostics);
}

/**
 * Notes what each hook mentions of the hook protocol. A guard that imports a dependency is set to block when it fails:
 * node_modules never ships, and it would otherwise let every call through.
 */
export function withScriptFacts(tree: SourceTree, given: Package, diagnostics: Diagnostic[]): Package {
  const pkg = given.origin === "client-folder" ? withProjectParts(tree, given, diagnostics) : given;
  const inHook = (hook: Hook): Hook => {
    const { event, file, handler, native } = hook;
    if (native?.rules) return hook;
    const text = textOfProgram(tree, pkg.folder, handler);
    const mentions = {
      // A translator answers for a script of another protocol, and passes on only these words.
      protocolWords: protocolWordsIn(text).filter((word) => !native || /^(ask|continue|transcript_path)$/.test(word)),
      hyphenatedNames: hyphenatedNamesIn(text),
      pluginServers: pluginServersIn(text),
      optionVariables: unique(text.match(new RegExp(`${OPTION_VARIABLE_PREFIX}\\w+`, "g")) ?? []),
    };
    const manifest = probe(() => readManifest(tree, child(pkg.folder, "package.json")));
    const imports: string[] = text.match(/(?<=\b(?:from|import|require)[ (]{1,3}["'])(@[\w.-]+\/)?[\w.-]+/g) ?? [];
    const missing = Object.keys(manifest?.data.dependencies ?? {}).filter((name) => imports.includes(name));
    if (missing.length === 0) return { ...hook, mentions };
    const isGuard = event === "PreToolUse";
    const message = `The ${event} hook imports ${missing.join(" and ")}, and node_modules does not ship.${isGuard ? " Wherever it fails, it refuses the call." : ""}`;
    diagnostics.push(diagnostic("script-missing", message, { file, hook: event, hint: "Bundle the hook's script." }));
    return { ...hook, mentions, handler: isGuard ? { ...handler, onFailure: "block" } : handler };
  };
  return mapHooks(pkg, (hooks) => hooks.map(inHook));
}

/**
 * Node goes by the nearest package.json to tell CommonJS from an ES module, and above an output that is the user's.
 * So a package with scripts and no package.json gets one, with the `type` that held in the source.
 */
export function moduleScope(tree: SourceTree, folder: string, files: Resource[]): Resource[] {
  const path = "package.json";
  const mayRunOnNode = (file: Resource): boolean =>
    /\.[jt]s$/.test(file.path) || (file.executable && !/\.\w+$/.test(file.path));
  if (!files.some(mayRunOnNode) || files.some((file) => file.path === path)) return [];
  const nearest = lineage(folder).find((above) => tree.find(child(above, path)));
  const data = nearest === undefined ? undefined : probe(() => readManifest(tree, child(nearest, path)))?.data;
  const content = isRecord(data) && data.type === "module" ? '{ "type": "module" }\n' : "{}\n";
  return [generatedFile(path, content)];
}
