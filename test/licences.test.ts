// Every package is bundled into lib/, so its licence has to ship in the notice there.
import { isBuiltin } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import { UNUSED_DEPENDENCIES } from "../tools/plugins.ts";
import { REPO, read, snapshot } from "./support/files.ts";

const HEADING = /## ([\w@/.-]+) (\d+\.\d+\.\d+\S*) \(/g;
const packagesIn = (text) => [...text.matchAll(HEADING)].map(([, name, version]) => `${name}@${version}`);
const textOf = (folder) => Object.values(snapshot(join(REPO, folder))).join("\n");
const locked = JSON.parse(read(REPO, "package-lock.json")).packages;
const listed = () => packagesIn(read(REPO, "lib/THIRD-PARTY-LICENSES.md"));

test("the notice names each imported package and each of its dependencies, with the installed version", () => {
  const imports = `${textOf("src")}\n${textOf("adapters")}`.matchAll(
    /(?:^import [^;]*from |\b(?:import|require)\()"((?:@[\w-]+\/)?\w[\w.:-]*)/gm,
  );
  // Compiled templates import the Handlebars runtime.
  const names = ["handlebars", ...[...imports].map(([, name]) => name).filter((name) => !isBuiltin(name))];
  expect(names).toEqual(expect.arrayContaining(["cac", "picocolors", "unbash", "zod"]));

  const paths = new Set(names.map((name) => `node_modules/${name}`));
  for (const path of paths) {
    for (const name of Object.keys(locked[path].dependencies ?? {})) {
      const nested = `${path}/node_modules/${name}`;
      if (!UNUSED_DEPENDENCIES.includes(name)) paths.add(nested in locked ? nested : `node_modules/${name}`);
    }
  }
  const expected = [...paths].map((path) => `${path.split("node_modules/").at(-1)}@${locked[path].version}`);
  expect(listed().sort()).toEqual([...new Set(expected)].sort());
});

test("the embedded scripts name their own packages, and the notice has those too", () => {
  const embedded = packagesIn(textOf("lib/cli"));
  expect(embedded).toContain(`ignore@${locked["node_modules/ignore"].version}`);
  expect(listed()).toEqual(expect.arrayContaining(embedded));
});
