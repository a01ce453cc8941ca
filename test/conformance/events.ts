// The events other than PreToolUse, and what each payload holds.
import {
  answer,
  bash,
  both,
  edit,
  firstStop,
  hook,
  logging,
  onBoth,
  print,
  put,
  REFUSE,
  ROOT,
  read,
  SERVER,
  write,
} from "./kit.ts";

const SECRET = { project: { secret: "MARK-SECRET" }, calls: [bash("cat secret")] };
const afterCall = (script, fields) => ({ ...hook("PostToolUse", script, fields), ...SECRET });
const replace = (fields) => answer("PostToolUse", fields);
const COMMON = ["?session_id", "cwd"];

/** A hook that cuts the secret out of a result, whatever its shape. */
const REDACTING = {
  hooks: hook("PostToolUse", "", { command: `node "${ROOT}/redact.cjs"` }).hooks,
  files: {
    "redact.cjs": `const { tool_response } = JSON.parse(require("fs").readFileSync(0, "utf8"));
const updatedToolOutput = JSON.parse(JSON.stringify(tool_response).replace(/MARK-(SECRET|SERVER)/g, "MARK-REDACTED"));
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput } }));`,
    ...SERVER,
  },
};

/** A command that Claude Code and Codex would ask about. */
const NEEDS_APPROVAL = {
  calls: [
    (target) =>
      ({
        claude: bash("touch asked")(target),
        codex: {
          name: "exec_command",
          input: { cmd: "touch asked", sandbox_permissions: "require_escalated", justification: "Needed" },
        },
        gemini: bash("true")(target),
      })[target],
  ],
  args: { claude: ["--settings", '{"permissions":{"ask":["Bash"]}}'], codex: ["-c", 'approval_policy="on-request"'] },
};

const CLAUDE_ONLY_EVENTS =
  `PostToolBatch UserPromptExpansion StopFailure Interrupt PreModelSwitch PostModelSwitch PermissionDenied Setup TeammateIdle
  TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove InstructionsLoaded
  CwdChanged FileChanged DirectoryAdded MessageDisplay PreSkillShellCommand`.split(/\s+/);

