// What a PreToolUse hook can answer, and how it can fail.
import { answer, bash, both, DENY, hook, NO_THEN_YES, onBoth, onNo, print, put, REFUSE, SERVER, write } from "./kit.ts";

const guard = (script, fields) => hook("PreToolUse", onNo(script), fields);
const decide = (fields, top) => answer("PreToolUse", fields, top);
const BLOCKING = { onFailure: "block" };
/** The second call lasts long enough for a background hook to end. */
const THEN_WAIT = [bash("touch no"), bash("sleep 2")];

export const GUARDS = [
  { title: "Exit 2", ...guard(REFUSE), calls: [bash("touch no"), write("no2"), write("yes")] },
  { title: "Exit 2 with no output", ...guard("exit 2") },
  { title: "`permissionDecision: deny`", ...guard(DENY), calls: [bash("touch no"), write("no2"), write("yes")] },
  { title: "`decision: block`", ...guard(print({ decision: "block", reason: "MARK-REASON" })) },
  { title: "A deny with exit 1", ...guard(`${DENY}; exit 1`) },
  { title: "An approval with exit 2", ...guard(`${decide({ permissionDecision: "allow" })}; ${REFUSE}`) },
  {
    title: "A deny with `additionalContext`",
    ...guard(decide({ permissionDecision: "deny", additionalContext: "MARK-CONTEXT" })),
  },
  { title: "A deny with no `hookEventName`", ...guard(print({ hookSpecificOutput: { permissionDecision: "deny" } })) },
  { title: "A deny after other output", ...guard(`echo checking; ${DENY}`) },
  {
    title: "`permissionDecision: ask`, without a terminal",
    ...guard(decide({ permissionDecision: "ask", permissionDecisionReason: "MARK-REASON" })),
    differs: onBoth({ note: "cannot ask the user" }),
  },
  {
    title: "`permissionDecision: allow` and `decision: approve`",
    ...guard(decide({ permissionDecision: "allow" }, { decision: "approve" })),
    differs: onBoth({ note: "cannot approve a call" }),
  },
  {
    title: "`permissionDecision: defer`",
    ...guard(decide({ permissionDecision: "defer" })),
    differs: {
      codex: { says: "cannot defer a call", instead: { files: { yes: "" }, turns: 3 } },
      gemini: { says: "cannot defer a call" },
    },
  },
  {
    title: "`continue: false`",
    ...guard(print({ continue: false, stopReason: "Enough" })),
    differs: {
      codex: {
        says: "cannot end the turn, so the model is asked to end it",
        instead: { files: { yes: "" }, turns: 3 },
      },
      gemini: { note: "ends the turn before the call runs", instead: { files: {} } },
    },
  },
  { title: "`additionalContext`", ...guard(decide({ additionalContext: "MARK-CONTEXT" })) },
  {
    title: "`systemMessage`, `suppressOutput` and plain output stay from the model",
    ...both(guard(print({ systemMessage: "MARK-USER", suppressOutput: true })), hook("PostToolUse", "echo MARK-PLAIN")),
  },
  { title: "`updatedInput` for a command", ...guard(decide({ updatedInput: { command: "touch changed" } })) },
  {
    title: "`updatedInput` for a server's tool",
    ...both(guard(decide({ updatedInput: { name: "/dev/null" } })), { files: SERVER }),
    calls: [put("no"), put("yes")],
  },
  {
    title: "`updatedInput` for a file",
    ...guard(
      `printf '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"file_path":"%s/changed","content":"text"}}}' "$CLAUDE_PROJECT_DIR"`,
    ),
    calls: [write("no")],
    differs: { codex: { note: "cannot change a patch", instead: { files: {} } } },
  },
  { title: "Exit 1", ...guard("echo MARK-ERROR >&2; exit 1") },
  { title: "A `timeout`", ...guard(`${DENY}; sleep 5`, { timeout: 1 }) },
  {
    title: "Exit 2, with a background job that outlasts the timeout",
    ...guard(`sleep 8 &\n${REFUSE}`, { timeout: 2 }),
  },
  { title: "`onFailure: block` with exit 1", ...guard("echo MARK-ERROR >&2; exit 1", BLOCKING) },
  { title: "`onFailure: block` with a timeout", ...guard("sleep 5", { ...BLOCKING, timeout: 1 }) },
  { title: "`onFailure: block` with an invalid answer", ...guard(print({ decision: "deny" }), BLOCKING) },
  { title: "`onFailure: block` with plain output", ...guard("echo fine", BLOCKING) },
  { title: "`async` with exit 2", ...guard("exit 2", { async: true }) },
  {
    title: "`async` with exit 2 once the call has run",
    ...guard("for i in $(seq 30); do [ -e no ] && exit 2; sleep 1; done; touch waited; exit 2", { async: true }),
  },
  {
    title: "`async` with `additionalContext`",
    ...guard(decide({ additionalContext: "MARK-CONTEXT" }), { async: true }),
    calls: THEN_WAIT,
  },
  {
    title: "`asyncRewake`",
    ...guard("exit 0", { asyncRewake: true }),
    differs: onBoth({ says: "cannot wake the model" }),
  },
  {
    title: "`async` and `asyncTimeout` as the first line of the answer",
    ...guard(`${print({ async: true, asyncTimeout: 5000 })}; sleep 1; exit 2`),
    differs: onBoth({ says: "cannot answer with `asyncTimeout`" }),
  },
  {
    title: "`terminalSequence`",
    ...guard(print({ terminalSequence: "" })),
    differs: onBoth({ says: "cannot answer with `terminalSequence`" }),
  },
].map((one) => ({ calls: NO_THEN_YES, ...one }));
