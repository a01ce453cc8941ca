import { resolve } from "node:path";
import { serverCall } from "../../src/bridge/match.ts";
import type { Dialect, Json } from "../../src/bridge/types.ts";
import { commonOutput } from "../../src/bridge/verdict.ts";
import { collect, putBy } from "./relay.ts";
import { HOOKS, serverName } from "./tools.ts";

/** The source's name for each input field that Gemini names differently, by tool. */
const FIELDS: Record<string, Record<string, string>> = {
  replace: { allow_multiple: "replace_all" },
  glob: { dir_path: "path" },
  grep_search: { dir_path: "path", include_pattern: "glob" },
  list_directory: { dir_path: "path" },
  activate_skill: { name: "skill" },
  invoke_agent: { agent_name: "subagent_type" },
};

function renamed(input: Json, names: Record<string, string> = {}): Json {
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [names[key] ?? key, value]));
}

export const dialect: Dialect = {
  calls(payload, config) {
    const tool = String(payload.tool_name);
    const input = renamed((payload.tool_input ?? {}) as Json, FIELDS[tool]);
    const [, server, name] = /^mcp_([^_]+)_(.+)$/.exec(tool) ?? [];
    if (server && name) return [serverCall(server, name, input, config, serverName)];
    const names = HOOKS.tools[tool] ?? [tool];
    const paths = [input.file_path ?? (tool === "read_many_files" ? input.include : undefined) ?? []].flat();
    const urls = tool === "web_fetch" ? (String(input.prompt).match(/https?:\/\/\S+/g) ?? []) : [];
    const inputs = [
      ...paths.map((path) => ({ ...input, file_path: resolve(String(payload.cwd), String(path)) })),
      ...urls.map((url) => ({ ...input, url })),
    ];
    return (inputs.length > 0 ? inputs : [input]).map((one) => ({ names, input: one }));
  },

  fields: ({ prompt_response, tool_response }) => ({
    last_assistant_message: prompt_response,
    tool_response: tool_response && {
      ...(tool_response as Json),
      stdout: (tool_response as Json).llmContent,
      stderr: "",
    },
  }),

  own: (payload, config) => ({ context: collect(payload, config) }),

  answer(given, event, payload, config) {
    const isPutBy = event === "SessionStart" && given.context !== undefined && putBy(given.context, payload, config);
    const verdict = isPutBy ? { ...given, context: undefined } : given;
    if (verdict.block !== undefined) return { output: { decision: "deny", reason: verdict.block } };
    const back = Object.fromEntries(
      Object.entries(FIELDS[String(payload.tool_name)] ?? {}).map(([own, source]) => [source, own]),
    );
    return {
      output: commonOutput(
        verdict,
        payload.hook_event_name,
        verdict.input && { tool_input: renamed(verdict.input, back) },
      ),
    };
  },
};