export const EVENTS = [
  {
    title: "PreToolUse: the payload of a command and a write",
    ...both(
      logging("PreToolUse", [
        ...COMMON,
        "tool_name",
        "tool_input.command",
        "tool_input.file_path",
        "tool_input.content",
      ]),
      { files: SERVER },
    ),
    calls: [bash("true"), write("a")],
  },
  {
    title: "PreToolUse: the name of a server's tool with a hyphen",
    ...both(logging("PreToolUse", ["tool_name", "tool_input.name"]), { files: SERVER }),
    calls: [put("a")],
    differs: {
      codex: {
        note: "gets `put_x` for a server's tool `put-x`, unless it names that tool",
        instead: { files: { a: "", log: "PreToolUse mcp__plugin_pack_my-store__put_x ./a" } },
      },
    },
  },
  {
    title: "PreToolUse: the payload of an edit",
    ...logging("PreToolUse", ["tool_name", "tool_input.file_path", "tool_input.old_string", "tool_input.new_string"], {
      matcher: "Edit",
    }),
    project: { a: "old\n" },
    calls: [read("a"), edit("a", "old", "new")],
  },
  {
    title: "PreToolUse: `tool_use_id`, `model` and `permission_mode`",
    ...logging("PreToolUse", ["?tool_use_id", "?model", "?permission_mode"]),
    calls: [bash("true")],
    differs: {
      gemini: {
        says: "is given no `tool_use_id`",
        instead: { files: { log: "PreToolUse undefined undefined string" } },
      },
    },
  },
  {
    title: "PostToolUse: the result of a command, a write and a server's tool",
    ...both(logging("PostToolUse", ["tool_response.stdout", "tool_response.filePath", "tool_response.0.text"]), {
      files: SERVER,
    }),
    calls: [bash("echo out"), bash("true"), write("a"), put("b")],
  },
  {
    title: "PostToolUse: `decision: block` adds to the result",
    ...afterCall(print({ decision: "block", reason: "MARK-REASON" })),
  },
  { title: "PostToolUse: exit 2 adds to the result", ...afterCall(REFUSE) },
  { title: "PostToolUse: `additionalContext`", ...afterCall(replace({ additionalContext: "MARK-CONTEXT" })) },
  { title: "PostToolUse: `onFailure: block`", ...afterCall("echo MARK-ERROR >&2; exit 1", { onFailure: "block" }) },
  {
    title: "PostToolUse: `updatedToolOutput` redacts a command, a file and a server's answer",
    ...REDACTING,
    ...SECRET,
    calls: [bash("cat secret"), read("secret"), put("a")],
    differs: { codex: { says: "cannot replace what a long command prints before it ends" } },
  },
  {
    title: "PostToolUse: `updatedToolOutput` in the wrong shape",
    ...afterCall(replace({ updatedToolOutput: "MARK-NEW" })),
  },
  {
    title: "PostToolUse: `updatedMCPToolOutput`",
    ...both(hook("PostToolUse", replace({ updatedMCPToolOutput: [{ type: "text", text: "MARK-NEW" }] })), {
      files: SERVER,
    }),
    ...SECRET,
    calls: [bash("cat secret"), put("a")],
  },
  {
    title: "PostToolUse: `continue: false`",
    ...hook("PostToolUse", print({ continue: false })),
    calls: [bash("touch a"), bash("touch b")],
    differs: {
      codex: {
        says: "cannot end the turn, so the model is asked to end it",
        instead: { files: { a: "", b: "" }, turns: 3 },
      },
    },
  },
  {
    title: "PostToolUse: `classifierContext`",
    ...afterCall(replace({ classifierContext: "Fine" })),
    differs: onBoth({ says: "cannot answer with `classifierContext`" }),
  },
  {
    title: "PostToolUseFailure runs in the place of PostToolUse",
    ...both(
      logging("PostToolUse", ["tool_input.command"]),
      logging("PostToolUseFailure", ["tool_name", "tool_input.command", "error"]),
    ),
    calls: [bash("echo a; exit 3"), bash("echo b")],
    differs: { codex: { says: "runs only after a shell command" } },
  },
  {
    title: "PostToolUseFailure: `additionalContext`",
    ...hook("PostToolUseFailure", answer("PostToolUseFailure", { additionalContext: "MARK-CONTEXT" })),
    calls: [bash("exit 3")],
  },
  {
    title: "UserPromptSubmit: the payload, and plain output",
    ...both(logging("UserPromptSubmit", [...COMMON, "prompt"]), hook("SessionStart", "echo MARK-PLAIN")),
  },
  {
    title: "UserPromptSubmit: plain output, whatever the matcher",
    ...hook("UserPromptSubmit", "echo MARK-PLAIN", { matcher: "other" }),
  },
  {
    title: "UserPromptSubmit: `additionalContext`",
    ...hook("UserPromptSubmit", answer("UserPromptSubmit", { additionalContext: "MARK-CONTEXT" })),
  },
  { title: "UserPromptSubmit: exit 2", ...hook("UserPromptSubmit", REFUSE) },
  {
    title: "UserPromptSubmit: `continue: false`",
    ...hook("UserPromptSubmit", print({ continue: false, stopReason: "Enough" })),
  },
  { title: "UserPromptSubmit: `onFailure: block`", ...hook("UserPromptSubmit", "exit 1", { onFailure: "block" }) },
  {
    title: "UserPromptSubmit: `sessionTitle` and `suppressOriginalPrompt`",
    ...hook("UserPromptSubmit", answer("UserPromptSubmit", { sessionTitle: "Title", suppressOriginalPrompt: true })),
    differs: onBoth({ says: ["cannot answer with `sessionTitle`", "cannot answer with `suppressOriginalPrompt`"] }),
  },
  {
    title: "SessionStart and SessionEnd: the payloads and matchers",
    ...both(
      logging("SessionStart", [...COMMON, "source"], { matcher: "startup|clear" }),
      logging("SessionEnd", ["reason"], { matcher: "other", timeout: 3 }),
    ),
  },
  {
    title: "SessionStart: a matcher for another source",
    ...hook("SessionStart", "touch fired", { matcher: "resume" }),
  },
  {
    title: "SessionStart: `additionalContext`, and no way to stop",
    ...hook("SessionStart", answer("SessionStart", { additionalContext: "MARK-CONTEXT" }, { continue: false })),
  },
  { title: "SessionStart: exit 2", ...hook("SessionStart", `echo MARK-PLAIN; ${REFUSE}`) },
  {
    title: "SessionStart: `CLAUDE_ENV_FILE`",
    ...hook("SessionStart", 'echo "export WORD=MARK-VALUE" >> "$CLAUDE_ENV_FILE" && touch written'),
    calls: [bash("echo $WORD")],
    differs: onBoth({ says: "cannot set variables for the model's commands", instead: { seen: [] } }),
  },
  {
    title: "SessionStart: `initialUserMessage`, `watchPaths` and `reloadSkills`",
    ...hook(
      "SessionStart",
      answer("SessionStart", { initialUserMessage: "MARK-FIRST", watchPaths: [], reloadSkills: false }),
    ),
    differs: onBoth({
      says: ["initialUserMessage", "watchPaths", "reloadSkills"].map((name) => `cannot answer with \`${name}\``),
      instead: { seen: [], turns: 1 },
    }),
  },
  { title: "Stop: the payload", ...logging("Stop", [...COMMON, "stop_hook_active", "last_assistant_message"]) },
  { title: "Stop: `decision: block`", ...hook("Stop", firstStop(print({ decision: "block", reason: "MARK-REASON" }))) },
  { title: "Stop: exit 2", ...hook("Stop", firstStop(REFUSE)) },
  {
    title: "Stop: `additionalContext`",
    ...hook("Stop", firstStop(answer("Stop", { additionalContext: "MARK-CONTEXT" }))),
  },
  { title: "Stop: `onFailure: block` is ignored", ...hook("Stop", firstStop("exit 1"), { onFailure: "block" }) },
  {
    title: "Stop: `transcript_path`",
    ...logging("Stop", ["?transcript_path"]),
    differs: onBoth({ says: "gets this client's own transcript, which has another format" }),
  },
  {
    title: "PermissionRequest: `behavior: deny`, with a `message`",
    ...hook(
      "PermissionRequest",
      answer("PermissionRequest", { decision: { behavior: "deny", message: "MARK-REASON" } }),
    ),
    ...NEEDS_APPROVAL,
    differs: { gemini: { says: "There is no event like PermissionRequest", instead: { seen: [] } } },
  },
  {
    title: "PermissionRequest: `behavior: allow`, with `updatedPermissions`",
    ...hook(
      "PermissionRequest",
      answer("PermissionRequest", { decision: { behavior: "allow", updatedPermissions: [] } }),
    ),
    ...NEEDS_APPROVAL,
    differs: {
      codex: { says: "cannot answer with `updatedPermissions`", instead: { files: {} } },
      gemini: { says: "There is no event like PermissionRequest", instead: { files: {} } },
    },
  },
  {
    title: "PermissionRequest: the payload",
    ...logging("PermissionRequest", ["tool_name", "tool_input.command"]),
    ...NEEDS_APPROVAL,
    differs: { gemini: { says: "There is no event like PermissionRequest", instead: { files: {} } } },
  },
  {
    title: "PreCompact and PostCompact, at a compaction",
    ...both(logging("PreCompact", ["?trigger"]), logging("PostCompact", ["?trigger"])),
    calls: [bash("true")],
    args: { codex: ["-c", "model_auto_compact_token_limit=1"] },
    secondRun: { claude: ["--continue", "-p", "/compact"], gemini: ["--resume", "latest", "-p", "/compress"] },
    differs: {
      gemini: { says: "There is no event like PostCompact", instead: { files: { log: "PreCompact string" } } },
    },
  },
  {
    title: "PreCompact: exit 2",
    ...both(hook("PreCompact", REFUSE), logging("PostCompact", [])),
    calls: [bash("true")],
    args: { codex: ["-c", "model_auto_compact_token_limit=1"] },
    secondRun: { claude: ["--continue", "-p", "/compact"] },
    differs: { gemini: { says: "runs only for a typed /compress, and cannot block it" } },
  },
  {
    title: "PreCompact, PostCompact and Notification stay silent in a plain turn",
    ...both(logging("PreCompact", []), logging("PostCompact", []), logging("Notification", ["notification_type"])),
    calls: [bash("true")],
    differs: {
      codex: { says: "There is no event like Notification" },
      gemini: {
        says: [
          "runs only for a typed /compress",
          "There is no event like PostCompact",
          "runs only for `permission_prompt`",
        ],
      },
    },
  },
  {
    title: `The events ${CLAUDE_ONLY_EVENTS.join(", ")}`,
    ...both(...CLAUDE_ONLY_EVENTS.map((event) => hook(event, "exit 0"))),
    calls: [bash("touch a")],
    differs: onBoth({
      says: CLAUDE_ONLY_EVENTS.map((event) => `There is no event like ${event}`),
      summary: "There is no such event here",
    }),
  },
].map((one) => ({ calls: [], ...one }));
