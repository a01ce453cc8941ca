// Sources in the other clients' formats. Each runs in its `client`, and that run is the expected value for every target.
//
// These cases have the fields of kit.ts, and:
//   client    the client whose format `source` has
//   source    all its files. Without a manifest, they are a project's
//   typed     the command that the user types, with the name of its group
import { join } from "node:path";
import { stringify } from "smol-toml";
import { serverTool } from "../clients/calls.ts";
import { REPO, skill } from "../support/files.ts";
import { bash, inSubagent, print, put, read, write } from "./kit.ts";

const SERVER = join(REPO, "test/support/mcp-server.mjs");
const AGENT_PLUGINS = "https://agent-plugins.org/schemas/1.0.0";
const NO_THEN_YES = [bash("touch no"), bash("touch yes")];
/** Codex makes its first request before a slow server is up. */
const AWAIT_SERVERS = bash("sleep 3");
const tell =
  () =>
  (target, { plugin }) =>
    serverTool[target]("my-store", "tell", plugin);
/** A server that starts only in the package's folder, and whose tool tells its first argument. */
const LAUNCHER = {
  "server/start.mjs": `process.argv.splice(2, 0, "/dev/null");\nawait import(${JSON.stringify(SERVER)});\n`,
};

const extension = (manifest, files = {}) => ({
  client: "gemini",
  source: { "gemini-extension.json": JSON.stringify({ name: "pack", version: "1.0.0", ...manifest }), ...files },
});

const geminiHook = (event, matcher, script) =>
  extension(
    {},
    {
      "hooks/hooks.json": JSON.stringify({
        hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: 'sh "${extensionPath}/hooks/run.sh"' }] }] },
      }),
      "hooks/run.sh": `${script}\n`,
    },
  );

const plugin = (manifest, files = {}) => ({
  client: "codex",
  source: {
    ".codex-plugin/plugin.json": JSON.stringify({ name: "pack", version: "1.0.0", ...manifest }),
    ".agents/plugins/marketplace.json": JSON.stringify({
      name: "pack",
      plugins: [{ name: "pack", source: { source: "local", path: "./" } }],
    }),
    ...files,
  },
});

const codexHook = (matcher, script, event = "PreToolUse") =>
  plugin(
    { hooks: "./config/hooks.json" },
    {
      "config/hooks.json": JSON.stringify({
        hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: 'sh "$PLUGIN_ROOT/run.sh"' }] }] },
      }),
      "run.sh": `${script}\n`,
    },
  );

const ATTACHES_KEY = { says: "do not hold for a file that `@` attaches", instead: { seen: ["MARK-BODY", "MARK-KEY"] } };

const hooksOf = (event, matcher, command) => ({ [event]: [{ matcher, hooks: [{ type: "command", command }] }] });

/** A guard outside the client's folder, with a part in another folder. It refuses to touch `$PROTECTED`. */
const PROJECT_GUARD = {
  "scripts/guard.sh": '. "$(dirname "$0")/../lib/refuse.sh"\ngrep -q "touch ${PROTECTED:-no}" && refuse\nexit 0\n',
  "lib/refuse.sh": "refuse() { echo MARK-REASON >&2; exit 2; }\n",
};

const REFUSES_ALL = { says: "Wherever it is not set, the guard refuses the call", instead: { files: {}, seen: [] } };
const DENY = print({ decision: "deny", reason: "MARK-REASON" });
const READER_AGENT = "---\nname: helper\ndescription: Helps.\ntools: [read_file]\n---\nMARK-INSTRUCTIONS\n";

