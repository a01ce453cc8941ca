import type { Adapter } from "../../adapter.ts";
import { text } from "../../body/segments.ts";
import { type Limit, limiter } from "../../launch/pool.ts";
import type { User } from "../../model/client.ts";
import { type Diagnostic, explain } from "../../model/diagnostic.ts";
import type { Source } from "../../model/package.ts";
import type { Skill, Step } from "../../model/skill.ts";
import { fill, leftOver } from "../render/fill.ts";
import { type Input, typedForm } from "../render/input.ts";
import { DEFAULT_CONCURRENCY } from "./ask.ts";
import { callSkill } from "./call.ts";
import { skillForStep } from "./steps.ts";
import type { RunOptions, StepResult } from "./types.ts";

interface Context {
  source: Source;
  original: Skill;
  /** The variant of `original` for the calling client. */
  skill: Skill;
  input: Input;
  user: User;
  options: RunOptions;
}

/** Runs the steps of one skill. Each step starts as soon as its dependencies are done. */
export class Run {
  readonly diagnostics: Diagnostic[] = [];
  private readonly started = new Map<string, Promise<StepResult>>();
  private readonly results = new Map<string, string>();
  private readonly limit: Limit;
  private readonly context: Context;

  constructor(context: Context) {
    this.context = context;
    this.limit = limiter(context.options.concurrency ?? DEFAULT_CONCURRENCY);
  }

  start(step: Step, adapter: Adapter): Promise<StepResult> {
    const running = Promise.all(step.dependsOn.map((name) => this.started.get(name))).then(() =>
      this.limit(() => this.perform(step, adapter)),
    );
    this.started.set(step.name, running);
    return running;
  }

  private readySkill(step: Step): { ready: Skill; typed: string } {
    const { skill, input } = this.context;
    if (skill.orchestration) return { ready: skillForStep(skill, step, input, this.results), typed: "" };
    // Native text has the client's own placeholders, which only the client can fill.
    if (skill.type === "native") return { ready: skill, typed: typedForm(input) };
    return { ready: fill({ ...skill, body: [...skill.body, text(leftOver(skill, input))] }, input), typed: "" };
  }

  private async perform(step: Step, adapter: Adapter): Promise<StepResult> {
    const { source, original, user, options } = this.context;
    const { name } = step;
    const report = (result: Omit<StepResult, "name" | "target">): StepResult => {
      const whole = { name, target: adapter.id, ...result };
      options.onStep?.(whole);
      return whole;
    };
    if (options.signal?.aborted || !step.dependsOn.every((need) => this.results.has(need)))
      return report({ status: "skipped" });
    report({ status: "running" });
    try {
      const { ready, typed } = this.readySkill(step);
      const { answer, error, toolCalls, usage, seconds, diagnostics } = await callSkill(
        source,
        original,
        ready,
        typed,
        adapter,
        user,
        options,
      );
      this.diagnostics.push(...diagnostics.filter(({ file, skill }) => file === original.file || !skill));
      if (error === undefined) this.results.set(name, answer);
      return report({
        ...(error === undefined ? { status: "done", answer } : { status: "failed", error }),
        toolCalls,
        usage,
        seconds,
      });
    } catch (error) {
      return report({
        status: "failed",
        error: explain(error)
          .map(({ message }) => message)
          .join(" "),
      });
    }
  }
}
