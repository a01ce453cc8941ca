// The Gemini API.
import { eventStream, jsonReply } from "../../src/launch/events.ts";
import type { Protocol } from "../../src/model/client.ts";

function candidate(parts: unknown[]): Record<string, unknown> {
  return {
    candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts } }],
    usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
  };
}

/** Side calls choose a model, or who speaks next. This one answer serves them all. */
const VERDICT = {
  complexity_score: 1,
  complexity_reasoning: "",
  reasoning: "",
  model_choice: "flash",
  next_speaker: "user",
};

export const protocol: Protocol = {
  isTurn: (url) => url.includes(":streamGenerateContent"),
  other(url) {
    if (url.includes(":countTokens")) return jsonReply({ totalTokens: 1 });
    return url.includes(":generateContent") ? jsonReply(candidate([{ text: JSON.stringify(VERDICT) }])) : undefined;
  },
  turn: (reply) =>
    eventStream([
      candidate(
        typeof reply === "string"
          ? [{ text: reply }]
          : reply.map(({ name, input }) => ({ functionCall: { name, args: input } })),
      ),
    ]),
};
