import type { TargetOptions } from "../../model/adapter.ts";
import type { TokenUsage, ToolCall } from "../../model/client.ts";

export interface AskOptions extends Pick<TargetOptions, "providers"> {
  /** Seconds for each run of a client. Defaults to 600. */
  timeout?: number;
  /** How many clients run at once. Defaults to 4. */
  concurrency?: number;
  /** Ends every client that runs. */
  signal?: AbortSignal;
}

export interface StepResult {
  name: string;
  target: string;
  /** `skipped` means that a step it needs did not finish. */
  status: "running" | "done" | "failed" | "skipped";
  answer?: string;
  error?: string;
  toolCalls?: ToolCall[];
  usage?: TokenUsage;
  seconds?: number;
}

export interface RunOptions extends AskOptions {
  /** Called when a step starts, and when it ends. */
  onStep?: (step: StepResult) => void;
}
