// The Responses API.
import { eventStream } from "../../src/launch/events.ts";
import type { Protocol } from "../../src/model/client.ts";

export const protocol: Protocol = {
  isTurn: (url) => url.endsWith("/responses"),
  turn(reply, id) {
    const items =
      typeof reply === "string"
        ? [{ type: "message", role: "assistant", id: `msg_${id}`, content: [{ type: "output_text", text: reply }] }]
        : reply.map(({ name, namespace, input }, index) => ({
            name,
            namespace,
            call_id: `call_${id}_${index}`,
            // A free-form tool, such as apply_patch, takes text.
            ...(typeof input === "string"
              ? { type: "custom_tool_call", input }
              : { type: "function_call", arguments: JSON.stringify(input) }),
          }));
    const usage = { input_tokens: 10, output_tokens: 5, total_tokens: 15 };
    return eventStream([
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id: `resp_${id}`, usage } },
    ]);
  },
};
