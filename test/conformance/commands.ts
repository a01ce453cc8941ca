// How a hook's command is found and started.
import { bash, command, DENY, executable, hook, NO_THEN_YES, onBoth, onNo, REFUSE, ROOT } from "./kit.ts";

const GUARD = { "hooks/guard.sh": executable(`#!/bin/sh\n${onNo(DENY)}\n`) };
const inNode = (load) => `${load}
if (/touch no/.test(fs.readFileSync(0, "utf8"))) { console.error("MARK-REASON"); process.exit(2); }`;
const NODE_GUARD = { "guard.js": inNode('const fs = require("fs");') };

export const COMMANDS = [
  {
    title: "The folder with a fallback, `${CLAUDE_PLUGIN_ROOT:-.}`",
    ...command('bash "${CLAUDE_PLUGIN_ROOT:-.}/hooks/guard.sh"', GUARD),
  },
  { title: "The folder without quotes or braces", ...command("$CLAUDE_PLUGIN_ROOT/hooks/guard.sh", GUARD) },
  { title: 'The folder inside `"$(…)"`', ...command(`out="$(sh "${ROOT}/hooks/guard.sh")"; echo "$out"`, GUARD) },
  {
    title: "The folder in backticks, after a comment with an apostrophe",
    ...command(`# it's a guard\necho "\`sh ${ROOT}/hooks/guard.sh\`"`, GUARD),
  },
  { title: "The folder inside `sh -c '…'`", ...command(`sh -c '${ROOT}/hooks/guard.sh'`, GUARD) },
  {
    title: "The folder read by the program itself",
    ...command(`node -e 'require(process.env["CLAUDE_PLUGIN_ROOT"] + "/guard.js")'`, NODE_GUARD),
  },
  {
    title: "A script in a dot folder, which reads a dot file and the manifest",
    ...command(`cd "$CLAUDE_PLUGIN_ROOT" && sh .checks/run`, {
      ".checks/run": `grep -q pack .claude-plugin/plugin.json && grep -qf .denylist && { ${REFUSE}; }; exit 0`,
      ".denylist": "touch no\n",
    }),
  },
  {
    title: "A built script that git ignores",
    differs: Object.fromEntries(
      ["claude", "codex", "gemini"].flatMap((target) =>
        ["install", "published"].map((layout) => [
          `${target} ${layout}`,
          { refuses: "never ships, so the guard would not hold" },
        ]),
      ),
    ),
    ...command('node "${CLAUDE_PLUGIN_ROOT:?}/out/guard.js"', {
      "out/guard.js": NODE_GUARD["guard.js"],
      ".gitignore": "out/\n",
    }),
  },
  {
    title: "A CommonJS script, in a project of ES modules",
    ...command(`node "${ROOT}/guard.js"`, NODE_GUARD),
    project: { "package.json": '{ "type": "module" }' },
  },
  {
    title: "An ES module, in a CommonJS project",
    ...command(`node "${ROOT}/guard.js"`, {
      "guard.js": inNode('import fs from "fs";'),
      "package.json": '{ "type": "module" }',
    }),
    project: { "package.json": '{ "type": "commonjs" }' },
  },
  {
    title: "`args`, with no shell",
    ...command("sh", { "a b$c.sh": GUARD["hooks/guard.sh"] }, { args: [`${ROOT}/a b$c.sh`] }),
  },
  { title: "`shell: bash`", ...command(`echo "$0" > shell; sh "${ROOT}/hooks/guard.sh"`, GUARD, { shell: "bash" }) },
  {
    title: "`shell: powershell`",
    ...command(
      `if ([Console]::In.ReadToEnd() -match 'touch no' -and (Test-Path "${ROOT}/hooks/guard.sh")) { exit 2 }`,
      GUARD,
      { shell: "powershell" },
    ),
  },
  {
    title: "The data folder exists",
    ...hook("PreToolUse", `touch "$CLAUDE_PLUGIN_DATA/state" || exit 0\n${onNo(REFUSE)}`),
  },
  {
    title: "The project's folder, for a call in a subfolder",
    ...hook("PreToolUse", 'touch "$CLAUDE_PROJECT_DIR/fired"'),
    project: { "sub/keep": "" },
    calls: [
      (target) =>
        ({
          claude: bash("cd sub && touch there")(target),
          codex: { name: "exec_command", input: { cmd: "touch there", workdir: "sub" } },
          gemini: { name: "run_shell_command", input: { command: "touch there", dir_path: "sub" } },
        })[target],
    ],
  },
  { title: "A guard whose script is missing", ...command(`bash "${ROOT}/gone.sh"`) },
  {
    title: "A missing script with `onFailure: block`",
    ...command(`bash "${ROOT}/gone.sh"`, {}, { onFailure: "block" }),
  },
  {
    title: "A script that is run only if it exists",
    ...command(`[ -f "${ROOT}/local.sh" ] && . "${ROOT}/local.sh"; "${ROOT}/hooks/guard.sh"`, GUARD),
  },
  { title: "`once`, outside a skill", ...hook("PreToolUse", "echo ran >> log", { once: true }) },
  {
    title: "`statusMessage`",
    ...hook("PreToolUse", onNo(REFUSE), { statusMessage: "Checking" }),
    differs: { gemini: { note: "shows no `statusMessage`" } },
  },
  {
    title: "`type: http`, with `headers` and `allowedEnvVars`",
    hooks: (url) => ({
      PreToolUse: [{ hooks: [{ type: "http", url, headers: { "X-Key": "$LANG ${HOME}" }, allowedEnvVars: ["LANG"] }] }],
    }),
    serve: (headers, body) =>
      headers["x-key"] === "C.UTF-8" && body.includes("touch no") ? { decision: "block", reason: "MARK-REASON" } : {},
  },
  {
    title: "`type: prompt`, `agent` and `mcp_tool`",
    hooks: {
      PreToolUse: [
        {
          matcher: "Write",
          hooks: [
            { type: "prompt", prompt: "Is this safe?", model: "haiku", continueOnBlock: true },
            { type: "agent", prompt: "Is this safe?" },
            { type: "mcp_tool", server: "checks", tool: "check", input: {} },
          ],
        },
      ],
    },
    differs: onBoth({ says: ["prompt", "agent", "mcp_tool"].map((type) => `A hook of the type "${type}" cannot run`) }),
  },
].map((one) => ({ calls: NO_THEN_YES, ...one }));
