// The public API. Nothing here prints or exits.
export { build } from "./features/build/index.ts";
export type { BuildOptions, BuildResult, SkippedCounts, TargetSummary } from "./features/build/types.ts";
export { type Watcher, type WatchOptions, watch } from "./features/build/watch.ts";
export type { TargetCost } from "./features/check/cost.ts";
export { type CheckOptions, type CheckResult, check } from "./features/check/index.ts";
export { type EvalOptions, type EvalResult, evaluate } from "./features/eval/index.ts";
export { htmlReport, junitReport } from "./features/eval/reports.ts";
export { type ExecOptions, type ExecResult, exec } from "./features/exec/index.ts";
export type { StepResult } from "./features/exec/types.ts";
export { type InitOptions, type InitResult, init } from "./features/init/index.ts";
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
} from "./features/install/index.ts";
export { type ListedSkill, type ListOptions, type ListResult, list } from "./features/list/index.ts";
export type { ListedFile } from "./features/list/types.ts";
export { type PublishOptions, type PublishResult, publish } from "./features/publish/index.ts";
export { type RenderOptions, type RenderResult, render } from "./features/render/index.ts";
export { createSession, type Session, type SessionOptions } from "./features/session/index.ts";
export { type PruneResult, pruneSessions, removeSession } from "./features/session/prune.ts";
export { type RunOptions, type RunResult, run } from "./features/session/run.ts";
export { type VerifyOptions, type VerifyResult, verify } from "./features/verify/index.ts";
export type { Comparison, Difference, Finding as VerifiedSkill } from "./features/verify/types.ts";
export type { Code, Severity } from "./model/catalogue.ts";
export { type Diagnostic, type Outcome, SkillcError } from "./model/diagnostic.ts";