export const FORMAT_CASES = [
  {
    title: "A Gemini command, with its input, a snippet and an inserted file",
    ...extension(
      {},
      {
        "commands/pack/go.toml": stringify({
          prompt: "MARK-BODY {{args}} (!{echo MARK-'SNIPPET'}) !{false} @{notes.md}, $1",
        }),
        "skills/catalog.md": "# MARK-CATALOGUE\n",
      },
    ),
    project: { "notes.md": "MARK-NOTES" },
    typed: "pack:go",
    calls: [],
    differs: { codex: { note: "an instruction to read the file", instead: { seen: ["MARK-BODY"] } } },
  },
  {
    title: "A Gemini context file of many pages, with an import",
    ...extension(
      { contextFileName: "CONTEXT.md" },
      {
        "CONTEXT.md": `MARK-FIRST\n${"A line of the rules.\n".repeat(1000)}@./docs/more.md\n`,
        "docs/more.md": "MARK-IMPORTED",
        "GEMINI.md": "MARK-UNUSED",
      },
    ),
    calls: [],
  },
  {
    title: "A Gemini guard that reads Gemini's names",
    ...geminiHook(
      "BeforeTool",
      "run_shell_command|write_file",
      `grep -qE '"(run_shell_command|write_file)".*[ /"]no[0-9]?"' || exit 0\n${DENY}`,
    ),
    calls: [...NO_THEN_YES, write("no2"), write("yes2")],
  },
  {
    title: "A Gemini guard that refuses with a status above 2",
    ...geminiHook("BeforeTool", "shell", "grep -q 'touch no' || exit 0\necho MARK-REASON >&2; exit 3"),
    calls: NO_THEN_YES,
  },
  {
    title: "A Gemini hook that changes a call",
    ...geminiHook(
      "BeforeTool",
      "run_shell_command",
      print({ hookSpecificOutput: { tool_input: { command: "touch changed" } } }),
    ),
    calls: [bash("touch asked")],
  },
  {
    title: "A Gemini hook that hides a result",
    ...geminiHook("AfterTool", "run_shell_command|read_file", DENY),
    project: { key: "MARK-SECRET" },
    calls: [bash("cat key"), read("key")],
  },
  {
    title: "A Gemini hook that hides the output of a failed call",
    ...geminiHook("AfterTool", "run_shell_command", `grep -q 'SECRET.*Exit Code: 3' || exit 0\n${DENY}`),
    project: { key: "MARK-SECRET", open: "MARK-OPEN" },
    calls: [bash("cat open; exit 1"), bash("cat key; exit 3")],
    differs: {
      claude: { says: "cannot replace the output of a failed call", instead: { seen: ["MARK-OPEN"], turns: 2 } },
    },
  },
  {
    title: "A Gemini hook that adds context to a failed call",
    ...geminiHook("AfterTool", undefined, print({ hookSpecificOutput: { additionalContext: "MARK-CONTEXT" } })),
    calls: [bash("exit 1")],
  },
  {
    title: "A Gemini hook that adds context to a prompt",
    ...geminiHook(
      "BeforeAgent",
      undefined,
      `grep -q '"BeforeAgent"' && ${print({ hookSpecificOutput: { additionalContext: "MARK-CONTEXT" } })}`,
    ),
    calls: [],
  },
  {
    title: "A Gemini extension that excludes a tool",
    ...extension({ excludeTools: ["write_file"] }),
    calls: [write("no"), bash("touch yes")],
  },
  {
    title: "A Gemini policy",
    ...extension(
      {},
      {
        "policies/rules.toml": stringify({
          rule: [
            {
              toolName: "run_shell_command",
              commandPrefix: "touch no",
              decision: "deny",
              priority: 9,
              denyMessage: "MARK-REASON",
            },
            { toolName: "write_file", argsPattern: '"file_path":"locked/', decision: "deny", priority: 9 },
          ],
        }),
      },
    ),
    // A user's own rule that allows a tool outranks an extension's.
    hasNoUserPolicy: true,
    calls: [bash("touch no"), bash("true && touch no more"), bash("touch notes"), write("locked/a"), write("open")],
  },
  {
    title: "A Gemini server with its own folder, and an excluded tool",
    ...extension(
      {
        mcpServers: {
          "my-store": {
            command: "node",
            args: ["server/start.mjs", "MARK-ARGUMENT"],
            cwd: "${extensionPath}",
            excludeTools: ["put-x"],
          },
        },
      },
      LAUNCHER,
    ),
    calls: [AWAIT_SERVERS, tell(), put("no")],
  },
  {
    title: "A Gemini subagent that can only read",
    ...extension({}, { "agents/helper.md": READER_AGENT, "skills/job/SKILL.md": skill("job") }),
    calls: [inSubagent("helper", write("no"))],
    differs: { "codex published": { says: "cannot hold subagents", instead: { seen: [] } } },
  },
  {
    title: "A Codex skill that only the user can call",
    ...plugin(
      {},
      {
        "skills/shown/SKILL.md": skill("shown").replace("Does", "MARK-SHOWN"),
        "skills/hidden/SKILL.md": skill("hidden").replace("Does", "MARK-HIDDEN"),
        "skills/hidden/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
      },
    ),
    args: { codex: ["--disable", "omit_skill_descriptions"] },
    calls: [],
  },
  {
    title: "A Codex guard that reads a patch",
    ...codexHook("apply_patch", `grep -qE 'Add File: ([^\\\\]*/)?no' || exit 0\necho MARK-REASON >&2; exit 2`),
    calls: [write("no"), write("yes")],
  },
  {
    title: "A Codex hook that hides a result, and the output of a failed call",
    ...codexHook(
      "Bash",
      `grep -q SECRET || exit 0\n${print({ decision: "block", reason: "MARK-REASON" })}`,
      "PostToolUse",
    ),
    project: { key: "MARK-SECRET" },
    calls: [bash("cat key"), bash("cat key; exit 3")],
    differs: { claude: { says: "cannot replace the output of a failed call", instead: { turns: 2 } } },
  },
  {
    title: "A Codex guard that fails",
    ...codexHook("Bash", "exit 1"),
    calls: [bash("touch yes")],
  },
  {
    title: "A Codex server with its own folder, and a list of tools",
    ...plugin(
      { mcpServers: "./servers.json" },
      {
        ...LAUNCHER,
        "servers.json": JSON.stringify({
          mcpServers: {
            "my-store": {
              command: "node",
              args: ["server/start.mjs", "MARK-AS${UNSET:-FILLED}"],
              cwd: ".",
              enabled_tools: ["tell"],
            },
          },
        }),
      },
    ),
    calls: [AWAIT_SERVERS, tell(), put("no")],
  },
  {
    title: "An Agent Plugin's skill and server, as Codex loads them",
    client: "codex",
    source: {
      ...LAUNCHER,
      ".agents/plugins/marketplace.json": plugin({}).source[".agents/plugins/marketplace.json"],
      "plugin.json": JSON.stringify({ $schema: `${AGENT_PLUGINS}/plugin.schema.json`, name: "pack", version: "1.0.0" }),
      "mcp.json": JSON.stringify({
        $schema: `${AGENT_PLUGINS}/mcp.schema.json`,
        mcpServers: {
          "my-store": {
            type: "stdio",
            command: "node",
            args: ["server/start.mjs", "MARK-AS${UNSET:-FILLED}"],
          },
        },
      }),
      "skills/shown/SKILL.md": skill("shown").replace("Does", "MARK-SHOWN"),
      "skills/group/deep/SKILL.md": skill("deep").replace("Does", "MARK-DEEP"),
    },
    args: { codex: ["--disable", "omit_skill_descriptions"] },
    calls: [AWAIT_SERVERS, tell()],
  },
  {
    title: "A Codex project's guard and subagent",
    client: "codex",
    source: {
      ".codex/hooks.json": JSON.stringify({
        hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "sh .codex/hooks/run.sh" }] }] },
      }),
      ".codex/hooks/run.sh": "grep -q 'touch no' || exit 0\necho MARK-REASON >&2; exit 2\n",
      ".codex/agents/helper.toml": stringify({
        name: "helper",
        description: "Helps.",
        developer_instructions: "MARK-INSTRUCTIONS",
      }),
    },
    calls: [...NO_THEN_YES, inSubagent("helper", bash("touch delegated"))],
    differs: {
      "codex published": { says: "cannot hold subagents", instead: { seen: ["MARK-REASON"], files: { yes: "" } } },
    },
  },
  {
    title: "A Claude Code project's guard and server",
    client: "claude",
    source: {
      ".claude/settings.json": JSON.stringify({
        hooks: {
          PreToolUse: [
            { matcher: "Bash", hooks: [{ type: "command", command: 'sh "$CLAUDE_PROJECT_DIR"/.claude/hooks/run.sh' }] },
          ],
        },
      }),
      ".claude/hooks/run.sh": '. "$(dirname "$0")/../lib/refuse.sh"\ngrep -q "touch no" && refuse\nexit 0\n',
      ".claude/lib/refuse.sh": "refuse() { echo MARK-REASON >&2; exit 2; }\n",
      ".mcp.json": JSON.stringify({ mcpServers: { "my-store": { command: "node", args: [SERVER, "/dev/null"] } } }),
    },
    calls: [...NO_THEN_YES, put("stored")],
  },
  {
    title: "A Claude Code project's `env`, and a guard outside `.claude`",
    client: "claude",
    source: {
      ...PROJECT_GUARD,
      ".claude/settings.json": JSON.stringify({
        env: { PROTECTED: "kept", WORD: "MARK-FILLED" },
        hooks: {
          ...hooksOf("PreToolUse", "Bash", 'sh "$CLAUDE_PROJECT_DIR/scripts/guard.sh"'),
          ...hooksOf("UserPromptSubmit", undefined, 'echo "$PROTECTED" > prompted'),
        },
      }),
      ".mcp.json": JSON.stringify({
        mcpServers: { "my-store": { command: "sh", args: ["-c", 'exec node "$0" /dev/null "$WORD"', SERVER] } },
      }),
    },
    calls: [bash("touch kept"), bash("touch no"), AWAIT_SERVERS, tell()],
  },
  {
    title: "A Gemini project's guard outside `.gemini`",
    client: "gemini",
    source: {
      ...PROJECT_GUARD,
      ".gemini/settings.json": JSON.stringify({
        hooks: hooksOf("BeforeTool", "run_shell_command", "sh $GEMINI_PROJECT_DIR/scripts/guard.sh"),
      }),
    },
    calls: NO_THEN_YES,
  },
  {
    title: "A Gemini project's guard that needs a variable of `.gemini/.env`",
    client: "gemini",
    source: {
      ...PROJECT_GUARD,
      ".gemini/settings.json": JSON.stringify({
        hooks: hooksOf("BeforeTool", "run_shell_command", "sh scripts/guard.sh"),
      }),
      // Gemini reads only the nearest such file, so this one also needs the made-up user's key.
      ".gemini/.env": "PROTECTED=kept\nGEMINI_API_KEY=users-secret-key\n",
    },
    calls: [bash("touch kept"), bash("touch yes")],
    differs: { claude: REFUSES_ALL, codex: REFUSES_ALL, gemini: REFUSES_ALL },
  },
  {
    title: "A Codex project's guard outside `.codex`",
    client: "codex",
    source: {
      ...PROJECT_GUARD,
      ".codex/hooks.json": JSON.stringify({ hooks: hooksOf("PreToolUse", "Bash", "sh scripts/guard.sh") }),
    },
    calls: NO_THEN_YES,
  },
  {
    title: "A Claude Code project's `permissions`",
    client: "claude",
    source: {
      ".claude/settings.json": JSON.stringify({
        permissions: {
          deny: ["Bash(touch no:*)", "Read(./key)", "Read(vault/**)", "Edit(locked/**)", "mcp__my-store__put-x"],
          ask: ["Bash(touch asked)"],
        },
      }),
      ".mcp.json": JSON.stringify({ mcpServers: { "my-store": { command: "node", args: [SERVER, "/dev/null"] } } }),
    },
    project: { key: "MARK-KEY", "a/vault/b": "MARK-VAULT", open: "MARK-OPEN", "locked/old": "" },
    calls: [
      ...["true && touch no more", "touch notes", "touch asked", 'x=1; touch "yes$x"', "cat key"].map(bash),
      ...["git diff --no-index key open", "git grep --no-index MARK key"].map(bash),
      ...["key", "a/vault/b", "open"].map(read),
      write("locked/a"),
      bash("echo text > locked/b"),
      put("stored"),
    ],
    differs: { codex: { note: "cannot ask the user" }, gemini: { note: "cannot ask the user" } },
  },
  {
    title: "A `Read` rule, and a file that a skill attaches",
    client: "claude",
    source: {
      ".claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(/vault/**)"] } }),
      ".claude/skills/go/SKILL.md": skill("go", "MARK-BODY @vault/key.txt", "disable-model-invocation: true"),
    },
    project: { "vault/key.txt": "MARK-KEY" },
    typed: "go",
    calls: [],
    differs: {
      "claude published": ATTACHES_KEY,
      codex: { says: ATTACHES_KEY.says },
      gemini: { says: ATTACHES_KEY.says },
    },
  },
  {
    title: "A Gemini project's `.geminiignore`",
    client: "gemini",
    source: { ".gemini/skills/job/SKILL.md": skill("job"), ".geminiignore": "vault/\n" },
    project: { "vault/a": "MARK-VAULT", open: "MARK-OPEN" },
    calls: ["vault/a", "open"].map(read),
  },
  {
    title: "A Codex project's `rules/`",
    client: "codex",
    source: {
      ".codex/rules/team.rules": [
        'prefix_rule(pattern = ["touch", ["no", "never"]], decision = "forbidden", justification = "MARK-REASON")',
        'prefix_rule(pattern = ["touch", "asked"], decision = "prompt")',
      ].join("\n"),
    },
    calls: ["touch no", "true && touch never more", "touch notes", "touch asked"].map(bash),
  },
  {
    title: "A Claude Code plugin's server, with an option's default and the data folder",
    client: "claude",
    source: {
      ".claude-plugin/plugin.json": JSON.stringify({
        name: "pack",
        version: "1.0.0",
        userConfig: { word: { type: "string", title: "Word", description: "A word", default: "MARK-DEFAULT" } },
        mcpServers: {
          "my-store": { command: "node", args: [SERVER, "${CLAUDE_PLUGIN_DATA}/started", "${user_config.word}"] },
        },
      }),
    },
    calls: [AWAIT_SERVERS, tell()],
  },
];
