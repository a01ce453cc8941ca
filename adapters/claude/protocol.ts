// The Messages API.
import { eventStream, jsonReply } from "../../src/launch/events.ts";
import type { Protocol } from "../../src/model/client.ts";

export const protocol: Protocol = {
  isTurn: (url) => /\/v1\/messages(\?|$)/.test(url),
  other: (url) => (url.includes("/count_tokens") ? jsonReply({ input_tokens: 1 }) : undefined),
  turn(reply, id, { model, stream }) {
    const isText = typeof reply === "string";
    const usage = { input_tokens: 10, output_tokens: 5 };
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, usage };
    const stop_reason = isText ? "end_turn" : "tool_use";
    const blocks = isText
      ? [{ type: "text", text: reply }]
      : reply.map(({ name, input }, index) => ({ type: "tool_use", id: `toolu_${id}_${index}`, name, input }));
    if (!stream) return jsonReply({ ...message, content: blocks, stop_reason });
    return eventStream([
      { type: "message_start", message: { ...message, content: [] } },
      ...blocks.flatMap((block, index) => [
        {
          type: "content_block_start",
          index,
          content_block: "text" in block ? { ...block, text: "" } : { ...block, input: {} },
        },
        {
          type: "content_block_delta",
          index,
          delta:
            "text" in block
              ? { type: "text_delta", text: block.text }
              : { type: "input_json_delta", partial_json: JSON.stringify(block.input) },
        },
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ]);
  },
};
