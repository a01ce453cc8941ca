// Under --acp, Gemini runs no BeforeTool hook. It does run BeforeModel, so a guarded package refuses each request there.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import type { Json } from "../../src/bridge/types.ts";
import { ACP_CHECK } from "./tools.ts";

export const ACP_FLAG = /^--(experimental-?)?acp(=true)?$/i;
export const ACP_PROBLEM = "Gemini CLI runs no hook before a tool call under --acp, so a guard would not hold.";

/** The parent and the arguments of a process. Windows tells neither. */
function describeProcess(pid: number): { parent: number; args: string[] } {
  if (existsSync(`/proc/${pid}/cmdline`)) {
    const parent = /^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
    return { parent: Number(parent), args: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0") };
  }
  const row = spawnSync("ps", ["-ww", "-o", "ppid=,args=", "-p", String(pid)], { encoding: "utf8" }).stdout ?? "";
  // `ps` drops the quotes, so the words of a prompt would look like arguments.
  const [parent, ...args] = row
    .replace(/ (-p|-i|--prompt).*/s, "")
    .trim()
    .split(/\s+/);
  return { parent: Number(parent), args };
}

/** Gemini starts a shell, which starts the bridge. */
function runsUnderAcp(): boolean {
  if (process.platform === "win32") return false;
  const { parent } = describeProcess(process.ppid);
  return parent > 0 && describeProcess(parent).args.some((word) => ACP_FLAG.test(word));
}

/** An editor is not told why a hook refused, so the reason also takes the place of the model's answer. */
export function acpAnswer(packageName: string): Json {
  if (!runsUnderAcp()) return {};
  const reason = `${ACP_PROBLEM} Start it without --acp, or remove ${packageName}.`;
  const llm_response = { candidates: [{ content: { role: "model", parts: [reason] }, finishReason: "STOP" }] };
  return { decision: "deny", reason, hookSpecificOutput: { hookEventName: ACP_CHECK, llm_response } };
}
