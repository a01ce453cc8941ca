import { chmodSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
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

/** Packages that the source loads with `require` where it needs them. The CLI has each in a file that most runs never read. */
const LAZY_PACKAGES = ["markdown-it", "ignore", "yaml"];

const lazyPackages: Plugin = {
  name: "lazy-packages",
  resolveId: (id) => (LAZY_PACKAGES.includes(id) ? { id: `./${id}.cjs`, external: true } : null),
};

/** What every command needs, and what every command that compiles needs. Each more file costs time at the start. */
const CHUNKS = [
  {
    name: "model",
    priority: 1,
    test: /src.model.(?!forms|schemas)|src.util.|src.files.(system|locate|git|disk-files)|src.registry|adapters.(\w+.)?(index|folders)\.ts/,
  },
  {
    name: "compiler",
    test: /src.(pipeline|body.|read.|normalize.|gather.|resolve.|emit.(?!quoting))|adapters.\w+.(reader|target)\.ts/,
  },
];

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
    plugins: [
      lazyPackages,
      ...plugins,
      { name: "executable", writeBundle: () => chmodSync("lib/cli/skillc.cjs", 0o755) },
    ],
    // CommonJS starts faster than ES modules.
    output: {
      dir: "lib/cli",
      format: "cjs",
      codeSplitting: { groups: CHUNKS },
      minify: { mangle: { keepNames: true }, compress: { keepNames: { function: true, class: true } } },
      entryFileNames: "[name].cjs",
      chunkFileNames: "[name]-[hash].cjs",
      comments: false,
    },
  },
  ...LAZY_PACKAGES.map((name) => ({
    platform: shared.platform,
    input: name === "yaml" ? shared.resolve.alias.yaml : createRequire(import.meta.url).resolve(name),
    output: { file: `lib/cli/${name}.cjs`, format: "cjs" as const, minify: true },
  })),
  {
    input: "examples/guarded-repo/server/source.mjs",
    platform: "node",
    output: { file: "examples/guarded-repo/server/todos.mjs", minify: true },
  },
]);
