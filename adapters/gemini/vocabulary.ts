import type { Vocabulary } from "../../src/model/vocabulary.ts";

export const vocabulary: Vocabulary = {
  askUser: { words: ["ask_user"], advice: "Use `ask_user` if you have it. If not, ask in your reply, and wait." },
  taskList: {
    words: ["write_todos"],
    advice: "Use `write_todos` if you have it. If not, keep a checklist in your replies.",
  },
  planMode: {
    words: ["enter_plan_mode", "exit_plan_mode"],
    advice: "Use `enter_plan_mode`, and change nothing until the user agrees to your plan.",
  },
  startSubagent: {
    words: ["invoke_agent"],
    advice:
      "Use `invoke_agent`, with the subagent's name as `agent_name`. For a general one, or a name that is not offered, use `generalist`.",
  },
  otherTool: {
    advice: "You have no such tool. Do its work with your own tools if you can, or tell the user.",
    isLacking: true,
  },
  loadSkill: {
    words: ["activate_skill"],
    advice: "Use `activate_skill`, unless your context holds that skill's text already.",
  },
  shell: { words: ["run_shell_command"], advice: "Use `run_shell_command`." },
  readFile: { words: ["read_many_files"], toolWords: ["read_file"], advice: "Use `read_file`." },
  writeFile: { toolWords: ["write_file", "replace"], advice: "Use `replace`, or `write_file` for a whole file." },
  findFiles: {
    words: ["grep_search", "search_file_content"],
    toolWords: ["list_directory"],
    advice: "Use `grep_search` for text, and `glob` or `list_directory` for names.",
  },
  fetchPage: { toolWords: ["web_fetch"], advice: "Use `web_fetch`." },
  searchWeb: { words: ["google_web_search"], advice: "Use `google_web_search`." },
  serverTool: { advice: "The tool mcp__SERVER__TOOL, or mcp__plugin_PLUGIN_SERVER__TOOL, is mcp_SERVER_TOOL here." },
  instructionsFile: { words: ["GEMINI.md"], advice: "Your file of standing instructions is GEMINI.md." },
  clientFolder: {
    words: [".gemini/"],
    advice: "A file that the text keeps or looks for there stays there. Your own settings and skills are in .gemini/.",
  },
  fileMention: { advice: "Read that file first. The @ is no part of its path." },
  typedCommand: {},
  qualifiedName: {
    advice:
      "Where that names a skill or a subagent, it may not be installed. Use yours of the name after the colon only if its description fits.",
  },
  compact: { advice: "The user types /compress." },
  clientName: { words: ["Gemini"], advice: "Where that is who does the task, it means you." },
};
