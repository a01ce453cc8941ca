import type { HttpReply } from "../model/client.ts";

/** Server-sent events, each named by its `type` if it has one. */
export function eventStream(events: Record<string, unknown>[]): HttpReply {
  const body = events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");
  return { type: "text/event-stream", body };
}

export function jsonReply(value: unknown): HttpReply {
  return { type: "application/json", body: JSON.stringify(value) };
}

/** The token counts of an event, in the form that all three APIs use. */
export function usageOf(counts: unknown, alsoInput: string[] = []): { input: number; output: number } | undefined {
  if (!counts) return undefined;
  const read = (key: string): number => Number((counts as Record<string, unknown>)[key] ?? 0);
  return {
    input: ["input_tokens", ...alsoInput].reduce((sum, key) => sum + read(key), 0),
    output: read("output_tokens"),
  };
}
