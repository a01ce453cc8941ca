import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { ADAPTERS, requireUniqueNames } from "../src/registry.ts";
import { REPO, snapshot } from "./support/files.ts";

const LAYERS = [
  "model util",
  "bridge",
  "body",
  "files",
  "read",
  "normalize",
  "gather",
  "resolve",
  "write",
  "emit",
  "launch",
  "remote",
  "adapter.ts",
  "adapters",
  "registry.ts",
  "pipeline.ts",
  "features/shared",
  "features/session",
  "features/render",
  "features/exec",
  "features",
  "index.ts",
  "cli",
];
const FILES = ["src", "adapters"].flatMap((root) =>
  Object.entries(snapshot(join(REPO, root))).map(([path, text]) => [`${root}/${path}`, text]),
);
const layerOf = (path) =>
  LAYERS.findIndex((names) => names.split(" ").some((name) => `${path.replace(/^src\//, "")}/`.startsWith(`${name}/`)));
const importsOf = (path, text) =>
  [...text.matchAll(/(?:from |import\()"(\.[^"]*\.ts)/g)].map(([, name]) => posix.join(path, "..", name));

test("imports go one way, and one file knows the registry", () => {
  const imports = FILES.flatMap(([path, text]) => importsOf(path, text).map((target) => [path, target]));
  expect(FILES.map(([path]) => path).filter((path) => layerOf(path) < 0)).toEqual([]);
  expect(imports.filter(([path, target]) => layerOf(target) > layerOf(path))).toEqual([]);
  expect(imports.filter(([path, target]) => path.startsWith("src") && target.startsWith("adapters"))).toEqual([
    ["src/registry.ts", "adapters/index.ts"],
  ]);
});

const linesWith = (pattern, isSearched = () => true) =>
  FILES.filter(([path]) => isSearched(path)).flatMap(([path, text]) =>
    text.split("\n").flatMap((line) => (pattern.test(line) ? `${path}: ${line.trim()}` : [])),
  );

test("outside the bridge, src holds no client's name or spelling", () => {
  const spelling = /claude|codex|gemini|anthropic|openai|\$ARGUMENTS|\{\{args\}\}|extensionPath/i;
  expect(linesWith(spelling, (path) => path.startsWith("src") && !path.startsWith("src/bridge/"))).toEqual([]);
});

test("the stages between a source's files and the writer do not touch the disk", () => {
  const stage = /^src\/(model|body|read|normalize|gather|resolve|emit)\/|^adapters\/\w+\/reader\.ts/;
  expect(linesWith(/"(node:fs|fs-extra|node:child_process)|files\/system\.ts/, (path) => stage.test(path))).toEqual([]);
});

test("two adapters cannot claim one name or alias", () => {
  expect(() => requireUniqueNames([...ADAPTERS, { id: "cursor", aliases: [] }])).toThrow('"cursor"');
  expect(() => requireUniqueNames([...ADAPTERS, { id: "new", aliases: ["codex"] }])).toThrow('"codex"');
});
