import { chmodSync } from "node:fs";
import { join } from "node:path";
import { defineConfig, type Plugin } from "rolldown";
import { licenceNotices, scripts, templates } from "./plugins.ts";

/** gray-matter is given our own YAML engine, so its default one need not be loaded. */
const withoutJsYaml: Plugin = {
  name: "without-js-yaml",
  resolveId: (id) => (id === "js-yaml" ? "\0js-yaml" : null),
  load: (id) => (id === "\0js-yaml" ? "exports.safeLoad = exports.safeDump = () => {};" : null),
};

/** Bundled packages keep their licence texts. */
const notices: Plugin = {
  name: "notices",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "THIRD-PARTY-LICENSES.md", source: licenceNotices(this.getModuleIds()) });
  },
};

const shared = {
  platform: "node",
  // The ES module builds of these packages let the bundler drop what is not used.
  resolve: {
    mainFields: ["module", "main"],
    alias: { yaml: join(process.cwd(), "node_modules/yaml/browser/index.js") },
  },
  checks: { eval: false, ineffectiveDynamicImport: false },
} as const;
const plugins = [templates, scripts, withoutJsYaml];

export default defineConfig([
  {
    ...shared,
    input: "src/index.ts",
    plugins: [...plugins, notices],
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
