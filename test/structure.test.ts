import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { REPO, snapshot } from "./support/files.ts";

const LAYERS = [
  "model",
  "bridge",
  "read",
  "normalize",
  "write",
  "adapt",
  "launch",
  "fetch",
  "adapters",
  "compile",
  "session",
  "render",
  "exec",
  "build list check init verify publish install eval",
  "index.ts",
  "cli",
];
const FILES = ["src", "adapters"].flatMap((root) =>
  Object.entries(snapshot(join(REPO, root))).map(([path, text]) => [`${root}/${path}`, text]),
);
const layerOf = (path) =>
  LAYERS.findIndex((names) => names.split(" ").includes(path.split("/")[path.startsWith("src") ? 1 : 0]));
const importsOf = (path, text) =>
  [...text.matchAll(/(?:from |import\()"(\.[^"]*\.ts)/g)].map(([, name]) => posix.join(path, "..", name));

test("imports go one way, and one file knows the registry", () => {
  const imports = FILES.flatMap(([path, text]) => importsOf(path, text).map((target) => [path, target]));
  expect(FILES.map(([path]) => path).filter((path) => layerOf(path) < 0)).toEqual([]);
  expect(imports.filter(([path, target]) => layerOf(target) > layerOf(path))).toEqual([]);
  expect(imports.filter(([path, target]) => path.startsWith("src") && target.startsWith("adapters"))).toEqual([
    ["src/compile/targets.ts", "adapters/index.ts"],
  ]);
});

test("no code in src holds a client's id", () => {
  expect(
    FILES.filter(([path, text]) => path.startsWith("src") && /["'`](claude|codex|gemini)["'`]/.test(text)).map(
      ([path]) => path,
    ),
  ).toEqual([]);
});
