import type { TokenUsage, ToolCall } from "../../model/client.ts";

export interface CheckOutcome {
  label: string;
  /** Null where it cannot be observed. */
  passed: boolean | null;
  detail?: string;
}

export interface Trial {
  /** `unobservable` means that no check failed, but a trigger could not be observed. It does not count as a pass. */
  status: "passed" | "failed" | "error" | "unobservable";
  answer: string;
  error?: string;
  checks: CheckOutcome[];
  toolCalls: ToolCall[];
  usage?: TokenUsage;
  seconds: number;
}
