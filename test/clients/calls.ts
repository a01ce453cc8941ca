// The same tool call, as each client's model would make it.
import { join } from "node:path";

export const shell = {
  claude: (command) => ({ name: "Bash", input: { command } }),
  codex: (cmd) => ({ name: "exec_command", input: { cmd } }),
  gemini: (command) => ({ name: "run_shell_command", input: { command } }),
};

export const patch = (...names) =>
  `*** Begin Patch\n${names.map((name) => `*** Add File: ${name}\n+text\n`).join("")}*** End Patch`;

export const write = {
  claude: (cwd, name) => ({ name: "Write", input: { file_path: join(cwd, name), content: "text" } }),
  codex: (_, name) => ({ name: "apply_patch", input: patch(name) }),
  gemini: (_, name) => ({ name: "write_file", input: { file_path: name, content: "text" } }),
};

export const readFile = {
  claude: (cwd, name) => ({ name: "Read", input: { file_path: join(cwd, name) } }),
  codex: (_, name) => shell.codex(`sed -n '1,20p' ${name}`),
  gemini: (_, name) => ({ name: "read_file", input: { file_path: name } }),
};

/** `plugin` is the package's name where Claude Code has it as a plugin. */
export const serverTool = {
  claude: (server, tool, plugin) => ({
    name: `mcp__${plugin ? `plugin_${plugin}_` : ""}${server}__${tool}`,
    input: {},
  }),
  codex: (server, name) => ({ name, namespace: `mcp__${server.replaceAll("-", "_")}`, input: {} }),
  gemini: (server, tool) => ({ name: `mcp_${server}_${tool}`, input: {} }),
};

export const startAgent = {
  claude: (name, plugin) => ({
    name: "Agent",
    input: {
      subagent_type: plugin ? `${plugin}:${name}` : name,
      description: "task",
      prompt: "SUBAGENT-TASK",
      run_in_background: false,
    },
  }),
  codex: (name) => ({
    name: "spawn_agent",
    namespace: "multi_agent_v1",
    input: { agent_type: name, message: "SUBAGENT-TASK" },
  }),
  gemini: (name) => ({ name: "invoke_agent", input: { agent_name: name, prompt: "SUBAGENT-TASK" } }),
};
