import { spawn } from "node:child_process";
import { join } from "node:path";
import { build } from "../../src/index.ts";
import { folder, REPO, snapshot } from "./files.ts";

/** `SKILLC_BINARY` names another build, to show that a test fails on it. */
export const BINARY = process.env.SKILLC_BINARY ?? join(REPO, "lib/cli/skillc.cjs");

/** Builds files, or a folder. `files` is the output without the manifests, and `codes` the diagnostics' codes. */
export async function compile(input, options = {}) {
  const source = typeof input === "string" ? input : folder(input);
  const out = options.out ?? folder({}, "dist");
  const result = await build({ source, out, ...options });
  const files = Object.fromEntries(
    Object.entries(snapshot(out)).filter(([path]) => !path.endsWith(".skillc-manifest.json")),
  );
  return { ...result, source, out, files, codes: codesOf(result) };
}

export function codesOf({ diagnostics }, severity?) {
  return [
    ...new Set(diagnostics.filter((found) => !severity || found.severity === severity).map(({ code }) => code)),
  ].sort();
}

/** Starts a program. The promise also carries the child, for tests that signal it. */
export function start(command, args, { input = "", ...options } = {}) {
  const child = spawn(command, args, options);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  child.stdin.on("error", () => {});
  child.stdin.end(input);
  const done = new Promise((resolve) => child.on("close", (status, signal) => resolve({ status, signal, ...output })));
  return Object.assign(done, { child, output });
}

/** Runs the built binary, with a home of its own and nothing of this machine's environment but PATH. */
export function skillc(args, { env = {}, ...options } = {}) {
  const base = { PATH: process.env.PATH, HOME: env.HOME ?? folder({}, "home") };
  return start(process.execPath, [BINARY, ...args], { cwd: base.HOME, ...options, env: { ...base, ...env } });
}
