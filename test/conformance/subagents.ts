// Subagents: their tool lists, and the hooks around them.
import {
  agentFile,
  answer,
  bash,
  both,
  firstStop,
  hook,
  inSubagent,
  logging,
  onNo,
  print,
  put,
  REFUSE,
  read,
  SERVER,
  write,
} from "./kit.ts";

const HELPER = { files: agentFile("") };
const ATTEMPTS = [read("code"), write("written"), bash("touch shelled")];
const CODE = { project: { code: "MARK-CODE" } };
const noEvent = (event, instead) => ({ gemini: { says: `There is no event like ${event}`, instead } });

/** A published Codex plugin cannot hold a subagent, so the model has none to start. */
const LEFT_OUT = "This output cannot hold subagents";

export const SUBAGENTS = [
  {
    title: "`tools`",
    files: agentFile("tools: Read, Grep"),
    ...CODE,
    calls: [inSubagent("helper", ...ATTEMPTS), write("parent")],
    withoutSubagent: { parent: "text" },
  },
  {
    title: "`disallowedTools`",
    files: agentFile("disallowedTools: Write, Edit"),
    ...CODE,
    calls: [inSubagent("helper", ...ATTEMPTS)],
  },
  {
    title: "`tools` without a server's tool",
    files: { ...agentFile("tools: Read"), ...SERVER },
    calls: [inSubagent("helper", put("a"))],
  },
  {
    title: "A guard sees a subagent's calls",
    ...both(hook("PreToolUse", onNo(REFUSE), { matcher: "Bash" }), HELPER),
    calls: [inSubagent("helper", bash("touch no"), bash("touch yes"))],
  },
  {
    title: "PreToolUse: the payload of a subagent's start",
    withoutSubagent: { log: "PreToolUse Agent helper SUBAGENT-TASK" },
    ...both(
      logging("PreToolUse", ["tool_name", "tool_input.subagent_type", "tool_input.prompt"], { matcher: "Agent" }),
      HELPER,
    ),
    calls: [inSubagent("helper")],
  },
  {
    title: "A guard that refuses one subagent by name",
    ...both(
      {
        hooks: {
          PreToolUse: [
            { matcher: "Agent", hooks: [{ type: "command", command: "grep -q pack:helper && exit 2; exit 0" }] },
          ],
        },
      },
      HELPER,
    ),
    calls: [inSubagent("helper", bash("touch a"))],
  },
  {
    title: "`updatedInput` for a restricted subagent's task",
    ...both(
      hook(
        "PreToolUse",
        answer("PreToolUse", {
          updatedInput: {
            subagent_type: "pack:helper",
            description: "task",
            prompt: "MARK-TASK",
            run_in_background: false,
          },
        }),
        { matcher: "Agent" },
      ),
      { files: agentFile("tools: Read") },
    ),
    calls: [inSubagent("helper", write("written"))],
  },
  {
    title: "PreToolUse: `agent_id` and `agent_type`",
    ...both(logging("PreToolUse", ["?agent_id", "agent_type"], { matcher: "Bash" }), {
      files: agentFile("tools: Bash"),
    }),
    calls: [inSubagent("helper", bash("true"))],
    differs: {
      gemini: { says: "is given no `agent_type`", instead: { files: { log: "PreToolUse undefined undefined" } } },
    },
  },
  {
    title: "A subagent's task is no UserPromptSubmit",
    withoutSubagent: { log: "UserPromptSubmit" },
    ...both(logging("UserPromptSubmit", []), HELPER),
    calls: [inSubagent("helper")],
  },
  {
    title: "SubagentStart: a matcher, and `additionalContext`",
    ...both(
      hook("SubagentStart", answer("SubagentStart", { additionalContext: "MARK-CONTEXT" }), { matcher: "pack:helper" }),
      { files: agentFile("tools: Read") },
    ),
    calls: [inSubagent("helper")],
    differs: noEvent("SubagentStart", { seen: ["MARK-INSTRUCTIONS"] }),
  },
  {
    title: "SubagentStop: `decision: block`",
    ...both(hook("SubagentStop", firstStop(print({ decision: "block", reason: "MARK-REASON" }))), HELPER),
    calls: [inSubagent("helper")],
    differs: noEvent("SubagentStop", { seen: ["MARK-INSTRUCTIONS"] }),
  },
].map((one) => ({
  ...one,
  differs: {
    ...one.differs,
    "codex published": { says: LEFT_OUT, instead: { files: one.withoutSubagent ?? {}, seen: [] } },
  },
}));
