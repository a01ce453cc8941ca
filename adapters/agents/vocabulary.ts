// No one client stands behind this layout, so its advice names no tool.
import type { Vocabulary } from "../../src/model/vocabulary.ts";

export const vocabulary: Vocabulary = {
  askUser: { advice: "Ask the user, and wait for the answer." },
  taskList: { advice: "Use your task list if you have one. If not, keep a checklist in your replies." },
  planMode: { advice: "Show your plan, and change nothing until the user agrees." },
  startSubagent: { advice: "Start a subagent if you can. If not, do its work yourself." },
  otherTool: {
    advice: "You have no such tool. Do its work with your own tools if you can, or tell the user.",
    isLacking: true,
  },
  loadSkill: { advice: "Load that skill, or read its SKILL.md." },
  shell: { advice: "Use your shell." },
  readFile: { advice: "Read the file with your own tool." },
  writeFile: { advice: "Change the file with your own tool." },
  findFiles: { advice: "Search the files with your own tool." },
  fetchPage: { advice: "Fetch the page with your own tool, or with curl." },
  searchWeb: { advice: "Search the web if you can. If not, say so." },
  serverTool: { advice: "That is a tool of an MCP server. Look for it by the end of its name." },
  instructionsFile: { words: ["AGENTS.md"], advice: "Use your own file of standing instructions, such as AGENTS.md." },
  clientFolder: {
    advice: "A file that the text keeps or looks for there stays there. Your own settings and skills are elsewhere.",
  },
  fileMention: { advice: "Read that file first. The @ is no part of its path." },
  typedCommand: {},
  qualifiedName: {
    advice:
      "Where that names a skill or a subagent, it may not be installed. Use yours of the name after the colon only if its description fits.",
  },
  compact: { advice: "The user has the conversation summarized." },
  clientName: { advice: "Where that is who does the task, it means you." },
};
