// Times `skillc build` beside its peers. Usage: npm run bench -- [folder of skills] [--sizes 1,181,1810]
import { execSync, spawnSync } from "node:child_process";
import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import fs from "fs-extra";
import { writeSkills } from "./corpus.mjs";
import { BINARY, median, peakMemory, printHead, printRow, SCRATCH, timeNode } from "./measure.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { sizes: { type: "string", default: "1,181,1810" } },
});
if (Number.parseInt(process.versions.node, 10) < 22) throw new Error("The peers need Node 22 or later.");
const PEERS = join(import.meta.dirname, "peers");
execSync("npm ls || npm ci --ignore-scripts", { cwd: PEERS, stdio: "ignore" });
const peer = (name, args) => [realpathSync(join(PEERS, "node_modules/.bin", name)), ...args.split(" ")];

const TOOLS = [
  { name: "skillc", input: "skills", args: [BINARY, "build"] },
  { name: "ruler", input: ".ruler/skills", args: peer("ruler", "apply --agents claude,codex,gemini-cli --local-only") },
  {
    name: "skills",
    input: "src/skills",
    args: peer("skills", "add ./src -s * -a claude-code codex gemini-cli --copy -y"),
  },
  { name: "rulesync", input: ".rulesync/skills", args: peer("rulesync", "generate -t claudecode,codexcli -f skills") },
];

/** A new project for every first run, so that no tool pays for the deletion of another's files. */
function project({ name, input }, skills) {
  const cwd = fs.mkdtempSync(join(SCRATCH, `${name}-`));
  fs.copySync(skills, join(cwd, input));
  if (name === "ruler") fs.outputFileSync(join(cwd, ".ruler/AGENTS.md"), "# Rules\n");
  fs.ensureDirSync(`${cwd}-home`);
  spawnSync("sync");
  return cwd;
}

printHead("Skills", "Run", ...TOOLS.map(({ name }) => name), "Against the fastest peer", "Peak memory");
for (const size of values.sizes.split(",").map(Number)) {
  const skills = join(SCRATCH, `input-${size}`);
  writeSkills(skills, size, positionals[0]);
  const times = TOOLS.map(() => ({ first: [], unchanged: [] }));
  // The tools take turns, so that a slow spell of the machine hits them all.
  for (let round = 0; round < (size < 50 ? 15 : size < 500 ? 7 : 3); round++) {
    for (const [index, tool] of TOOLS.entries()) {
      const cwd = project(tool, skills);
      for (const run of ["first", "unchanged"]) times[index][run].push(timeNode(tool.args, cwd));
      const made = readdirSync(cwd, { recursive: true }).filter((path) =>
        /claude.skills.*SKILL\.md$/.test(path),
      ).length;
      if (made < size) throw new Error(`${tool.name} wrote ${made} of ${size} skills.`);
    }
  }
  const cwd = project(TOOLS[0], skills);
  for (const run of ["first", "unchanged"]) {
    const [own, ...others] = times.map((one) => median(one[run]));
    printRow(
      size,
      run,
      own,
      ...others,
      `${(Math.min(...others) / own).toFixed(1)}x`,
      `${peakMemory(TOOLS[0].args, cwd)} MB`,
    );
  }
}
