#!/usr/bin/env node
// Checks the npm package in the current folder. Exits with 1 if it is not ready to release.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

const read = (file) => (existsSync(file) ? readFileSync(file, "utf8") : "");

function gitPrintsNothing(...args) {
  const { status, stdout } = spawnSync("git", args, { encoding: "utf8" });
  return status === 0 && stdout.trim() === "";
}

const { version = "" } = JSON.parse(read("package.json") || "{}");
const headings = read("CHANGELOG.md").match(/^#.*/gm) ?? [];
const checks = {
  version: /^\d+\.\d+\.\d+/.test(version),
  changelog: headings.some((heading) => heading.split(/[\s[\]]+v?/).includes(version)),
  "clean-tree": gitPrintsNothing("status", "--porcelain"),
  "new-tag": gitPrintsNothing("tag", "--list", `v${version}`),
};

for (const [name, passed] of Object.entries(checks)) console.log(`${passed ? "ok  " : "FAIL"} ${name}`);
process.exitCode = Object.values(checks).every(Boolean) ? 0 : 1;
