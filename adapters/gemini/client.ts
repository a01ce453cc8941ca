import { usageOf } from "../../src/launch/events.ts";
import type { Client, ClientEvent, Transcript } from "../../src/model/client.ts";
import { valueAt } from "../../src/util/collections.ts";
import { hooksOff } from "./hooks-off.ts";
import { protocol } from "./protocol.ts";
import { session } from "./session.ts";

function transcript(events: ClientEvent[], stderr: string): Transcript {
  const result = events.findLast(({ type }) => type === "result");
  // The answer comes in pieces, and is what follows the last tool call.
  const pieces = events
    .slice(events.findLastIndex(({ type }) => type === "tool_result") + 1)
    .filter(({ role }) => role === "assistant");
  return {
    answer: pieces.map(({ content }) => content).join(""),
    toolCalls: events
      .filter(({ type }) => type === "tool_use")
      .map(({ tool_name, parameters }) => ({ name: String(tool_name), input: parameters })),
    usage: usageOf(result?.stats),
    error: result?.status === "error" ? String(valueAt(result, ["error", "message"]) ?? "The run failed.") : undefined,
    problems:
      stderr.match(
        /^.*(Failed to (import|load|parse)|Skipping invalid|loading error|Invalid (hook|configuration)|Policy file|Skill conflict).*$/gim,
      ) ?? [],
  };
}

const OFFLINE_SETTINGS = {
  security: { auth: { selectedType: "gemini-api-key" } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};

export const client: Client = {
  command: "gemini",
  installCommand: "npm install -g @google/gemini-cli",
  protocol,
  offline: (url) => ({
    args: ["-m", "gemini-2.5-flash"],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "dummy",
      GEMINI_CLI_NO_RELAUNCH: "true",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
    files: { ".gemini/settings.json": JSON.stringify(OFFLINE_SETTINGS) },
  }),
  session,
  hooksOff,
  ownFormat: async () => (await import("./offers.ts")).ownFormat,
  headless: ["--output-format", "stream-json"],
  transcript,
  loads: (call, { name }) => call.name === "activate_skill" && valueAt(call.input, ["name"]) === name,
  scratchEnv: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
  listed: (name) => `<name>${name}</name>`,
  // With many more, a run of long skills can take minutes.
  mostLoadedTogether: 20,
  loadTogether(exposures) {
    const loaded = exposures.filter(({ listing }) => listing === "description");
    return {
      prompt: "Load the skills.",
      calls: loaded.map(({ name }) => ({ name: "activate_skill", input: { name } })),
      laterCalls: loaded
        .flatMap(({ continuedIn = [] }) => continuedIn)
        .map((file_path) => ({ name: "read_file", input: { file_path } })),
      loaded,
    };
  },
};
