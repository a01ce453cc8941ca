// The public API. Nothing here prints or exits.
export { build } from "./build/index.ts";
export type { BuildOptions, BuildResult, TargetSummary } from "./build/types.ts";
export { type Watcher, type WatchOptions, watch } from "./build/watch.ts";
export type { TargetCost } from "./check/cost.ts";
export { type CheckOptions, type CheckResult, check } from "./check/index.ts";
export { type EvalOptions, type EvalResult, evaluate } from "./eval/index.ts";
export { htmlReport, junitReport } from "./eval/reports.ts";
export { type ExecOptions, type ExecResult, exec } from "./exec/index.ts";
export type { StepResult } from "./exec/run.ts";
export { type InitOptions, type InitResult, init } from "./init/index.ts";
export {
  type InstalledResult,
  type InstallOptions,
  type InstallResult,
  install,
  listInstalled,
  type UninstallOptions,
  type UpdateOptions,
  uninstall,
  update,
} from "./install/index.ts";
export { type ListedSkill, type ListOptions, type ListResult, list } from "./list/index.ts";
export type { Code, Severity } from "./model/catalogue.ts";
export { type Diagnostic, type Outcome, SkillcError } from "./model/diagnostic.ts";
export { type PublishOptions, type PublishResult, publish } from "./publish/index.ts";
export { type RenderOptions, type RenderResult, render } from "./render/index.ts";
export { createSession, type Session, type SessionOptions } from "./session/index.ts";
export { type PruneResult, pruneSessions, removeSession } from "./session/prune.ts";
export { type RunOptions, type RunResult, run } from "./session/run.ts";
export { type VerifyOptions, type VerifyResult, verify } from "./verify/index.ts";
export type { Finding as VerifiedSkill } from "./verify/probe.ts";
