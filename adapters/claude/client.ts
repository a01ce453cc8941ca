import { usageOf } from "../../src/launch/events.ts";
import type { Client, ClientEvent, Transcript } from "../../src/model/client.ts";
import { valueAt } from "../../src/util/collections.ts";
import { hooksOff } from "./hooks-off.ts";
import { protocol } from "./protocol.ts";
import { session } from "./session.ts";

function transcript(events: ClientEvent[]): Transcript {
  const result = events.findLast(({ type }) => type === "result");
  const blocks = events.flatMap((event) =>
    event.type === "assistant" ? (valueAt(event, ["message", "content"]) as ClientEvent[]) : [],
  );
  // A plugin that fails to load does not fail the run.
  const problems = events.flatMap(({ plugin_errors }) => (plugin_errors ?? []) as unknown[]);
  const answer = String(result?.result ?? "");
  return {
    answer: result?.is_error ? "" : answer,
    toolCalls: blocks
      .filter(({ type }) => type === "tool_use")
      .map(({ name, input }) => ({ name: String(name), input })),
    usage: usageOf(result?.usage, ["cache_read_input_tokens", "cache_creation_input_tokens"]),
    error: result?.is_error ? answer || String(result.errors ?? result.subtype) : undefined,
    problems: problems.map((problem) => String(valueAt(problem, ["message"]) ?? JSON.stringify(problem))),
  };
}

export const client: Client = {
  command: "claude",
  installCommand: "npm install -g @anthropic-ai/claude-code",
  protocol,
  offline: (url) => ({
    args: [],
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_TELEMETRY: "1",
      DISABLE_AUTOUPDATER: "1",
    },
  }),
  session,
  hooksOff,
  ownFormat: async () => (await import("./offers.ts")).ownFormat,
  headless: ["-p", "--output-format", "stream-json", "--verbose"],
  transcript,
  loads: (call, { name }) =>
    call.name === "Skill" &&
    [name, name.slice(name.indexOf(":") + 1)].includes(String(valueAt(call.input, ["skill"])).replace(/^\//, "")),
  listed: (name) => `\n- ${name}`,
  mostLoadedTogether: 100,
  loadTogether(exposures, args) {
    const loaded = exposures.filter(
      ({ listing, skill }) => listing === "description" && skill.context !== "fork" && !skill.disallowedTools,
    );
    return {
      prompt: "Load the skills.",
      calls: loaded.map(({ name }) => ({ name: "Skill", input: { skill: name, args } })),
      loaded,
    };
  },
};
