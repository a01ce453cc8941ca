// One run of one case on one client.
import { dirname, join } from "node:path";
import fs from "fs-extra";
import type { Adapter } from "../../adapter.ts";
import type { Client, ToolCall, User } from "../../model/client.ts";
import type { Source } from "../../model/package.ts";
import type { Exposure } from "../../model/plan.ts";
import type { Skill } from "../../model/skill.ts";
import { clientOf } from "../../registry.ts";
import { withScratch } from "../../write/scratch.ts";
import { ask, timeoutMsOf } from "../exec/ask.ts";
import type { AskOptions } from "../exec/types.ts";
import { findExposure } from "../shared/exposure.ts";
import type { Case } from "./cases.ts";
import { judge } from "./checks.ts";
import type { CheckOutcome, Trial } from "./types.ts";

function judgeTrigger(
  exposure: Exposure,
  mustTrigger: boolean,
  prompt: string,
  calls: ToolCall[],
  client: Client,
): CheckOutcome {
  const label = `${exposure.skill.id} ${mustTrigger ? "triggers" : "does not trigger"}`;
  const isTriggered = calls.some((call) => client.loads(call, exposure));
  if (!isTriggered && exposure.listing === "text")
    return { label, passed: null, detail: "not observable: its text is in every request" };
  if (!isTriggered && prompt.split(/\s/).includes(exposure.typed ?? " "))
    return { label, passed: null, detail: "not observable: the prompt calls it by name" };
  return {
    label,
    passed: isTriggered === mustTrigger,
    detail: isTriggered === mustTrigger ? undefined : mustTrigger ? "missed trigger" : "false trigger",
  };
}

export function runTrial(
  evalCase: Case,
  skills: Map<string, Skill>,
  source: Source,
  adapter: Adapter,
  user: User,
  options: AskOptions,
): Promise<Trial> {
  return withScratch(async (workspace) => {
    const client = await clientOf(adapter);
    for (const [path, content] of Object.entries(evalCase.files)) fs.outputFileSync(join(workspace, path), content);
    const inWorkspace = { ...user, cwd: workspace, env: { ...user.env, ...client.scratchEnv } };
    const { answer, error, toolCalls, usage, seconds, plan } = await ask(
      source,
      adapter,
      inWorkspace,
      () => evalCase.prompt,
      options,
    );
    if (error !== undefined) return { status: "error", answer, error, checks: [], toolCalls, usage, seconds };

    const checks = [...evalCase.expected].flatMap(([name, mustTrigger]) => {
      const exposure = findExposure(plan, skills.get(name) as Skill);
      return exposure ? judgeTrigger(exposure, mustTrigger, evalCase.prompt, toolCalls, client) : [];
    });
    const forScript = {
      cwd: dirname(join(source.root, evalCase.file)),
      env: { ...user.env, SKILLC_WORKSPACE: workspace },
      signal: options.signal,
      timeoutMs: timeoutMsOf(options),
    };
    for (const check of evalCase.checks) checks.push(...(await judge(check, answer, forScript)));
    const status = checks.some(({ passed }) => passed === false)
      ? "failed"
      : checks.some(({ passed }) => passed === null)
        ? "unobservable"
        : "passed";
    return { status, answer, checks, toolCalls, usage, seconds };
  });
}
