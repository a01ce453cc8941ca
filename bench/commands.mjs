// Times every command that needs no client, through the binary and through the library.
// Usage: npm run bench:commands -- [folder of skills] [--sizes 14,1810] [--only build]
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import fs from "fs-extra";
import * as skillc from "../lib/index.js";
import { writeSkills } from "./corpus.mjs";
import { BINARY, envFor, median, printHead, printRow, SCRATCH, timeNode } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: "string", default: "14,1810" }, only: { type: "string", default: "" } },
});
const sizes = values.sizes.split(",").map(Number);
const isWanted = (name) => name.startsWith(values.only);
const targets = ["claude", "codex", "gemini"];
const session = (target) => (options) => skillc.createSession({ ...options, target });
const install = (options) => skillc.install({ ...options, targets });

/** Each command: its arguments after the source, its library call, and what has to be there first. */
const COMMANDS = {
  build: { args: (source) => ["build", source], call: skillc.build },
  list: { args: (source) => ["list", source], call: skillc.list },
  check: { args: (source) => ["check", source], call: skillc.check },
  render: { args: (source, skill) => ["render", skill, "input", "-s", source], call: skillc.render },
  ...Object.fromEntries(
    targets.map((target) => [
      `home, ${target}`,
      { args: (source) => ["home", source, "-t", target], call: session(target) },
    ]),
  ),
  publish: { args: (source) => ["publish", source], call: skillc.publish },
  "publish --archives": {
    args: (source) => ["publish", source, "--archives"],
    call: (options) => skillc.publish({ ...options, archives: true }),
  },
  install: { args: (source) => ["install", source, "-t", targets.join()], call: install },
  "update, unchanged": { before: install, args: () => ["update"], call: skillc.update },
  uninstall: {
    before: install,
    args: () => ["uninstall", "bench"],
    call: (options) => skillc.uninstall({ ...options, packages: ["bench"] }),
  },
};

const sources = sizes.map((size) => {
  const source = join(SCRATCH, `source-${size}`);
  writeSkills(join(source, "skills"), size, positionals[0]);
  writeFileSync(join(source, "skillc.yaml"), "name: bench\nversion: 1.0.0\n");
  return { source, skill: fs.readdirSync(join(source, "skills"))[0], rounds: size < 200 ? 9 : size < 5000 ? 3 : 1 };
});

async function timed(work) {
  const start = performance.now();
  const result = await work();
  if (result?.ok === false)
    throw new Error(JSON.stringify(result.diagnostics.find(({ severity }) => severity === "error")));
  return performance.now() - start;
}

async function measure({ before, args, call }, { source, skill, rounds }, isLibrary) {
  const times = [];
  for (let round = 0; round < rounds; round++) {
    const cwd = fs.mkdtempSync(join(SCRATCH, "project-"));
    const options = { source, skill, cwd, env: envFor(`${cwd}-home`) };
    await before?.(options);
    times.push(isLibrary ? await timed(() => call(options)) : timeNode([BINARY, ...args(source, skill)], cwd));
  }
  return median(times);
}

/** From a save to the end of the build that it causes. */
async function measureWatch({ source, skill }) {
  const file = join(source, "skills", skill, "SKILL.md");
  let onBuild = () => {};
  const watcher = await skillc.watch({ source, out: `${source}-watched`, onBuild: (result) => onBuild(result) });
  const times = [];
  for (let round = 0; round < 15; round++) {
    await sleep(100);
    const built = new Promise((resolve) => {
      onBuild = resolve;
    });
    writeFileSync(file, `${readFileSync(file, "utf8")}\nOne more line.`);
    times.push(await timed(() => built));
  }
  await watcher.close();
  return median(times);
}

/** What the bridge adds to a tool call, with a hook that does nothing. */
async function measureBridge() {
  const source = join(SCRATCH, "hooked");
  fs.outputJsonSync(join(source, "hooks/hooks.json"), { PreToolUse: [{ hooks: [{ command: "true" }] }] });
  await skillc.build({ source, out: `${source}-out`, env: envFor(SCRATCH) });
  const folder = join(`${source}-out`, "codex/skillc/hooked");
  const bridge = [join(folder, "bridge.cjs"), fs.readdirSync(join(folder, "programs"))[0].replace(/\.json$/, "")];
  const input = JSON.stringify({ cwd: SCRATCH, tool_name: "Bash", tool_input: { command: "ls" } });
  const starts = (args) => Math.round(median(Array.from({ length: 31 }, () => timeNode(args, SCRATCH, { input }))));
  writeFileSync(join(SCRATCH, "empty.cjs"), "");
  console.log(`\nOne hook through the bridge: ${starts(bridge)} ms. An empty script: ${starts(["empty.cjs"])} ms.`);
}

printHead("Command", ...sizes.flatMap((size) => [`${size} skills, binary`, `${size} skills, library`]));
if (isWanted("watch")) {
  const cells = [];
  for (const source of sources) cells.push("", await measureWatch(source));
  printRow("watch, one edit", ...cells);
}
for (const [name, command] of Object.entries(COMMANDS).filter(([name]) => isWanted(name))) {
  const cells = [];
  for (const source of sources) cells.push(await measure(command, source, false), await measure(command, source, true));
  printRow(name, ...cells);
}
if (isWanted("bridge")) await measureBridge();
