// Runs one prompt on a client without a terminal, for verify, exec and eval.
import { stripVTControlCharacters } from "node:util";
import type { Client, ClientEvent, Transcript } from "../model/client.ts";
import { isRecord } from "../util/collections.ts";
import { type ProcessOptions, runProcess } from "./process.ts";

export interface HeadlessOptions extends Omit<ProcessOptions, "input"> {
  /** Put before the client's own arguments for a headless run. */
  args: string[];
}

/** The JSON objects in an output that has one on each line. */
export function eventsOf(stdout: string): ClientEvent[] {
  return stdout.split("\n").flatMap((line) => {
    try {
      return [JSON.parse(line)].filter(isRecord);
    } catch {
      return [];
    }
  });
}

export async function runHeadless(
  client: Client,
  prompt: string,
  { args, ...options }: HeadlessOptions,
): Promise<Transcript> {
  const { status, stdout, stderr, stopped } = await runProcess(client.command, [...args, ...client.headless], {
    ...options,
    input: prompt,
  });
  const events = eventsOf(stdout);
  const plain = stripVTControlCharacters(stderr);
  const transcript = client.transcript(events, plain);
  if (stopped)
    return {
      ...transcript,
      error:
        stopped === "timeout" ? `It did not finish in ${(options.timeoutMs ?? 0) / 1000} s.` : "It was interrupted.",
    };
  if ((status === 0 && events.length > 0) || transcript.error) return transcript;
  return {
    ...transcript,
    error:
      plain.trim().split("\n").slice(-3).join("\n") || `${client.command} ended with status ${status}, and no answer.`,
  };
}
