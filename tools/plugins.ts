// Bundler plugins shared by the build and the test runner.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import Handlebars from "handlebars";
import { type Plugin, rolldown } from "rolldown";

/** `import render from "x.hbs"` gives a precompiled template. Only HTML and XML escape their values. */
export const templates: Plugin = {
  name: "templates",
  load(id) {
    if (!id.endsWith(".hbs")) return null;
    const options = { noEscape: !/\.(html|xml)\.hbs$/.test(id), knownHelpersOnly: true, preventIndent: true };
    const spec = Handlebars.precompile(readFileSync(id, "utf8"), options);
    const code = `import runtime from "handlebars/runtime.js"; export default runtime.template(${spec});`;
    return { code, moduleType: "js" };
  },
};

/** Dependencies that no bundle holds: the command lines of markdown-it and Handlebars, Handlebars' compiler, and gray-matter's default engine. */
export const UNUSED_DEPENDENCIES = ["argparse", "minimist", "wordwrap", "neo-async", "source-map", "js-yaml"];

function manifestOf(folder: string) {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The folder that Node would load a package from. */
function findPackage(name: string, from: string): string {
  const folder = join(from, "node_modules", name);
  if (existsSync(folder)) return folder;
  if (dirname(from) === from) throw new Error(`The package ${name} is not installed.`);
  return findPackage(name, dirname(from));
}

/**
 * The folders of the packages that these modules belong to, and of their dependencies. Some packages, such as tar, ship
 * with their dependencies inlined, so the bundler never sees those as modules.
 */
function packageFolders(moduleIds: Iterable<string>): string[] {
  const folders = new Set(
    [...moduleIds].flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []),
  );
  for (const folder of folders) {
    for (const name of Object.keys(manifestOf(folder).dependencies ?? {}))
      if (!UNUSED_DEPENDENCIES.includes(name)) folders.add(findPackage(name, folder));
  }
  return [...folders];
}

/** The name, version and licence text of each package that a bundle of these modules holds. */
export function licenceNotices(moduleIds: Iterable<string>): string {
  const notices = packageFolders(moduleIds).map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    if (!file) throw new Error(`The package ${name} has no licence file to ship with it.`);
    return `## ${name} ${version} (${license})\n\n${readFileSync(join(folder, file), "utf8")}`;
  });
  return [...new Set(notices)].sort().join("\n");
}

/** `import text from "x.ts?bundle"` gives that program as the text of one dependency-free script. */
export const scripts: Plugin = {
  name: "scripts",
  async load(id) {
    if (!id.endsWith("?bundle")) return null;
    const input = id.slice(0, -"?bundle".length);
    const bundle = await rolldown({ input, platform: "node" });
    // The script of conditions is nearly all third-party parsers. The others stay readable, as users review them.
    const { output } = await bundle.generate({
      format: "cjs",
      comments: false,
      minify: input.endsWith("conditions.ts"),
    });
    const notices = licenceNotices(output[0].moduleIds).replaceAll("\r", "");
    const code = output[0].code.replace(/^\s*\/\/#(end)?region.*\n/gm, "");
    const script = `${code}\n/* This script holds these packages.\n\n${notices}*/\n`;
    // The outer bundle sees only a string, so it gets the script's modules for its own licence notice.
    const meta = { embeddedModuleIds: output[0].moduleIds };
    return { code: `export default ${JSON.stringify(script)};`, moduleType: "js", meta };
  },
};
