import { resolve } from "node:path";
import { permits, serverCall } from "../../src/bridge/match.ts";
import type { Dialect, Json, ToolLimit } from "../../src/bridge/types.ts";
import { commonOutput } from "../../src/bridge/verdict.ts";
import { callsOfPatch } from "./patch.ts";
import { onlyReads, READER_NAMES } from "./reading.ts";
import { HOOKS } from "./tools.ts";

/** These change nothing outside the conversation. */
const ALWAYS_PERMITTED = ["TodoWrite", "tool_search"];

export const dialect: Dialect = {
  calls(payload, config) {
    const tool = String(payload.tool_name);
    const input = (payload.tool_input ?? {}) as Json;
    const [command, cwd] = [String(input.command), String(payload.cwd)];
    const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
    if (server && name) return [serverCall(server, name, input, config, (one) => one.replace(/\W/g, "_"))];
    if (tool === "apply_patch") return callsOfPatch(command, cwd);
    if (tool === "spawn_agent")
      return [
        { names: ["Agent", "Task"], input: { ...input, subagent_type: input.agent_type, prompt: input.message } },
      ];
    if (tool !== "Bash") return [{ names: HOOKS.tools[tool] ?? [tool], input }];
    const folder = resolve(cwd, /^cd\s+['"]?([^'"&]+?)['"]?\s*&&/.exec(command)?.[1] ?? "");
    return [{ names: ["Bash"], input }, ...(/\bapply_?patch\b/.test(command) ? callsOfPatch(command, folder) : [])];
  },

  fields: ({ tool_response }) =>
    typeof tool_response === "string" ? { tool_response: { stdout: tool_response, stderr: "" } } : {},

  answer(verdict, event, payload) {
    const isRewritable = payload.tool_name === "Bash" && typeof verdict.input?.command === "string";
    const unapplied =
      verdict.input && !isRewritable
        ? `A hook wants this call changed to ${JSON.stringify(verdict.input)}. Make that call instead.`
        : undefined;
    // Before a call, Codex takes a request to stop for a failed hook, and goes on.
    const refusal = verdict.block ?? unapplied ?? (event === "PreToolUse" ? verdict.stop : undefined);
    if (refusal !== undefined) return { refusal };
    return {
      output: commonOutput(
        verdict,
        event,
        isRewritable ? { permissionDecision: "allow", updatedInput: verdict.input } : undefined,
      ),
    };
  },

  // Codex has no tool lists, so this hook holds each subagent to its own.
  own(payload, config, read) {
    const limit =
      /^[\w-]+$/.test(String(payload.agent_type ?? "")) && read<ToolLimit>(`limits/${payload.agent_type}.json`);
    if (!limit) return {};
    const mayRead =
      ["Read", "Grep", "Glob", "LS"].some((name) => permits(limit, [name])) && !limit.deny.includes("Read");
    const refused = dialect.calls(payload, config).find(({ names, input }) => {
      if (permits(limit, names) || ALWAYS_PERMITTED.includes(names[0] as string)) return false;
      return !mayRead || !(names[0] === "view_image" || (names[0] === "Bash" && onlyReads(String(input.command))));
    });
    const advice =
      refused?.names[0] === "Bash" && mayRead ? ` Its shell only reads, with: ${READER_NAMES.join(", ")}.` : "";
    return { block: refused && `The subagent ${payload.agent_type} may not use ${refused.names[0]}.${advice}` };
  },
};
