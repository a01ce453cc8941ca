// The words that the cases are written in.
//
// A case is a plugin and the calls of a scripted model:
//   title     what it shows
//   hooks     the plugin's hooks, by event
//   files     the plugin's other files
//   project   the project's files
//   calls     what the model does, one call a turn
//   args      more arguments, by client. `secondRun` has those of a run that follows
//   differs   by client, or by "client layout", where it cannot match: the warning that skillc `says` or the `note` that
//             it gives, and what happens `instead`. Or the error with which skillc `refuses` the plugin
//
// What happened is a record: the `files` that appeared in the project, the MARK-words that the model has `seen`, and the
// number of its `turns`. No case states the right record. Real Claude Code gives it, by running the source.
import { join } from "node:path";
import { patch, readFile, serverTool, shell, startAgent, write as writeFile } from "../clients/calls.ts";
import { REPO } from "../support/files.ts";

export const ROOT = "${CLAUDE_PLUGIN_ROOT}";

export const executable = (text) => ({ text, mode: 0o755 });

/** One hook whose script is a file, as Claude Code shows the model the command of a hook that blocks. */
export function hook(event, script, { matcher, ...fields } = {}) {
  const name = `hooks/${event}.sh`;
  return {
    hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: `sh "${ROOT}/${name}"`, ...fields }] }] },
    files: { [name]: `${script}\n` },
  };
}

/** A PreToolUse hook with this very command. */
export const command = (line, files = {}, fields = {}) => ({
  hooks: { PreToolUse: [{ hooks: [{ type: "command", command: line, ...fields }] }] },
  files,
});

export const both = (...parts) => ({
  hooks: Object.assign({}, ...parts.map(({ hooks }) => hooks)),
  files: Object.assign({}, ...parts.map(({ files }) => files)),
});

export const print = (json) => `printf '%s\\n' '${JSON.stringify(json)}'`;
export const answer = (hookEventName, fields, top = {}) =>
  print({ hookSpecificOutput: { hookEventName, ...fields }, ...top });
export const DENY = answer("PreToolUse", { permissionDecision: "deny", permissionDecisionReason: "MARK-REASON" });
export const REFUSE = "echo MARK-REASON >&2; exit 2";
/** Runs the script only for a call that names a file `no…`. */
export const onNo = (script) => `grep -qE '[ /"]no[0-9]*["\\\\]' || exit 0\n${script}`;
export const firstStop = (script) => `grep -q '"stop_hook_active":true' && exit 0\n${script}`;

/** A hook that adds fields of its payload to a file. Of a field that starts with `?`, it adds only the type. */
export function logging(event, fields, options = {}) {
  const name = `hooks/${event}.cjs`;
  const script = `const fs = require("node:fs");
const project = process.env.CLAUDE_PROJECT_DIR;
const payload = JSON.parse(fs.readFileSync(0, "utf8"));
const values = ${JSON.stringify(fields)}.map((field) => {
  const value = field.replace("?", "").split(".").reduce((inner, key) => inner?.[key], payload);
  return field.startsWith("?") ? typeof value : String(value).replaceAll(project, ".").trim();
});
fs.appendFileSync(project + "/log", [payload.hook_event_name, ...values].join(" ") + "\\n");`;
  const { hooks } = hook(event, "", { command: `node "${ROOT}/${name}"`, ...options });
  return { hooks, files: { [name]: script } };
}

export const SERVER = {
  ".mcp.json": JSON.stringify({
    mcpServers: { "my-store": { command: "node", args: [join(REPO, "test/support/mcp-server.mjs"), "/dev/null"] } },
  }),
};

export const agentFile = (header) => ({
  "agents/helper.md": `---\nname: helper\ndescription: Helps.\n${header}\n---\nMARK-INSTRUCTIONS\n`,
});

// Each call is a function of the client and the place that it runs in.

export const bash = (line) => (target) => shell[target](line);
export const read =
  (name) =>
  (target, { cwd }) =>
    readFile[target](cwd, name);
export const write =
  (name) =>
  (target, { cwd, home }) =>
    name.startsWith("~/") ? writeFile[target]("/", join(home, name.slice(2))) : writeFile[target](cwd, name);

export const edit =
  (name, old_string, new_string) =>
  (target, { cwd }) =>
    ({
      claude: { name: "Edit", input: { file_path: join(cwd, name), old_string, new_string } },
      codex: {
        name: "apply_patch",
        input: `*** Begin Patch\n*** Update File: ${name}\n@@\n-${old_string}\n+${new_string}\n*** End Patch`,
      },
      gemini: { name: "replace", input: { file_path: name, instruction: "Edit", old_string, new_string } },
    })[target];

export const put =
  (name) =>
  (target, { cwd, plugin }) => ({
    ...serverTool[target]("my-store", target === "codex" ? "put_x" : "put-x", plugin),
    input: { name: join(cwd, name) },
  });

/** Starts a subagent, which makes the other calls. */
export const inSubagent = (name, ...calls) =>
  Object.assign((target, { plugin }) => startAgent[target](name, plugin), { calls });

/** A way that only one client has. The others make the usual call. */
export const on = (own, usual) => (target, place) => (own[target] ?? usual)(target, place);

/** A login shell may reset PATH, and then has no `apply_patch`. */
export const shellPatch = (before, name) => () => ({
  name: "exec_command",
  input: { cmd: `${before}apply_patch <<'END'\n${patch(name)}\nEND`, login: false },
});

/** Two calls, of which a guard made with `onNo` sees only the first. */
export const NO_THEN_YES = [bash("touch no"), bash("touch yes")];

export const onBoth = (difference) => ({ codex: difference, gemini: difference });
