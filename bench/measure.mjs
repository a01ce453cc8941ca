import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { dirname, join } from "node:path";

export const BINARY = join(import.meta.dirname, "../lib/cli/skillc.cjs");
export const SCRATCH = mkdtempSync(join(tmpdir(), "skillc-bench-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true, force: true }));

/** An environment built from nothing, with telemetry off. */
export function envFor(home) {
  return {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    HOME: home,
    TMPDIR: SCRATCH,
    CI: "1",
    DO_NOT_TRACK: "1",
    DISABLE_TELEMETRY: "1",
  };
}

/** Milliseconds for one run of Node with these arguments. */
export function timeNode(args, cwd, options = {}) {
  const start = performance.now();
  const { status, stderr } = spawnSync(process.execPath, args, {
    cwd,
    env: envFor(`${cwd}-home`),
    maxBuffer: 2 ** 30,
    ...options,
  });
  if (status !== 0) throw new Error(`${args.join(" ")} ended with ${status}: ${stderr}`);
  return performance.now() - start;
}

/** Peak resident memory in MB. */
export function peakMemory(args, cwd) {
  const report = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";
  const { stderr } = spawnSync(process.execPath, ["--import", report, ...args], {
    cwd,
    env: envFor(`${cwd}-home`),
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return Math.round(Number(/peak (\d+)/.exec(stderr)[1]) / 1024);
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export function printRow(...cells) {
  console.log(
    `| ${cells.map((cell) => (typeof cell === "number" ? Math.round(cell).toLocaleString("en") : cell)).join(" | ")} |`,
  );
}

export function printHead(...cells) {
  console.log(`\nNode ${process.version}, ${cpus().length} × ${cpus()[0].model}. Medians, in milliseconds.\n`);
  printRow(...cells);
  console.log(`|${"---|".repeat(cells.length)}`);
}
