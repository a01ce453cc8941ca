// Bundler plugins shared by the build and the test runner.
import { readFileSync } from "node:fs";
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

/** `import text from "x.ts?bundle"` gives that program as the text of one dependency-free script. */
export const scripts: Plugin = {
  name: "scripts",
  async load(id) {
    if (!id.endsWith("?bundle")) return null;
    const bundle = await rolldown({ input: id.slice(0, -"?bundle".length), platform: "node" });
    const { output } = await bundle.generate({ format: "cjs", comments: false });
    const script = output[0].code.replace(/^\s*\/\/#(end)?region.*\n/gm, "");
    return { code: `export default ${JSON.stringify(script)};`, moduleType: "js" };
  },
};
