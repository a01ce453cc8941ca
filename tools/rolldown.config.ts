import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "rolldown";
import { licenceNotices, scripts, templates } from "./plugins.ts";

/** gray-matter is given our own YAML engine, so its default one need not be loaded. */
const withoutJsYaml: Plugin = {
  name: "without-js-yaml",
  resolveId: (id) => (id === "js-yaml" ? "\0js-yaml" : null),
  load: (id) => (id === "\0js-yaml" ? "exports.safeLoad = exports.safeDump = () => {};" : null),
};

/** The library and the command line share one licence notice. Each adds its modules, and writes the notice for all so far. */
function noticeWriter(file: string): Plugin {
  const moduleIds: string[] = [];
  return {
    name: "notices",
    buildEnd() {
      for (const id of this.getModuleIds())
        moduleIds.push(id, ...(this.getModuleInfo(id)?.meta.embeddedModuleIds ?? []));
    },
    writeBundle: () => writeFileSync(file, licenceNotices(moduleIds)),
  };
}

const shared = {
  platform: "node",
  // The ES module builds of these packages let the bundler drop what is not used.
  resolve: {
    mainFields: ["module", "main"],
    alias: { yaml: join(process.cwd(), "node_modules/yaml/browser/index.js") },
  },
  checks: { eval: false, ineffectiveDynamicImport: false },
} as const;
const plugins = [templates, scripts, withoutJsYaml, noticeWriter("lib/THIRD-PARTY-LICENSES.md")];

export default defineConfig([
  {
    ...shared,
    input: "src/index.ts",
    plugins,
    output: { dir: "lib", cleanDir: true, comments: false },
  },
  {
    ...shared,
    input: { skillc: "src/cli/skillc.ts" },
    plugins: [...plugins, { name: "executable", writeBundle: () => chmodSync("lib/cli/skillc.cjs", 0o755) }],
    // CommonJS starts faster than ES modules.
    output: {
      dir: "lib/cli",
      format: "cjs",
      // Each file costs time at the start, so what every command needs is kept in one.
      codeSplitting: {
        groups: [{ name: "model", test: /src.model.(?!forms|schemas)|src.util.|src.files.(system|locate)/ }],
      },
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      comments: false,
    },
  },
  {
    input: "examples/guarded-repo/server/source.mjs",
    platform: "node",
    output: { file: "examples/guarded-repo/server/todos.mjs", minify: true },
  },
]);
