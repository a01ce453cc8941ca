import type { Vocabulary } from "../../src/model/vocabulary.ts";

export const vocabulary: Vocabulary = {
  askUser: {
    words: ["request_user_input"],
    advice: "Use `request_user_input` if you have it. If not, ask in your reply, and wait.",
  },
  taskList: { words: ["update_plan"], advice: "Keep a checklist in your replies.", isLacking: true },
  planMode: { advice: "Show your plan, and change nothing until the user agrees.", isLacking: true },
  startSubagent: {
    words: ["spawn_agent", "wait_agent", "close_agent"],
    advice:
      "Use `spawn_agent`, with the subagent's name as `agent_type`, and then `wait_agent`. For a general one, or a name that is not offered, leave `agent_type` out. Name no model of another vendor.",
  },
  otherTool: {
    advice: "You have no such tool. Do its work with your own tools if you can, or tell the user.",
    isLacking: true,
  },
  loadSkill: { advice: "Read that skill's SKILL.md, at the path in your list of skills." },
  shell: { words: ["exec_command", "write_stdin", "sandbox_permissions"], advice: "Use `exec_command`." },
  readFile: { words: ["view_image"], advice: "Read with `exec_command`, and a picture with `view_image`." },
  writeFile: { words: ["apply_patch"], advice: "Use `apply_patch`." },
  findFiles: { advice: "Search with rg or find in `exec_command`." },
  fetchPage: { advice: "Open the page with `web_search`, or run curl in `exec_command`." },
  searchWeb: { toolWords: ["web_search"], advice: "Use `web_search`." },
  serverTool: { words: ["mcp__"], advice: "The tool mcp__plugin_PLUGIN_SERVER__TOOL is mcp__SERVER__TOOL here." },
  instructionsFile: { words: ["AGENTS.md"], advice: "Your file of standing instructions is AGENTS.md." },
  clientFolder: {
    words: [".codex/", "CODEX_HOME"],
    advice: "A file that the text keeps or looks for there stays there. Your own settings and skills are in .codex/.",
  },
  fileMention: { advice: "Read that file first. The @ is no part of its path." },
  typedCommand: {
    advice:
      "Where that is one of your skills, the user types it with $ in the place of the slash. Any other command may not exist here.",
  },
  qualifiedName: {
    advice:
      "Where that names a skill or a subagent, it may not be installed. Use yours of the name after the colon only if its description fits.",
  },
  compact: { words: ["/compact"], advice: "The user types /compact." },
  clientName: { words: ["Codex"], advice: "Where that is who does the task, it means you." },
};
