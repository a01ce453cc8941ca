import { usageOf } from "../../src/launch/events.ts";
import type { Client, ClientEvent, Transcript } from "../../src/model/client.ts";
import { valueAt } from "../../src/util/collections.ts";
import { hooksOff } from "./hooks-off.ts";
import { protocol } from "./protocol.ts";
import { session } from "./session.ts";

const NOT_A_CALL = ["agent_message", "reasoning", "error"];

function transcript(events: ClientEvent[], stderr: string): Transcript {
  const items = events.flatMap(({ type, item }) => (type === "item.completed" ? [item as ClientEvent] : []));
  const failure = events.findLast(({ type }) => type === "turn.failed");
  const warnings = items.filter(({ type }) => type === "error").map(({ message }) => String(message));
  return {
    answer: String(items.findLast(({ type }) => type === "agent_message")?.text ?? ""),
    toolCalls: items
      .filter(({ type }) => !NOT_A_CALL.includes(String(type)))
      .map(({ type, id, aggregated_output, ...input }) => ({ name: String(type), input })),
    usage: usageOf(events.findLast(({ type }) => type === "turn.completed")?.usage),
    error: failure && String(valueAt(failure, ["error", "message"])),
    // A broken skill shows on stderr alone.
    problems: [
      ...(stderr.match(/failed to load skill.*/g) ?? []),
      ...warnings.filter((message) => /ignoring|malformed|failed to|skipping|unknown (config|field)/i.test(message)),
    ],
  };
}

function offlineSettings(url: string): string[] {
  const provider = `{name="stand-in",base_url="${url}/v1",env_key="SKILLC_DUMMY_KEY",wire_api="responses",request_max_retries=0,stream_max_retries=0}`;
  return [
    'model="gpt-5.5"',
    'model_provider="stand-in"',
    `model_providers.stand-in=${provider}`,
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "features.remote_plugin=false",
  ];
}

export const client: Client = {
  command: "codex",
  installCommand: "npm install -g @openai/codex",
  protocol,
  offline: (url) => ({
    env: { SKILLC_DUMMY_KEY: "dummy" },
    args: offlineSettings(url).flatMap((setting) => ["-c", setting]),
  }),
  session,
  hooksOff,
  ownFormat: async () => (await import("./offers.ts")).ownFormat,
  headless: ["exec", "--skip-git-repo-check", "--json", "-"],
  transcript,
  // Codex has no tool for it. The model reads the file.
  loads: ({ input }, { path }) =>
    String(valueAt(input, ["command"]))
      .replace(/\\+/g, "/")
      .includes(path),
  listed: (name) => `\n- ${name}`,
  mostLoadedTogether: 100,
  loadTogether: (exposures) => ({
    prompt: exposures.map(({ typed }) => typed).join(" "),
    calls: [],
    loaded: exposures,
  }),
};
