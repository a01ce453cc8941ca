// What a package's hooks and servers need of its files, beyond the files themselves.
import { isRecord, unique } from "../model/collections.ts";
import { attempt, type Diagnostic, diagnostic } from "../model/diagnostic.ts";
import { sha256 } from "../model/hash.ts";
import { hyphenatedNamesIn, protocolWordsIn } from "../model/hook-fields.ts";
import type { Hook, Package, Resource } from "../model/package.ts";
import { child, lineage } from "../model/paths.ts";
import { allHooks, mapHooks } from "../model/variants.ts";
import { readManifest } from "./manifests.ts";
import type { Node, SourceTree } from "./tree.ts";

/** The files of the package whose path stands in a text, after a slash or alone in quotes. */
export function namedFiles(tree: SourceTree, folder: string, text: string): string[] {
  // What follows the project's or the home's folder is not the package's, even where the two are one.
  const own = text.replace(/(~|\$\{?(CLAUDE_PROJECT_DIR|HOME|PWD)\}?)["']?\/\S*/g, "");
  const paths = own.match(/(?<=[}"')]\/|["'])[\p{L}\p{N}_.@+-][\p{L}\p{N}_./@+-]{0,1000}/gu) ?? [];
  return unique(paths).filter((path) => tree.find(child(folder, path))?.isFolder === false);
}

/** Notes what each hook's command, and each file that it names, mentions of the hook protocol. */
export function withMentions(tree: SourceTree, pkg: Package): Package {
  const inHook = (hook: Hook): Hook => {
    const { command = "", args = [] } = hook.handler;
    const line = [command, ...args].join("\n");
    // A program that is not text mentions nothing.
    const scripts = namedFiles(tree, pkg.folder, line).map(
      (path) => attempt([], () => tree.text(tree.find(child(pkg.folder, path)) as Node)) ?? "",
    );
    const text = [line, ...scripts].join("\n");
    return { ...hook, mentions: { protocolWords: protocolWordsIn(text), hyphenatedNames: hyphenatedNamesIn(text) } };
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
  const data = nearest === undefined ? undefined : attempt([], () => readManifest(tree, nearest, [path]))?.data;
  const bytes = Buffer.from(isRecord(data) && data.type === "module" ? '{ "type": "module" }\n' : "{}\n");
  return [{ path, from: "", executable: false, size: bytes.length, hash: sha256(bytes), bytes }];
}

/** node_modules never ships, and a guard that fails to import a dependency lets the call through. */
export function missingDependencies(tree: SourceTree, pkg: Package): Diagnostic[] {
  const hook = allHooks(pkg).find(({ handler }) => /PLUGIN_ROOT.*\.[cm]?[jt]s\b/.test(JSON.stringify(handler)));
  const manifest = hook && attempt([], () => readManifest(tree, pkg.folder, ["package.json"]));
  const names = Object.keys(manifest?.data.dependencies ?? {});
  if (!hook || names.length === 0) return [];
  const message = `node_modules does not ship, so a hook that imports ${names.join(" or ")} fails, and guards nothing.`;
  return [
    diagnostic("script-missing", message, {
      file: manifest?.file,
      hook: hook.event,
      hint: "Bundle the hook's script.",
    }),
  ];
}
