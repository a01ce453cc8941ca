// Bundler plugins shared by the build and the test runner.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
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

/** The licence texts of the packages that these modules belong to. */
export function licenceNotices(moduleIds: Iterable<string>): string {
  const folders = [...moduleIds].flatMap((id) => /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/.exec(id)?.[0] ?? []);
  const texts = [...new Set(folders)].sort().map((folder) => {
    const { name, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
    return `## ${name} (${license})\n\n${file ? readFileSync(join(folder, file), "utf8") : ""}`;
  });
  return texts.join("\n");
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
    return { code: `export default ${JSON.stringify(script)};`, moduleType: "js" };
  },
};
