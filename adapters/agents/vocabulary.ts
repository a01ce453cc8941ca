// No one client stands behind this layout, so its advice names no tool.
import type { Vocabulary } from "../../src/model/vocabulary.ts";

export const vocabulary: Vocabulary = {
  askUser: { advice: "Ask the user, and wait for the answer." },
  taskList: { advice: "Use your task list if you have one. If not, keep a checklist in your replies." },
  planMode: { advice: "Show your plan, and change nothing until the user agrees." },
  startSubagent: { advice: "Start a subagent if you can. If not, do its work yourself." },
  runWorkflow: {
    advice: "You cannot run a workflow. Do its steps yourself if the text gives them, or tell the user.",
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
  clientFolder: { advice: "Your own settings and skills are elsewhere." },
  fileMention: { advice: "Read that file first. The @ is no part of its path." },
  typedCommand: {},
  qualifiedName: { advice: "Look for the name after the colon. If you have nothing of that name, tell the user." },
  compact: { advice: "The user has the conversation summarized." },
  clientName: { advice: "Where that is who does the task, it means you." },
};
